"""The inbound screen: what needs no answer, and what only the owner may answer."""

from collections.abc import Iterator
from datetime import timedelta

from autoreply.contract import Kind
from autoreply.gate.companies import excluded_company
from autoreply.gate.situation import Situation
from autoreply.outcomes import Held, Skipped
from autoreply.phrases import Phrase, phrase

SCAM = "screen.scam"
URGENT = frozenset({"screen.interview", "screen.test", "screen.offer"})
ANSWERABLE = {Kind.TEXT, Kind.STICKER, Kind.JOB_CARD, Kind.RESUME_REQUEST}


def screen(situation: Situation) -> Held | Skipped | None:
    """None means that a rule or the model may answer."""
    if not situation.unanswered:
        return Skipped((phrase("screen.nothing_to_answer"),))
    reasons = tuple(_needs_owner(situation))
    return Held(reasons) if reasons else None


def _needs_owner(situation: Situation) -> Iterator[Phrase]:
    settings = situation.settings
    if entry := excluded_company(situation.conversation, settings.profile.exclude_companies):
        yield phrase("screen.excluded_company", entry=entry)
    for kind in dict.fromkeys(message.kind for message in situation.unanswered):
        if kind not in ANSWERABLE:
            yield phrase("screen.not_text", kind=phrase(f"kind.{kind}"))
    if situation.resume_requested_by_card and not settings.reply.send_resume:
        yield phrase("gate.resume_off")
    if situation.now - situation.unanswered[-1].at > timedelta(hours=settings.reply.max_age_hours):
        yield phrase("screen.old", hours=settings.reply.max_age_hours)
