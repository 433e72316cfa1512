"""Text for the owner: a code that is stored, and its wording in each language from `locales/`."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal

Language = Literal["zh", "en"]


@dataclass(frozen=True)
class Phrase:
    code: str
    values: dict[str, Any] = field(default_factory=dict)  # text, numbers, phrases, or lists of those

    def say(self, language: Language) -> str:
        values = {name: _say(value, language) for name, value in self.values.items()}
        return catalogue()[self.code][language].format_map(values)


def phrase(code: str, **values: Any) -> Phrase:
    return Phrase(code, values)


def say_all(phrases: Iterable[Any], language: Language) -> str:
    return ("" if language == "zh" else " ").join(str(_say(each, language)) for each in phrases)


class Problem(Exception):
    """Something the owner can put right; shown without a traceback."""

    exit_status = 1

    def __init__(self, code: str, **values: Any) -> None:
        self.phrase = Phrase(code, values)
        super().__init__(self.phrase.say("en"))


class BadInput(Problem):
    exit_status = 2


@cache
def catalogue() -> dict[str, dict[Language, str]]:
    entries = {}
    for file in files("autoreply.locales").iterdir():
        if file.name.endswith(".toml"):
            topic = file.name.removesuffix(".toml")
            for name, wording in tomllib.loads(file.read_text("utf-8")).items():
                entries[f"{topic}.{name}"] = wording
    return entries


def _say(value: Any, language: Language) -> Any:
    if isinstance(value, list | tuple):
        return say_all(value, language)
    return value.say(language) if isinstance(value, Phrase) else value
