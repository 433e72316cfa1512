"""Cuts a text into clauses, and tells how each is meant."""

from dataclasses import dataclass
from enum import Enum, auto

from autoreply.gate import words
from autoreply.gate.text import Text


class Mood(Enum):
    STATES = auto()  # something about the speaker: the default, since only this mood needs evidence
    DENIES = auto()
    ASKS = auto()
    ASIDE = auto()  # a courtesy, a wish, or a remark about the job


@dataclass(frozen=True)
class Clause:
    text: Text
    start: int
    plain: str
    mood: Mood

    def says(self, name: str) -> bool:
        return bool(words.search(f"moods.{name}", self.plain))

    def quote(self, start: int = 0, end: int | None = None) -> str:
        return self.text.quote(self.start + start, self.start + (end or len(self.plain)))


def clauses(text: Text) -> list[Clause]:
    found: list[Clause] = []
    start, enquiring = 0, False
    stops = [each.span() for each in words.pattern("moods.boundary").finditer(text.plain)]
    for end, resume in [*stops, (len(text.plain), len(text.plain))]:
        plain, stop = text.plain[start:end], text.plain[end:resume]
        last = resume == len(text.plain) or bool(words.search("moods.sentence_end", stop))
        is_label = stop in (":", "|") and words.pattern("moods.label").match(plain)
        if not last and (is_label or _is_only_a_topic(plain)):
            continue
        enquiring = enquiring or bool(words.search("moods.enquiry", plain))
        if plain.strip():
            found.append(Clause(text, start, plain, mood_of(plain, "?" in stop, enquiring and last)))
        start, enquiring = resume, enquiring and not last
    return found


def _is_only_a_topic(plain: str) -> bool:
    """ "Go的话，没用过" is one denial."""
    says_more = (words.search(f"moods.{name}", plain) for name in ("boast", "denial", "willing"))
    return len(plain) < 30 and bool(words.search("moods.topic", plain)) and not any(says_more)


def mood_of(plain: str, question_mark: bool = False, after_enquiry: bool = False) -> Mood:
    boast = words.search("moods.boast", plain)
    denial = words.search("moods.denial", words.pattern("moods.affirming").sub(" ", plain))
    enquiry = words.search("moods.enquiry", plain)
    if question_mark or enquiry or words.search("moods.question", plain):
        return Mood.STATES if boast and not denial and words.search("moods.self", plain) else Mood.ASKS
    if denial and not (boast and words.pattern("moods.trailing_denial").match(plain, boast.end())):
        return Mood.DENIES
    if boast or words.search("moods.willing", plain):
        return Mood.STATES
    return Mood.ASIDE if after_enquiry or words.search("moods.aside", plain) else Mood.STATES
