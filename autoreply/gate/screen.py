"""The inbound screen: what needs no answer, and what only the owner may answer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from autoreply.contract import Kind, Message, Sender
from autoreply.gate import silence
from autoreply.gate.attachment import awaits_go_ahead
from autoreply.gate.jobs import objections
from autoreply.gate.reading import MAX_CHARS
from autoreply.gate.situation import Situation
from autoreply.gate.text import HAN
from autoreply.gate.topics import TOPICS, scam_in, topics_in
from autoreply.outcomes import Draft, Held, Skipped
from autoreply.phrases import Phrase, phrase

SCAM = "screen.scam"
URGENT = frozenset({"screen.interview", "screen.test", "screen.offer"})

_ANSWERABLE = {Kind.TEXT, Kind.STICKER, Kind.JOB_CARD, Kind.RESUME_REQUEST, Kind.NOTICE, Kind.ADVERT}
_TOPIC_OF_KIND = {Kind.INTERVIEW: "interview", Kind.CONTACT_REQUEST: "contact"}
_TOPIC_OF_KIND |= dict.fromkeys((Kind.VOICE, Kind.IMAGE, Kind.FILE), "media")
_DRAFTS = {"screen.interview": "screen.draft_interview", "screen.contact": "screen.draft_contact"}
_NO_DRAFT = {SCAM, "screen.bot", "screen.injection", "screen.excluded_company", "screen.taken_over"}


def screen(situation: Situation) -> Held | Skipped | None:
    """None means that a rule or the model may answer."""
    if not situation.unanswered:
        return Skipped((phrase("screen.nothing_to_answer"),))
    if sum(len(message.text) for message in situation.unsettled) > MAX_CHARS:
        return Held((phrase("screen.too_long", limit=MAX_CHARS),))
    reasons = [*_topics(situation), *_new_opening(situation.unanswered)]
    if situation.taken_over:
        reasons.append(phrase("screen.taken_over"))
    if not reasons and not _scam(situation.unsettled) and (why := _why_silent(situation)):
        return Skipped((why,))
    if all(reason.code != SCAM for reason in reasons):
        reasons[:0] = _scam((*situation.unsettled, *situation.since_handed_back))
    reasons += _circumstances(situation)
    return Held(tuple(reasons), _draft(reasons, situation)) if reasons else None


def _topics(situation: Situation) -> list[Phrase]:
    found: dict[str, str | Phrase] = {
        _TOPIC_OF_KIND[message.kind]: phrase(f"kind.{message.kind}")
        for message in situation.unanswered
        if message.kind in _TOPIC_OF_KIND
    }
    found.update(topics_in(_written(situation.unanswered)))
    return [phrase(f"screen.{topic}", words=found[topic]) for topic in TOPICS if topic in found]


def _written(messages: Iterable[Message]) -> str:
    """As one text, since people split a sentence over several messages."""
    return "，".join(message.text for message in messages if message.kind is Kind.TEXT)


def _scam(messages: Iterable[Message]) -> list[Phrase]:
    found = (scam_in(message.text) for message in messages if message.sender is Sender.RECRUITER)
    words = next(filter(None, found), None)
    return [phrase(SCAM, words=words)] if words else []


def _new_opening(unanswered: Sequence[Message]) -> list[Phrase]:
    refusals = (place for place, message in enumerate(unanswered) if silence.refusal_in(message))
    since_refusal = unanswered[next(refusals, len(unanswered)) :]
    words = next(filter(None, map(silence.opening_in, since_refusal)), None)
    return [phrase("screen.new_opening", words=words)] if words else []


def _why_silent(situation: Situation) -> Phrase | None:
    said = [message for message in situation.unanswered if not silence.is_notice(message)]
    if not said:
        return phrase("screen.notice")
    worded = [message for message in said if not silence.is_sticker(message)]
    content = [message for message in worded if not silence.is_acknowledgement(message)]
    if content:
        rejected = len(content) == 1 and silence.is_rejection(content[0])
        return phrase("screen.rejected", words=silence.refusal_in(content[0])) if rejected else None
    if awaits_go_ahead(situation):
        return None
    if worded:
        return phrase("screen.acknowledged", words=worded[-1].text)
    return None if situation.our_last_text is None else phrase("screen.sticker")


def _circumstances(situation: Situation) -> Iterator[Phrase]:
    settings = situation.settings
    yield from objections(situation.conversation, settings)
    for kind in dict.fromkeys(message.kind for message in situation.unanswered):
        if kind not in _ANSWERABLE and kind not in _TOPIC_OF_KIND:
            yield phrase("screen.not_text", kind=phrase(f"kind.{kind}"))
    if situation.resume_requested_by_card and not settings.reply.send_resume:
        yield phrase("gate.resume_off")
    if situation.now - situation.unanswered[-1].at > timedelta(hours=settings.reply.max_age_hours):
        yield phrase("screen.old", hours=settings.reply.max_age_hours)


def _draft(reasons: Sequence[Phrase], situation: Situation) -> Draft | None:
    """A fixed answer that commits the owner to nothing, in the recruiter's language."""
    codes = [reason.code for reason in reasons]
    if codes[0] not in _DRAFTS or _NO_DRAFT.intersection(codes):
        return None
    written = _written(situation.unanswered)
    english = re.search("[A-Za-z] [A-Za-z]", written) and not re.search(f"[{HAN}]", written)
    return Draft(phrase(_DRAFTS[codes[0]]).say("en" if english else "zh"))
