"""What the owner can do. Every interface calls these, and none of them needs the browser."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from autoreply.daemon import health
from autoreply.gate.attachment import promise_of_resume
from autoreply.gate.outbound import vet_approved
from autoreply.gate.situation import Situation
from autoreply.outcomes import Cleared, Draft
from autoreply.phrases import BadInput
from autoreply.settings import Mode
from autoreply.store import batches
from autoreply.store.queries import platform_row
from autoreply.store.tables import LIVE, Batch, BatchState, PartState
from autoreply.workspace import Workspace


def approve(workspace: Workspace, item: int, text: str | None = None, resume: bool | None = None) -> Cleared:
    """Queue an inbox item. The result's reasons are warnings.

    Unless `resume` says otherwise, an edited text takes the résumé along only if it announces one.
    """
    if workspace.settings.mode is Mode.DRY_RUN:
        raise BadInput("action.dry_run")
    with workspace.store.transaction() as db:
        batch = _live_item(db, item)
        chat = batch.chat
        if batch.state is BatchState.DRY_RUN:
            raise BadInput("action.dry_run_draft", id=item)
        if batch.revision != chat.revision or batch.last_seen is None:
            raise BadInput("action.stale", id=item)
        situation = workspace.situation(chat)
        verdict = vet_approved(_as_edited(batch, situation, text, resume), situation)
        if not isinstance(verdict, Cleared):
            raise BadInput("action.unsendable", why=verdict.reasons)
        now = workspace.clock.now()
        batches.enqueue(batch, verdict, now, now)
        batch.approved, chat.owed, chat.retry_at = True, False, None
        # Should the recruiter write first, the chat must come back to the owner.
        chat.waiting = chat.waiting or (batches.APPROVAL_OVERTAKEN,)
        if not batch.unsent:
            batches.close(batch, BatchState.SENT)
        return verdict


def _as_edited(batch: Batch, situation: Situation, text: str | None, resume: bool | None) -> Draft:
    drafted = batch.draft
    text = drafted.text if text is None else text.strip()
    if resume is None:
        resume = drafted.with_resume and (text == drafted.text or bool(promise_of_resume(text)))
    if batch.in_doubt and Draft(text, resume) != drafted:
        raise BadInput("action.in_doubt", id=batch.id)
    if resume and not situation.settings.reply.send_resume:
        raise BadInput("gate.resume_off")
    if resume and situation.resume_already_sent and not drafted.with_resume:
        raise BadInput("gate.resume_again")
    return Draft(text, resume)


def dismiss(workspace: Workspace, item: int) -> None:
    with workspace.store.transaction() as db:
        batches.close(_live_item(db, item), BatchState.DISMISSED)


def pause(workspace: Workspace, platforms: Iterable[str]) -> None:
    with workspace.store.transaction() as db:
        for name in platforms:
            platform_row(db, name).paused = True


def resume(workspace: Workspace, platforms: Iterable[str]) -> None:
    """Also lifts the stop that follows a site's refusal."""
    with workspace.store.transaction() as db:
        for name in platforms:
            platform_row(db, name).paused = False
            health.record_success(db, name)


def _live_item(db: Session, item: int) -> Batch:
    if (batch := db.get(Batch, item)) is None:
        raise BadInput("action.no_such_item", id=item)
    if batch.state is BatchState.CANCELLED:
        raise BadInput("action.stale", id=item)
    if batch.state not in LIVE:
        raise BadInput("action.closed", id=item)
    if any(part.state is PartState.SENDING for part in batch.parts):
        raise BadInput("action.being_sent", id=item)
    return batch
