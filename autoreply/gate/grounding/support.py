"""Whatever a model says about the owner needs evidence: its numbers, and its other claims."""

from collections.abc import Iterator

from autoreply.gate.grounding import claims, figures, overreach
from autoreply.gate.grounding.review import Review
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase


def evidenced(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    if not draft.owners_words:
        review = Review(draft, situation)
        yield from figures.unsupported(review)
        yield from claims.unsupported(review)
        if draft.with_contact:
            yield from overreach.unsupported(review)
