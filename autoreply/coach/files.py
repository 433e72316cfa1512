"""The results that can leave as a file."""

from dataclasses import dataclass
from pathlib import Path

from autoreply import export
from autoreply.coach import appointment, tailoring
from autoreply.phrases import BadInput
from autoreply.store.tables import Preparation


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


def _form(kind: str) -> Form:
    if kind not in FORMS:
        raise BadInput("coach.has_no_file")
    return FORMS[kind]
