"""Checks on sending the résumé, and on saying that it is sent."""

from collections.abc import Iterator

from autoreply.gate.reading import MAX_CHARS, Reading
from autoreply.gate.silence import refusal_in
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase


def promise_of_resume(text: str) -> str | None:
    """The words that say the résumé is on its way. An offer or a question does not."""
    return Reading.of(text).without("attachment.no_claim").find("attachment.claim")


def awaits_go_ahead(situation: Situation) -> bool:
    """We have just offered the résumé, so a mere 好的 asks for it."""
    ours = Reading.of(situation.our_last_text or "")
    offered = ours.find("attachment.offer") and ours.find("attachment.paper")
    theirs = _recruiters_words(situation)
    turned_down = theirs.find("attachment.unwanted") or theirs.find("attachment.received")
    return bool(offered) and not turned_down and not situation.resume_already_sent


def resume(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    reply = situation.settings.reply
    if not draft.with_resume:
        if not draft.image:  # a greeting's picture is usually the résumé
            yield from _empty_promise(draft, situation)
    elif not reply.send_resume:
        yield phrase("gate.resume_off")
    elif situation.resume_already_sent:
        yield phrase("gate.resume_again")
    else:
        yield from _objections(situation)
        if draft.confidence < reply.resume_min_confidence:
            yield phrase(
                "gate.resume_unsure", confidence=draft.confidence, needed=reply.resume_min_confidence
            )


def _empty_promise(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    ours, theirs = Reading.of(draft.text), _recruiters_words(situation)
    words = promise_of_resume(draft.text)
    if not words and (situation.resume_requested_by_card or theirs.find("attachment.requested")):
        words = ours.without("attachment.no_claim").find("attachment.bare_claim")
    delivered = situation.resume_already_sent or theirs.find("attachment.received")
    if words and not (delivered and ours.find("attachment.past")):
        yield phrase("gate.resume_promised", words=words)


def _objections(situation: Situation) -> Iterator[Phrase]:
    theirs = _recruiters_words(situation)
    for objection in ("unwanted", "elsewhere", "secret_client", "no_job"):
        if words := theirs.find(f"attachment.{objection}"):
            yield phrase(f"screen.resume_{objection}", words=words)
    asked = situation.resume_requested_by_card or theirs.without("attachment.received").find(
        "attachment.requested"
    )
    if not asked and (words := theirs.find("attachment.received")):
        yield phrase("screen.resume_received", words=words)
    if situation.unanswered and (words := refusal_in(situation.unanswered[-1])):
        yield phrase("screen.resume_no_job", words=words)


def _recruiters_words(situation: Situation) -> Reading:
    return Reading.of("\n".join(message.text for message in situation.unanswered)[-MAX_CHARS:])
