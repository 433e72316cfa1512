"""What deciding on a chat can come to."""

from dataclasses import dataclass
from enum import StrEnum

from autoreply.phrases import Phrase


class PartKind(StrEnum):
    CONTACT = "contact"  # the click that starts a chat
    TEXT = "text"
    IMAGE = "image"
    RESUME = "resume"


@dataclass(frozen=True)
class Draft:
    """A batch before the gate. The text goes first: BOSS takes no résumé until both sides have written."""

    text: str
    with_resume: bool = False
    owners_words: bool = False  # from a rule or a fact, not from a model
    confidence: int = 100
    with_contact: bool = False
    image: str = ""  # a path

    @property
    def parts(self) -> list[tuple[PartKind, str]]:
        return [
            *[(PartKind.CONTACT, "")] * self.with_contact,
            (PartKind.TEXT, self.text),
            *[(PartKind.IMAGE, self.image)] * bool(self.image),
            *[(PartKind.RESUME, "")] * self.with_resume,
        ]


@dataclass(frozen=True)
class Cleared:
    """Made only by the gate, and the only thing that the outbox queues."""

    draft: Draft
    reasons: tuple[Phrase, ...] = ()


@dataclass(frozen=True)
class Held:
    """Waits for the owner."""

    reasons: tuple[Phrase, ...]
    draft: Draft | None = None
    question: str = ""  # that the profile does not answer


@dataclass(frozen=True)
class Skipped:
    reasons: tuple[Phrase, ...]


@dataclass(frozen=True)
class Failed:
    """Listed for the owner, and tried again without them."""

    reasons: tuple[Phrase, ...]


@dataclass(frozen=True)
class Deferred:
    """Left to the owner for now, and decided later if they do not answer. `decide` never returns it."""

    reasons: tuple[Phrase, ...]


Outcome = Cleared | Held | Skipped | Failed
