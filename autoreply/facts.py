"""Changes `[profile.facts]` in the settings file, and leaves the rest of it as the owner wrote it."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoreply.config import MAX_BYTES, parse_settings
from autoreply.phrases import BadInput, Problem
from autoreply.settings import ProfileSettings
from autoreply.textfile import read_text

MAX_NAME_CHARS = 60  # a name may be a recruiter's words, and goes into every prompt


def add(path: Path, name: str, value: str, questions: Iterable[str] = ()) -> ProfileSettings:
    """Replaces a fact of the same name. `questions` are the wordings that it is known to answer."""
    if not name or not value:
        raise BadInput("facts.empty")
    if len(name) > MAX_NAME_CHARS:
        raise BadInput("facts.long_name", name=name, limit=MAX_NAME_CHARS)
    file = _SettingsFile(path)
    profile = file.settings.profile
    if name in profile.private:
        raise BadInput("facts.private", name=name)
    linked = {question: name for question in questions if question != name}
    return file.save(facts=profile.facts | {name: value}, questions=profile.questions | linked)


def remove(path: Path, name: str) -> ProfileSettings:
    file = _SettingsFile(path)
    profile = file.settings.profile
    if name not in profile.facts:
        raise BadInput("facts.unknown", name=name)
    return file.save(
        facts={each: value for each, value in profile.facts.items() if each != name},
        questions={question: each for question, each in profile.questions.items() if each != name},
    )


class _SettingsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = read_text(path, MAX_BYTES)
        self.settings = parse_settings(self._text, path)

    def save(self, **tables: dict[str, str]) -> ProfileSettings:
        """Nothing is written unless the new text reads back as exactly what was meant."""
        profile = self.settings.profile.model_copy(update=tables)
        try:
            text = self._edited(tables)
            sound = len(text.encode()) <= MAX_BYTES and parse_settings(
                text, self._path
            ) == self.settings.model_copy(update={"profile": profile})
        except (TOMLKitError, ValueError, BadInput):
            sound = False
        if not sound:
            raise BadInput("facts.cannot_edit", path=str(self._path))
        try:
            _replace(self._path.resolve(), text)
        except OSError as error:
            raise Problem("facts.cannot_write", path=str(self._path), detail=error.strerror) from error
        return profile

    def _edited(self, tables: dict[str, dict[str, str]]) -> str:
        document: Any = tomlkit.parse(self._text)
        for key, new in tables.items():
            old = getattr(self.settings.profile, key)
            if new == old:
                continue
            if "profile" not in document:
                document["profile"] = tomlkit.table(is_super_table=True)
            if key not in document["profile"]:
                # Below `profile.resume = …`, a header would swallow the keys that follow.
                dotted = any(each and each.key == "profile" and each.is_dotted() for each, _ in document.body)
                document["profile"][key] = tomlkit.inline_table() if dotted else {}
            for name in [name for name in document["profile"][key] if name.strip() not in new]:
                del document["profile"][key][name]
            for name, value in new.items():
                if old.get(name) != value:
                    document["profile"][key][name] = value
        return tomlkit.dumps(document)


def _replace(path: Path, text: str) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        fresh = Path(folder, path.name)
        with fresh.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, fresh)
        fresh.replace(path)
