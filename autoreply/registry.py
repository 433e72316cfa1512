"""Finds platforms by their entry points, so that the core knows none by name."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from typing import Any, Protocol, cast

from autoreply.contract import ChatAdapter


class AdapterClass(Protocol):
    title: str
    max_text_length: int
    __call__: Callable[..., ChatAdapter]


@cache
def platform_names() -> tuple[str, ...]:
    return tuple(sorted(entry_points(group="autoreply.platforms").names))


@cache
def adapter_class(platform: str) -> AdapterClass:
    return cast(AdapterClass, entry_points(group="autoreply.platforms")[platform].load())


def replica_class(platform: str) -> Any:
    return entry_points(group="autoreply.replicas")[platform].load()
