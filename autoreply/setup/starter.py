"""The first settings file, with comments in the owner's language."""

import itertools
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

from autoreply import settings_file
from autoreply.phrases import BadInput, Language, phrase
from autoreply.settings import ModelSettings


@dataclass
class Answers:
    language: Language
    resume: Path | None = None
    model: ModelSettings | None = None
    employers: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    private: dict[str, str] = field(default_factory=dict)


def text(answers: Answers) -> str:
    if both := answers.facts.keys() & answers.private.keys():
        raise BadInput("facts.private", name=min(both))
    model = {"models": [answers.model.model_dump(exclude_defaults=True)]} if answers.model else None
    return phrase(
        "starter.file",
        language=answers.language,
        models=_lines(
            model, '[[models]]\nmodel = "deepseek/deepseek-flash"\napi_key_env = "DEEPSEEK_API_KEY"'
        ),
        resume=_lines({"resume": str(answers.resume)} if answers.resume else None, "resume = 'resume.pdf'"),
        employers=tomlkit.item(answers.employers).as_string(),
        facts=_lines(answers.facts, '"到岗时间" = "两周内"'),
        private=_lines(answers.private, '"底薪" = "22K"'),
    ).say(answers.language)


def save(path: Path, answers: Answers, *, replace: bool) -> Path | None:
    """Returns where the file that it replaced was kept."""
    settings_file.validate(path, new := text(answers))
    backup = None
    if path.exists():
        if not replace:
            raise BadInput("init.exists", path=str(path))
        names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
        shutil.copy(path, backup := next(name for name in names if not name.exists()))
    settings_file.write(path, new)
    return backup


def _lines(values: Mapping[str, object] | None, example: str) -> str:
    return tomlkit.dumps(values).strip() if values else "# " + example.replace("\n", "\n# ")
