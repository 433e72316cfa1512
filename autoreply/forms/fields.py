"""One setting as the text of one control, and back."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from autoreply.settings_file import Key

Typed = Mapping[str, str]  # by the control's name


class Control(StrEnum):
    LINE = auto()
    TEXT = auto()
    PATTERN = auto()  # its outer spaces count
    LIST = auto()  # an entry a line
    NUMBER = auto()
    PAIR = auto()
    SWITCH = auto()
    CHOICE = auto()


@dataclass(frozen=True)
class Field:
    name: str  # its key, with dots; in a row, the last step only
    control: Control = Control.LINE
    required: bool = False
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return tuple(self.name.split("."))

    def show(self, value: Any) -> str:
        if value is None:
            return ""
        if self.control is Control.SWITCH:
            return "on" if value else ""
        if self.control is Control.LIST and not isinstance(value, str):  # one city needs no list
            return "\n".join(map(str, value))
        if self.control is Control.PAIR:
            return ", ".join(map(_show_number, value))
        return _show_number(value) if self.control is Control.NUMBER else str(value)

    def read(self, text: str) -> Any:
        """None for a blank. What is no number stays text, for the settings' own checks to refuse."""
        if self.control is Control.SWITCH:
            return bool(text)
        if self.control is Control.LIST:
            return list(dict.fromkeys(filter(None, map(str.strip, text.split("\n")))))
        if not text.strip():
            return None
        if self.control is Control.PAIR:
            return [_number(each) for each in re.split(r"\s*[,，、~–\s]\s*|(?<=\d)-", text.strip())]
        if self.control is Control.NUMBER:
            return _number(text)
        return text if self.control is Control.PATTERN else text.strip()

    def differs(self, text: str, value: Any) -> bool:
        return bool(self.read(text) != self.read(self.show(value)))


def value_at(document: Mapping[str, Any], key: Key) -> Any:
    found: Any = document
    for step in key:
        found = (found or {}).get(step)
    return found


def _show_number(value: Any) -> str:
    return f"{float(value):.15g}"


def _number(text: str) -> int | float | str:
    plain = unicodedata.normalize("NFKC", text).strip()  # a Chinese input method types ３０
    if not re.fullmatch(r"-?(\d{1,15}\.?|\d{0,15}\.\d+)(e-\d+)?", plain):
        return text
    return int(number) if (number := float(plain)).is_integer() else number
