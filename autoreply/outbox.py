"""Sends queued parts, each at most once. The only caller of a platform's send methods."""

import structlog
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from autoreply.clock import start_of_day
from autoreply.contract import (
    ChatAdapter,
    Conversation,
    Delivery,
    Obstacle,
    Obstructed,
    PlatformError,
    Refused,
    Sent,
    Unsure,
)
from autoreply.gate import limits
from autoreply.gate.companies import excluded_company
from autoreply.outcomes import PartKind
from autoreply.phrases import Phrase, phrase
from autoreply.store import batches, history, queries
from autoreply.store.tables import Batch, BatchState, Chat, Part, PartState
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

ATTEMPTS = 3


def why_wait(db: Session, workspace: Workspace, batch: Batch) -> Phrase | None:
    platform, now = batch.chat.platform, workspace.clock.now()
    if queries.platform_row(db, platform).paused:
        return phrase("wait.paused")
    # A batch that has begun is in the count already, and gets to finish.
    sent_today = 0 if batch.started else queries.sent_since(db, platform, start_of_day(now))
    return limits.why_wait(workspace.settings, now, sent_today, approved=batch.approved)


def due_part(db: Session, workspace: Workspace, chat: Chat) -> Part | None:
    batch = chat.live_batch
    if batch is None or batch.state is not BatchState.QUEUED or why_wait(db, workspace, batch):
        return None
    if batch.send_after and batch.send_after > workspace.clock.now():
        return None
    part = batch.unsent[0]
    if why := _no_longer_wanted(workspace, part):
        batches.hold(batch, why)
        return None
    return part


def _no_longer_wanted(workspace: Workspace, part: Part) -> Phrase | None:
    """The owner may have changed their mind since the gate saw the batch."""
    settings, batch = workspace.settings, part.batch
    if part.kind is PartKind.RESUME and not settings.reply.send_resume:
        return phrase("gate.resume_off")
    if batch.chat.taken_over and not batch.approved:
        return phrase("batch.taken_over")
    entry = excluded_company(batch.chat.conversation, settings.profile.exclude_companies)
    return phrase("screen.excluded_company", entry=entry) if entry and not batch.approved else None


async def send(workspace: Workspace, adapter: ChatAdapter, shown: Conversation, part: Part) -> None:
    """`shown` is what the adapter has just read."""
    store_errors: list[DatabaseError] = []

    def commit() -> bool:
        try:
            return _commit(workspace, part)
        except DatabaseError as error:  # raised through the adapter, it would pass for a fault of the page
            store_errors.append(error)
            return False

    try:
        if part.kind is PartKind.TEXT:
            delivery = await adapter.send_text(shown, part.text, commit)
        else:
            delivery = await adapter.send_resume(shown, workspace.settings.profile.attachment, commit)
    except BaseException as error:
        _record_interruption(workspace, part.id, error)
        if store_errors and isinstance(error, Obstructed):
            raise store_errors[0] from None
        raise
    _record_delivery(workspace, part.id, delivery)


def _commit(workspace: Workspace, typed: Part) -> bool:
    with workspace.store.transaction() as db:
        part = due_part(db, workspace, db.get_one(Batch, typed.batch_id).chat)
        if part is None or (part.id, part.text) != (typed.id, typed.text):
            return False
        batches.move(part, [PartState.QUEUED], PartState.SENDING)
        part.clicked_at = workspace.clock.now()
        return True


def _record_delivery(workspace: Workspace, part_id: int, delivery: Delivery) -> None:
    with workspace.store.transaction() as db:
        part = db.get_one(Part, part_id)
        batch = part.batch
        log.info("send ended", batch=batch.id, part=part.kind, delivery=type(delivery).__name__)
        match delivery:
            case Sent(message):
                batches.move(part, [PartState.SENDING], PartState.SENT)
                history.add_own(batch.chat, part, message)
                batch.chat.settled_through = batch.last_seen
                # A message that crossed ours has no badge and is not the row's last.
                batch.chat.noticed = True
                if not batch.unsent:
                    batches.close(batch, BatchState.SENT)
            case Refused(detail):
                batches.move(part, [PartState.SENDING], PartState.FAILED)
                batches.hold(batch, phrase(f"batch.refused_{part.kind}", detail=detail))
            case Unsure(detail):
                batches.doubt(part, detail)


def _record_interruption(workspace: Workspace, part_id: int, error: BaseException) -> None:
    log.warning("send interrupted", step="send", part=part_id, exc_info=error)
    with workspace.store.transaction() as db:
        if (part := db.get(Part, part_id)) and part.state is PartState.SENDING:
            batches.doubt(part, str(error) or type(error).__name__)
            part.batch.chat.noticed = True


def record_obstacle(workspace: Workspace, db: Session, chat: Chat, error: Obstructed | PlatformError) -> None:
    """A visit failed before any click: try again later, and in the end tell the owner."""
    obstacle = error.obstacle if isinstance(error, Obstructed) else None
    if obstacle is Obstacle.CALLED_OFF:
        return
    why = phrase(f"obstacle.{obstacle or 'page'}", detail=getattr(error, "detail", str(error)))
    now, batch = workspace.clock.now(), chat.live_batch
    if batch is None:
        batches.add(db, chat, BatchState.RETRYING, (phrase("batch.cannot_open", why=why),), now)
    elif batch.state is BatchState.QUEUED:
        part = batch.unsent[0]
        part.attempts += 1
        batch.result = (phrase("batch.will_try_again", why=why),)
        if part.attempts >= ATTEMPTS or obstacle is Obstacle.NO_ATTACHMENT:
            batches.move(part, [PartState.QUEUED], PartState.FAILED)
            batches.hold(batch, phrase(f"batch.failed_{part.kind}", why=why))
    if obstacle is not Obstacle.STALE:  # which the next reading explains, at once
        batches.back_off(chat, now)
