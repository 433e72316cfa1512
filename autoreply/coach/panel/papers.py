"""The panel's inputs. An agent names the papers that it needs, and code hands them over whole and masked."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from autoreply.coach.panel.people import interviewers_in
from autoreply.gate.masking import masker
from autoreply.gate.situation import Situation
from autoreply.phrases import BadInput, phrase
from autoreply.resume import MAX_CHARACTERS, MAX_TEXT_BYTES, read_resume
from autoreply.textfile import read_text

LIMITS = {"cv": MAX_CHARACTERS, "contact": 2_000, "request": 2_000}
USUAL_LIMIT = 20_000
_TABLES = {".csv", ".tsv"}


@dataclass(frozen=True)
class Papers:
    """All but the job, as the owner gave them."""

    cv: str = ""
    contact: str = ""
    hr_requirements: str = ""
    phone_notes: str = ""
    interviewers: str = ""
    house_rules: str = ""
    request: str = ""

    def __post_init__(self) -> None:
        for name, text in asdict(self).items():
            if len(text) > (limit := LIMITS.get(name, USUAL_LIMIT)):
                raise BadInput("panel.too_long", paper=phrase(f"panel.paper_{name}"), limit=limit)
        if self.interviewers.strip() and not interviewers_in(self.interviewers):
            raise BadInput("panel.no_interviewers")


def read_paper(path: Path) -> str:
    """A table, or any file that a résumé may be."""
    try:
        text = read_text(path, MAX_TEXT_BYTES) if path.suffix.lower() in _TABLES else read_resume(path)
    except BadInput as fault:
        topic, _, reason = fault.phrase.code.partition(".")
        if topic != "resume":
            raise
        raise BadInput(f"panel.file_{reason}", path=str(path)) from fault
    if not text.strip():
        raise BadInput("panel.file_empty", path=str(path))
    return text.strip()


def masker_for(papers: Papers, situation: Situation) -> Callable[[str], str]:
    """Hides the owner's details, and also those that only this CV or its contact details give."""
    owners, applicants = (
        masker(situation),
        masker(replace(situation, resume=f"{papers.cv}\n{papers.contact}")),
    )
    return lambda text: applicants(owners(text))
