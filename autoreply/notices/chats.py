"""Notices about chats that were opened and not answered."""

from datetime import datetime, timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session, aliased

from autoreply.contract import Kind, Sender
from autoreply.gate.screen import SCAM, URGENT
from autoreply.notices.message import Line, Topic, clip, inert, unlinked
from autoreply.phrases import Language, Phrase, phrase, say_all
from autoreply.registry import adapter_class
from autoreply.store.tables import IN_INBOX, Batch, BatchState, Notice, Purpose

SKIPS_MATTER_FOR = timedelta(days=1)
QUOTE_CHARS = 60
REASON_CHARS = 160

# Another attempt at the same messages is a new batch, but the same news. A new turn in the outbox is not.
_NEWS = func.printf("%d %s %s %s", Batch.chat_id, Batch.state, Batch.last_seen, Batch.send_after)
_later = aliased(Batch)
_IS_NEWEST = ~exists().where(_later.chat_id == Batch.chat_id, _later.id > Batch.id)

_NOTHING_MISSED = {"screen.nothing_to_answer", "screen.notice"}
_TOPIC_OF_STATE = {
    BatchState.HELD: Topic.HELD,
    BatchState.AWAITING_APPROVAL: Topic.APPROVAL,
    BatchState.RETRYING: Topic.FAILED,
    BatchState.DRY_RUN: Topic.DRAFT,
}


def collect(db: Session, now: datetime) -> None:
    untold = select(Batch, _NEWS).where(~exists().where(Notice.key == _NEWS), _IS_NEWEST)
    waiting = untold.where(Batch.state.in_(IN_INBOX))
    # Written so that SQLite takes the index on the time: skips pile up for ever.
    skipped = untold.where(
        Batch.created_at > now - SKIPS_MATTER_FOR,
        Batch.state.concat("") == BatchState.SKIPPED,
        Batch.purpose == Purpose.REPLY,
    )
    for batch, key in [*db.execute(waiting), *db.execute(skipped)]:
        db.add(Notice(key=key, topic=_topic(batch), chat_id=batch.chat_id, created_at=now))


def line(db: Session, notice: Notice, language: Language) -> Line | None:
    """None if the owner no longer needs to hear of it."""
    batch = db.scalar(
        select(Batch).where(Batch.chat_id == notice.chat_id, _NEWS.in_([notice.key]), _IS_NEWEST)
    )
    if batch is None:
        db.delete(notice)  # so that it is news again, should the chat come to the same point
        return None
    if batch.state is BatchState.SKIPPED and _codes(batch) <= _NOTHING_MISSED:
        return None
    chat, topic = batch.chat, Topic(notice.topic)
    names = (adapter_class(chat.platform).title, chat.recruiter, chat.company)
    who = " · ".join(_quoted(name, 20) for name in names if name)
    text = f"{who} (#{batch.id})" if batch.state in IN_INBOX else who
    if topic is not Topic.SCAM and (said := _last_words(batch)):  # a scam's bait is not passed on
        text += f" “{_quoted(said, QUOTE_CHARS)}”"
    if topic not in (Topic.URGENT, Topic.QUESTION, Topic.DRAFT, Topic.APPROVAL):
        reasons = say_all(map(_unlinked_values, batch.result or batch.verdict), language)
        text += " " + clip(inert(reasons), REASON_CHARS)
    return Line(topic, text)


def _codes(batch: Batch) -> set[str]:
    return {reason.code for reason in (*batch.verdict, *batch.chat.waiting)}


def _topic(batch: Batch) -> Topic:
    if batch.state is BatchState.HELD:
        if batch.in_doubt:
            return Topic.UNSURE
        if batch.result:  # it went wrong after the decision, which is old news
            return Topic.HELD
        if SCAM in _codes(batch):
            return Topic.SCAM
        if URGENT & _codes(batch):
            return Topic.URGENT
        if batch.chat.question:
            return Topic.QUESTION
    return _TOPIC_OF_STATE.get(batch.state, Topic.UNANSWERED)


def _last_words(batch: Batch) -> str:
    if batch.last_seen is None:  # the chat did not open, so what is stored is old
        return ""
    said = (each for each in reversed(batch.chat.messages) if each.sender is Sender.RECRUITER)
    return batch.chat.question or next((each.text for each in said if each.kind is not Kind.NOTICE), "")


def _quoted(text: str, limit: int) -> str:
    return clip(unlinked(inert(text)), limit)


def _unlinked_values(value: object) -> object:
    """A reason's values may be a recruiter's or a model's words."""
    if isinstance(value, Phrase):
        return phrase(value.code, **{name: _unlinked_values(each) for name, each in value.values.items()})
    if isinstance(value, list | tuple):
        return [_unlinked_values(each) for each in value]
    return unlinked(inert(value)) if isinstance(value, str) else value
