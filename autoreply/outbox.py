"""Sends queued parts, each at most once. The only caller of a platform's send methods."""

import asyncio
import random
from datetime import datetime, timedelta
from pathlib import Path
from typing import cast

import structlog
from sqlalchemy.orm import Session

from autoreply.clock import start_of_day
from autoreply.contract import (
    ChatAdapter,
    Commit,
    Contacted,
    Conversation,
    Delivery,
    Greeting,
    Obstacle,
    Obstructed,
    OverQuota,
    PlatformError,
    Posting,
    Refused,
    Sent,
    Unsure,
)
from autoreply.gate import jobs, limits
from autoreply.gate.greeting import rules_out_follow_up
from autoreply.greet import picture
from autoreply.outcomes import PartKind
from autoreply.phrases import Phrase, phrase
from autoreply.store import batches, history, queries
from autoreply.store.database import STORE_ERRORS
from autoreply.store.tables import Batch, BatchState, Chat, Part, PartState, Purpose
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

ATTEMPTS = 3
_NOBODY_TO_GREET = (Obstacle.IN_CONTACT, Obstacle.JOB_CLOSED)
PROOF_LASTS = timedelta(seconds=1)  # the adapter's, that the right chat is open and unchanged

Ending = Delivery | Contacted | OverQuota


def why_wait(db: Session, workspace: Workspace, batch: Batch) -> Phrase | None:
    """What keeps a queued batch from going now, apart from `not_before`."""
    settings, now, row = (
        workspace.settings,
        workspace.clock.now(),
        queries.platform_row(db, batch.chat.platform),
    )
    if row.paused:
        return phrase("wait.paused")
    if why := limits.why_mode_waits(settings.mode, approved=batch.approved):
        return why
    if batch.chat.prospect and (why := limits.over_quota(row.over_quota_at, now)):
        return why
    greeting = batch.purpose is not Purpose.REPLY
    if batch.approved or (greeting and batch.started):
        return None
    # A batch that has begun is in the count already, and gets to finish.
    sent = 0 if batch.started else queries.sent_since(db, row.name, start_of_day(now), greetings=greeting)
    return (limits.why_greeting_waits if greeting else limits.why_reply_waits)(settings, now, sent)


def not_before(db: Session, batch: Batch) -> datetime:
    """The end of a reply's delay, or of the gap between two greetings."""
    spaced = batch.purpose is not Purpose.REPLY and not batch.started
    gap_ends = queries.platform_row(db, batch.chat.platform).greet_after if spaced else None
    return max(filter(None, (batch.send_after or batch.created_at, gap_ends)))


def due_part(db: Session, workspace: Workspace, chat: Chat) -> Part | None:
    batch = chat.live_batch
    if batch is None or batch.state is not BatchState.QUEUED or why_wait(db, workspace, batch):
        return None
    if not_before(db, batch) > workspace.clock.now():
        return None
    if batch.purpose is Purpose.FOLLOW_UP and rules_out_follow_up(chat.conversation):
        batches.release(batch, phrase("batch.stale"))  # a rejection by the site makes no other batch stale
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
    if (image := batch.draft.image) and image != str(settings.greet.image):
        return phrase("batch.image_gone", path=image)
    if batch.approved:
        return None
    if batch.chat.taken_over:
        return phrase("batch.taken_over")
    return next(iter(jobs.objections(batch.chat.conversation, settings)), None)


async def send(workspace: Workspace, adapter: ChatAdapter, shown: Conversation | Posting, part: Part) -> None:
    """`shown` is what the adapter has just read or, for a contact, the job."""
    if await _hold_for_image(workspace, part.batch):
        return
    store_errors: list[Exception] = []

    def commit() -> bool:
        try:
            return _commit(workspace, part)
        except STORE_ERRORS as error:  # raised through the adapter, it would pass for a fault of the page
            store_errors.append(error)
            return False

    try:
        delivery = await _hand_over(workspace, adapter, shown, part, commit)
    except BaseException as error:
        _record_interruption(workspace, part.id, error)
        if store_errors and isinstance(error, Obstructed):
            raise store_errors[0] from None
        raise
    _record_delivery(workspace, part.id, delivery)


async def _hold_for_image(workspace: Workspace, batch: Batch) -> bool:
    """The file may have been spoilt since the gate saw it. It can be large, so no transaction is open."""
    image = batch.draft.image
    if not image or not (flaws := await asyncio.to_thread(list, picture.flaws(Path(image)))):
        return False
    with workspace.store.transaction() as db:
        if (current := db.get(Batch, batch.id)) and current.state is BatchState.QUEUED:
            batches.hold(current, flaws[0])
    return True


async def _hand_over(
    workspace: Workspace, adapter: ChatAdapter, shown: Conversation | Posting, part: Part, commit: Commit
) -> Ending:
    if isinstance(shown, Posting):
        return await cast(Greeting, adapter).contact(shown, commit)
    if part.kind is PartKind.TEXT:
        return await adapter.send_text(shown, part.text, commit)
    if part.kind is PartKind.IMAGE:
        return await cast(Greeting, adapter).send_image(shown, Path(part.text), commit)
    assert part.kind is PartKind.RESUME  # a contact is due only while its chat is a prospect
    return await adapter.send_resume(shown, workspace.settings.profile.attachment, commit)


def _commit(workspace: Workspace, typed: Part) -> bool:
    proven_at = workspace.clock.now()
    with workspace.store.transaction() as db:
        db.connection()  # waits for the write lock
        if workspace.clock.now() - proven_at > PROOF_LASTS:
            return False
        part = due_part(db, workspace, db.get_one(Batch, typed.batch_id).chat)
        if part is None or (part.id, part.text) != (typed.id, typed.text):
            return False
        batches.move(part, [PartState.QUEUED], PartState.SENDING)
        part.clicked_at = now = workspace.clock.now()
        if part.batch.purpose is not Purpose.REPLY:
            gap = timedelta(seconds=random.uniform(*workspace.settings.greet.gap_seconds))
            queries.platform_row(db, part.batch.chat.platform).greet_after = now + gap
        return True


def _record_delivery(workspace: Workspace, part_id: int, delivery: Ending) -> None:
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
            case Contacted():
                batches.move(part, [PartState.SENDING], PartState.SENT)
                batches.begin_chat(batch.chat)
            case OverQuota(detail):
                batches.move(part, [PartState.SENDING], PartState.QUEUED)
                part.clicked_at, batch.result = None, (phrase("batch.over_quota", detail=detail),)
                queries.platform_row(db, batch.chat.platform).over_quota_at = workspace.clock.now()
            case Refused(detail, obstacle) if obstacle:
                batches.move(part, [PartState.SENDING], PartState.FAILED)
                part.clicked_at, part.attempts = None, part.attempts + (obstacle not in _NOBODY_TO_GREET)
                _give_up(batch, obstacle, phrase(f"obstacle.{obstacle}", detail=detail))
            case Refused(detail):
                batches.move(part, [PartState.SENDING], PartState.FAILED)
                batches.hold(batch, phrase(f"batch.refused_{part.kind}", detail=detail))
            case Unsure(detail):
                batches.doubt(part, detail)


def _give_up(batch: Batch, obstacle: Obstacle | None, why: Phrase) -> None:
    if obstacle in _NOBODY_TO_GREET:
        batches.close(batch, BatchState.SKIPPED)
        batch.result = (why,)
    else:
        batches.hold(batch, phrase(f"batch.failed_{batch.unsent[0].kind}", why=why))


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
    if batch is None and chat.prospect:
        return  # the owner has dismissed the greeting meanwhile
    if batch is None:
        batches.add(db, chat, BatchState.RETRYING, (phrase("batch.cannot_open", why=why),), now)
    elif obstacle in _NOBODY_TO_GREET:
        _give_up(batch, obstacle, why)
        return
    elif batch.state is BatchState.QUEUED:
        part = batch.unsent[0]
        part.attempts += 1
        batch.result = (phrase("batch.will_try_again", why=why),)
        if part.attempts >= ATTEMPTS or obstacle is Obstacle.NO_ATTACHMENT:
            batches.move(part, [PartState.QUEUED], PartState.FAILED)
            _give_up(batch, obstacle, why)
    if obstacle is not Obstacle.STALE:  # which the next reading explains, at once
        batches.back_off(chat, now)
