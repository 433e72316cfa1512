"""The life of a batch, from the decision to its end. Every change of state goes through `move`."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TypeVar

from sqlalchemy import select, update
from sqlalchemy.orm import Session, object_session

from autoreply.contract import Conversation
from autoreply.outcomes import Cleared, Deferred, Draft, Failed, Held, Outcome, Skipped
from autoreply.phrases import Phrase, phrase
from autoreply.settings import Mode
from autoreply.store import history
from autoreply.store.tables import LIVE, Batch, BatchState, Chat, ModelCall, Part, PartState, Purpose

QUEUE_LIFETIME = timedelta(hours=24)
FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=1)
CLOCKS_DIFFER = timedelta(minutes=10)  # ours and the site's, at most
APPROVAL_OVERTAKEN = phrase("batch.approval_overtaken")
MODE_CHANGED = phrase("batch.mode_changed")

_STATE_BY_MODE = {Mode.DRY_RUN: BatchState.DRY_RUN, Mode.APPROVE: BatchState.AWAITING_APPROVAL}
_STATE_BY_OUTCOME = {
    Held: BatchState.HELD,
    Skipped: BatchState.SKIPPED,
    Failed: BatchState.RETRYING,
    Deferred: BatchState.DEFERRED,
}

State = TypeVar("State", BatchState, PartState)


class Overtaken(Exception):
    """The row was not in the expected state. The transaction rolls back."""


def move(row: Batch | Part, expected: Collection[State], state: State) -> None:
    """Compare and set."""
    db, table = object_session(row), type(row)
    assert db
    change = update(table).where(table.id == row.id, table.state.in_(expected)).values(state=state)
    if db.scalar(change.returning(table.id)) is None:
        raise Overtaken(f"{table.__tablename__} {row.id} is {row.state}, so it cannot become {state}")


def first_state(outcome: Outcome | Deferred, mode: Mode) -> BatchState:
    return _STATE_BY_OUTCOME.get(type(outcome)) or _STATE_BY_MODE.get(mode, BatchState.QUEUED)


def add(db: Session, chat: Chat, state: BatchState, verdict: tuple[Phrase, ...], now: datetime) -> Batch:
    batch = Batch(state=state, verdict=verdict, revision=chat.revision, created_at=now, parts=[])
    chat.batches.append(batch)
    db.flush()
    unclaimed = update(ModelCall).where(ModelCall.chat_id == chat.id, ModelCall.batch_id.is_(None))
    db.execute(unclaimed.values(batch_id=batch.id))
    return batch


def fill(batch: Batch, outcome: Outcome | Deferred, send_after: datetime, now: datetime) -> None:
    """Give a new batch its parts."""
    if isinstance(outcome, Cleared) and batch.state is BatchState.QUEUED:
        enqueue(batch, outcome, send_after, now)
    elif isinstance(outcome, Cleared | Held) and outcome.draft:
        set_parts(batch, outcome.draft)


def set_parts(batch: Batch, draft: Draft) -> None:
    """Parts that stay the same keep their record of an earlier click."""
    old = {(part.kind, part.text): part for part in batch.parts}
    parts = [old.get((kind, text)) or Part(kind=kind, text=text) for kind, text in draft.parts]
    batch.parts = [
        *(part for part in batch.parts if part.state is PartState.SENT and part not in parts),
        *parts,
    ]
    for position, part in enumerate(batch.parts):
        part.position = position


def enqueue(batch: Batch, cleared: Cleared, send_after: datetime, now: datetime) -> None:
    set_parts(batch, cleared.draft)
    for part in batch.unsent:
        part.state, part.attempts = PartState.QUEUED, 0
    batch.send_after, batch.expires_at, batch.result = send_after, now + QUEUE_LIFETIME, ()
    move(batch, LIVE, BatchState.QUEUED)


def hold(batch: Batch, why: Phrase) -> None:
    move(batch, LIVE, BatchState.HELD)
    batch.result = (why,)
    batch.chat.wait_for_owner((why,))


def cancel(batch: Batch, why: Phrase) -> None:
    """Drop a batch and have its chat decided afresh."""
    move(batch, LIVE, BatchState.CANCELLED)
    batch.result = (why,)
    if batch.purpose is Purpose.REPLY:  # the others answer nothing, and are left to the next round
        batch.chat.owed = True


def release(batch: Batch, why: Phrase) -> None:
    """Cancel a batch whose chat need no longer wait for the owner."""
    cancel(batch, why)
    batch.chat.stop_waiting()


def close(batch: Batch, state: BatchState) -> None:
    """End a batch that settles the messages it saw. What came later is still owed a decision."""
    move(batch, LIVE, state)
    chat = batch.chat
    chat.settled_through = batch.last_seen or chat.settled_through
    chat.owed = chat.revision != batch.revision
    chat.failures, chat.retry_at = 0, None
    chat.stop_waiting()
    if batch.last_seen is None and batch.purpose is Purpose.REPLY:
        # The chat never opened, so all that the list has shown is settled.
        chat.noticed, chat.baseline, chat.baseline_at = False, chat.watermark, chat.last_at


def back_off(chat: Chat, now: datetime) -> None:
    chat.retry_at = now + min(FIRST_RETRY * 2 ** min(chat.failures, 10), LONGEST_RETRY)
    chat.failures += 1


def begin_chat(chat: Chat) -> None:
    """The site now has a chat with this prospect. Unless our click began it, our greeting is too late."""
    chat.prospect, chat.noticed, chat.retry_at = False, True, None
    if chat.contact is None:
        if batch := chat.live_batch:
            cancel(batch, phrase("obstacle.in_contact"))
        chat.job = None
        chat.stop_waiting()


def catch_up(chat: Chat, shown: Conversation) -> None:
    """Store what the page shows, and apply it to the chat's live batch."""
    for part in chat.parts:
        if part.state is PartState.SENDING:  # the send is over, but its end could not be written
            doubt(part, "not recorded")
    was_unsure = chat.live_batch is not None and chat.live_batch.in_doubt
    _settle_contact(chat, shown)
    batch, first_reading = chat.live_batch, not chat.messages and chat.contact is None
    news = history.merge(chat, shown)
    chat.noticed = False
    if news.moved_on or first_reading:
        chat.revision += 1
        chat.owed = history.has_news_since_baseline(chat)
    if news.owner_wrote:
        chat.stop_waiting()
    if batch is None:
        return
    if batch.parts and not batch.unsent:
        close(batch, BatchState.SENT)
        batch.result = (phrase("batch.found_in_history"),)
    elif batch.revision != chat.revision:
        _overtake(batch, news)
    elif was_unsure and all(part.state is PartState.QUEUED for part in batch.unsent):
        move(batch, LIVE, BatchState.QUEUED)  # the unsure part was found, so the rest may follow
        batch.result = ()
    elif batch.state is BatchState.RETRYING and not chat.owed:
        move(batch, LIVE, BatchState.CANCELLED)  # the chat opened at last, and had nothing new


def _settle_contact(chat: Chat, shown: Conversation) -> None:
    """A chat that began at another time than our unsure click was begun by the recruiter, or by hand."""
    if (part := chat.contact) and part.clicked_at and part.state is not PartState.SENT:
        began = shown.messages[0].at if shown.messages else chat.last_at
        ours = abs(began - part.clicked_at) < CLOCKS_DIFFER
        move(part, [PartState.UNSURE, PartState.QUEUED], PartState.SENT if ours else PartState.FAILED)
        begin_chat(chat)


def _overtake(batch: Batch, news: history.News) -> None:
    if news.owner_wrote or not batch.started:
        cancel(batch, phrase("batch.stale"))
        batch.chat.owed = history.has_news_since_baseline(batch.chat)
        return
    batch.chat.owed = False  # a half-sent batch is never decided again automatically
    if all(part.state is PartState.QUEUED for part in batch.unsent):
        _hold_half_sent(batch)


def _hold_half_sent(batch: Batch) -> None:
    hold(batch, phrase("batch.half_sent" if batch.purpose is Purpose.REPLY else "batch.half_greeted"))


def tidy(db: Session, platform: str, mode: Mode, now: datetime) -> None:
    """Apply the passing of time and a change of mode."""
    states = [BatchState.QUEUED] if mode is Mode.DRY_RUN else [BatchState.QUEUED, BatchState.DRY_RUN]
    for batch in in_states(db, platform, states):
        if batch.state is BatchState.DRY_RUN:
            cancel(batch, MODE_CHANGED)
        elif batch.expires_at and batch.expires_at <= now:
            hold(batch, phrase("batch.expired"))
        elif mode is Mode.APPROVE and not batch.approved:
            move(batch, [BatchState.QUEUED], BatchState.AWAITING_APPROVAL)


def in_states(db: Session, platform: str, states: Collection[BatchState]) -> list[Batch]:
    # Filtered here, or SQLite walks all of the platform's chats to find a handful of batches.
    found = db.scalars(select(Batch).where(Batch.state.in_(states)).order_by(Batch.id))
    return [batch for batch in found if batch.chat.platform == platform]


def recover(db: Session) -> None:
    """For the new holder of the lock: whatever was being sent may or may not have gone."""
    for part in db.scalars(select(Part).where(Part.state.in_([PartState.SENDING, PartState.UNSURE]))).all():
        if part.state is PartState.SENDING:
            doubt(part, "interrupted")
        if part.batch.state in LIVE:
            part.batch.chat.noticed = True


def doubt(part: Part, detail: str) -> None:
    move(part, [PartState.SENDING], PartState.UNSURE)
    hold(part.batch, phrase(f"batch.unsure_{part.kind}", detail=detail))


def confirm(batch: Batch, now: datetime) -> None:
    """Take the owner's word that the unsure part arrived."""
    move(batch.unsent[0], [PartState.UNSURE], PartState.SENT)
    chat = batch.chat
    chat.settled_through, chat.noticed, chat.prospect, batch.result = batch.last_seen, True, False, ()
    if not batch.unsent:
        close(batch, BatchState.SENT)
    elif batch.revision != chat.revision:
        _hold_half_sent(batch)
    else:
        move(batch, LIVE, BatchState.QUEUED)
        batch.expires_at = now + QUEUE_LIFETIME
