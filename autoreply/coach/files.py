"""The results that can leave as a file."""

from dataclasses import dataclass
from pathlib import Path

from autoreply import export
from autoreply.coach import appointment, results, tailoring
from autoreply.phrases import BadInput
from autoreply.store.tables import Preparation
from autoreply.views import View
from autoreply.workspace import Workspace


@dataclass(frozen=True)
class Form:
    stem: str
    suffixes: tuple[str, ...]
    media_type: str


FORMS = {
    tailoring.KIND: Form("resume", (".md", ".txt"), "text/markdown"),
    appointment.KIND: Form("interview", (".ics",), "text/calendar"),
}


def name(kept: Preparation) -> str:
    form = _form(kept.kind)
    return f"{form.stem}-{kept.id}{form.suffixes[0]}"


def content(kept: Preparation) -> bytes:
    if kept.kind == appointment.KIND:
        return appointment.Appointment.model_validate(kept.content).ics(kept.created_at)
    return tailoring.Tailoring.model_validate(kept.content).resume.encode()


def check(kind: str, path: Path, *, replace: bool) -> None:
    """Lets a command refuse before it spends tokens or asks questions."""
    if path.suffix.lower() not in (suffixes := _form(kind).suffixes):
        raise BadInput("coach.wrong_suffix", suffixes=" / ".join(suffixes))
    if path.exists() and not replace:
        raise BadInput("export.exists", path=str(path))


def save(kept: Preparation, path: Path, *, replace: bool) -> None:
    check(kept.kind, path, replace=replace)
    export.write_file(path, content(kept), replace=replace)


def save_all(workspace: Workspace, path: Path, form: str | None = None, *, replace: bool = False) -> View:
    """Every result, newest first. They have too many shapes for a table."""
    if (form or path.suffix.lower().removeprefix(".")) != "json":
        raise BadInput("coach.wrong_suffix", suffixes=".json")
    found = [results.view(each) | each.content for each in results.newest(workspace, limit=None)]
    export.write_file(path, export.as_json(found), replace=replace)
    return {"path": str(path), "results": len(found)}


def _form(kind: str) -> Form:
    if kind not in FORMS:
        raise BadInput("coach.has_no_file")
    return FORMS[kind]
