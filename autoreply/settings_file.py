"""Writes the settings file: only text that loads, all at once, and with the owner's comments kept."""

import hashlib
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from difflib import SequenceMatcher
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from autoreply.config import MAX_BYTES, parse_settings
from autoreply.phrases import BadInput, Problem
from autoreply.settings import Settings
from autoreply.textfile import read_text

Key = tuple[str | int, ...]  # ("models", 0, "model")


class SettingsFile:
    """The file as it was when read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = read_text(path, MAX_BYTES)
        self.settings = parse_settings(self._text, path)

    @property
    def version(self) -> str:
        return hashlib.sha256(self._text.encode()).hexdigest()

    @property
    def written(self) -> dict[str, Any]:
        """The values as the owner wrote them: no defaults, and paths still relative."""
        return tomllib.loads(self._text, parse_float=Decimal)

    def preview(self, changes: Mapping[Key, Any]) -> Settings:
        """What `change` would lead to, or `InvalidSettings`. It writes nothing."""
        return parse_settings(self._edited(changes), self._path)

    def change(self, changes: Mapping[Key, Any]) -> Settings:
        """None removes a key, and the index after a list's last adds to it."""
        text = self._edited(changes)
        if read_text(self._path, MAX_BYTES) != self._text:
            raise Problem("settings_file.changed", path=str(self._path))
        self.settings, self._text = write(self._path, text), text
        return self.settings

    def _edited(self, changes: Mapping[Key, Any]) -> str:
        """Refuses unless the new text reads back as exactly what was meant."""
        try:
            text, meant = self._text, tomlkit.parse(self._text).unwrap()
            for key, value in changes.items():
                _put(meant, key, value)
                _put(document := tomlkit.parse(text), key, value)
                before, text = text, tomlkit.dumps(document)
                if value is None and isinstance(key[-1], int):
                    text = _with_comments_of(before, text)
            sound = tomlkit.parse(text).unwrap() == meant
        except (TOMLKitError, ValueError, LookupError):
            sound = False
        if not sound:
            raise BadInput("settings_file.cannot_edit", path=str(self._path))
        return text


def write(path: Path, text: str) -> Settings:
    """Creates or replaces the whole file. A crash leaves the old file or the new one."""
    settings = validate(path, text)
    with _replacing(path) as fresh, fresh.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    return settings


def validate(path: Path, text: str) -> Settings:
    try:
        if len(text.encode()) > MAX_BYTES:
            raise BadInput("textfile.too_large", path=str(path), limit=f"{MAX_BYTES >> 20} MB")
        return parse_settings(text, path)
    except UnicodeEncodeError:
        raise BadInput("settings_file.garbled") from None
    except BadInput as fault:
        raise BadInput("settings_file.refused", why=fault.phrase) from None


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    real = path.resolve()  # a link stays a link
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=real.parent) as folder:
            fresh = Path(folder, real.name)
            fresh.touch(0o600)  # it may hold private values
            yield fresh
            if real.exists():
                shutil.copymode(real, fresh)
            fresh.replace(real)
    except OSError as error:
        raise Problem("settings_file.cannot_write", path=str(path), detail=error.strerror) from error


def _put(root: Any, key: Key, value: Any) -> None:
    for depth, step in enumerate(key[:-1]):
        table = reduce(getitem, key[:depth], root)  # afresh: tomlkit's view of a scattered table goes stale
        if isinstance(step, str) and step not in table:
            if value is None:
                return
            table[step] = tomlkit.inline_table() if _needs_inline(root, table, key) else {}
    table = reduce(getitem, key[:-1], root)
    # Loading strips names, so " a " in the file is the "a" of the settings.
    spellings = [key[-1]] if isinstance(table, list) else [n for n in table if n.strip() == key[-1]]
    if value is not None and isinstance(table, list) and key[-1] == len(table):
        table.append(value)
    elif value is not None:
        table[spellings[-1] if spellings else key[-1]] = value
    else:
        for name in spellings:
            del table[name]


def _with_comments_of(old: str, new: str) -> str:
    """tomlkit removes with a block the comments below it, though they are about what follows."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines: list[str] = []
    for how, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        lines += after[new_start:new_end]
        if how != "equal":
            lines += [line for line in before[start:end] if line.lstrip().startswith("#")]
    return "".join(lines)


def _needs_inline(root: Any, table: Any, key: Key) -> bool:
    """Below `profile.resume = …`, a header would swallow the keys that follow."""
    if not isinstance(root, tomlkit.TOMLDocument):
        return False
    dotted = any(each and each.key == key[0] and each.is_dotted() for each, _ in root.body)
    return dotted or isinstance(table, InlineTable)
