"""Runs the gate's grounding over a reworded line, with the original résumé as the only evidence."""

from dataclasses import replace
from functools import cached_property

from pydantic import BaseModel

from autoreply.coach.placeholders import PLACEHOLDER
from autoreply.contract import Conversation
from autoreply.gate import contacts, links
from autoreply.gate.grounding import claims, figures
from autoreply.gate.grounding.clauses import Mood
from autoreply.gate.grounding.review import Review
from autoreply.gate.grounding.terms import specific
from autoreply.gate.situation import Situation
from autoreply.gate.text import plain
from autoreply.outcomes import Draft

_REASONS = {
    "claim.reversed": "contradicts",
    "claim.number_subject": "misplaced_number",
    "claim.too_many_numbers": "unchecked",
}


class Mark(BaseModel):
    words: str
    reason: str  # "unsupported", "moved", or a value of `_REASONS`


class Marker:
    def __init__(self, situation: Situation) -> None:
        self._job = situation.conversation.job
        profile = situation.settings.profile.model_copy(update={"facts": {}})
        settings = situation.settings.model_copy(update={"profile": profile})
        self._original = Situation(Conversation("", "", ""), settings, situation.resume, situation.now)

    @cached_property
    def _wanted(self) -> str:
        return plain(f"{self._job.title}\n{self._job.description}") if self._job else ""

    def marks(self, line: str) -> list[Mark]:
        draft = Draft(PLACEHOLDER.sub(" ", line))
        review = Review(draft, self._original)
        # A chat has questions and courtesies, which claim nothing. A résumé has none.
        review.clauses = [
            each if each.mood is Mood.DENIES else replace(each, mood=Mood.STATES) for each in review.clauses
        ]
        found = [*figures.unsupported(review), *claims.unsupported(review)]
        found += [*contacts.withheld(draft, self._original), *links.known(draft, self._original)]
        reasons = {each.values["words"]: _REASONS.get(each.code, "unsupported") for each in found}
        reasons = dict.fromkeys(self._borrowed(review), "unsupported") | reasons
        return [
            Mark(words=words, reason=reason)
            for words, reason in reasons.items()
            if not any(words != other and words in other for other in reasons)
        ]

    def _borrowed(self, review: Review) -> list[str]:
        """The job's own words are the likeliest inventions, and a bare list of them claims each."""
        return [
            clause.quote(term.start, term.end)
            for clause in review.clauses
            if clause.mood is Mood.STATES
            for term in specific(clause.plain)
            if term.found_in(self._wanted) and not review.evidence.supports(term, clause.plain, borrowed=True)
        ]
