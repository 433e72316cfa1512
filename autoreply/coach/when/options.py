"""What the readers of days and of hours share. They list every reading of some words, and choose none."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time
from typing import Generic, TypeVar

from autoreply.gate.numbers import CHINESE_DIGITS
from autoreply.phrases import Phrase, phrase

T = TypeVar("T", date, time)

NUMBER = r"(?:\d{1,2}(?!\d)|[一二三四五]?十[一二三四五六七八九]?|[零〇]?[一二两三四五六七八九])"


@dataclass(frozen=True)
class Options(Generic[T]):
    """What some words may mean. There is a doubt unless they mean exactly one thing."""

    words: str
    values: frozenset[T]
    doubt: Phrase | None = None


def options(words: str, values: Iterable[T], doubt: str = "") -> Options[T]:
    return Options(words, frozenset(values), phrase(f"calendar.{doubt}", words=words) if doubt else None)


def any_of(found: list[Options[T]]) -> Options[T] | None:
    if len({each.values for each in found}) < 2:
        return next((each for each in found if each.doubt), found[0] if found else None)
    values = (value for each in found for value in each.values)
    return options(" / ".join(each.words for each in found), values, "several")


def number(written: str) -> int:
    if written.isdecimal():
        return int(written)
    tens, ten, ones = written.rpartition("十")
    return 10 * CHINESE_DIGITS.get(tens, 1) * bool(ten) + CHINESE_DIGITS.get(ones[-1:], 0)
