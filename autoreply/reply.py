"""Decides on one stored chat, and stores the outcome with everything that led to it."""

import structlog
from sqlalchemy.orm import Session

from autoreply import standing_back
from autoreply.decide import decide, is_rejection
from autoreply.gate import limits
from autoreply.gate.situation import Situation
from autoreply.models import agent_for
from autoreply.outcomes import Cleared, Deferred, Failed, Held, Outcome, Skipped
from autoreply.phrases import phrase
from autoreply.settings import Mode
from autoreply.store import batches
from autoreply.store.tables import Batch, BatchState, Chat
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

_STATE_BY_MODE = {Mode.DRY_RUN: BatchState.DRY_RUN, Mode.APPROVE: BatchState.AWAITING_APPROVAL}
_STATE_BY_OUTCOME = {
    Held: BatchState.HELD,
    Skipped: BatchState.SKIPPED,
    Failed: BatchState.RETRYING,
    Deferred: BatchState.DEFERRED,
}


async def answer(workspace: Workspace, chat_id: int) -> int | None:
    """Returns the new batch's id, or None if the chat moved on while the model was thinking."""
    with workspace.store.transaction() as db:
        chat = db.get_one(Chat, chat_id)
        seen, situation = _stamp(chat), workspace.situation(chat)
    agent = agent_for(workspace, chat_id)
    try:
        outcome = standing_back.outcome(situation) or await decide(situation, agent)
    except Exception as error:
        log.exception("could not decide", step="decide", chat=chat_id)
        outcome = Failed((phrase("decision.crashed", error=type(error).__name__),))
    with workspace.store.transaction() as db:
        chat = db.get_one(Chat, chat_id)
        if _stamp(chat) != seen or not chat.owed:
            return None
        return _store_outcome(db, workspace, chat, situation, outcome).id


def _stamp(chat: Chat) -> object:
    return chat.revision, chat.waiting, chat.taken_over, chat.handed_back_through


def _store_outcome(
    db: Session, workspace: Workspace, chat: Chat, situation: Situation, outcome: Outcome | Deferred
) -> Batch:
    now, mode = workspace.clock.now(), workspace.settings.mode
    if earlier := chat.live_batch:
        batches.cancel(earlier, phrase("batch.tried_again"))
    state = _STATE_BY_OUTCOME.get(type(outcome)) or _STATE_BY_MODE.get(mode, BatchState.QUEUED)
    batch = batches.add(db, chat, state, outcome.reasons, now)
    batch.answers_after, batch.last_seen = situation.span
    if isinstance(outcome, Failed):
        batches.back_off(chat, now)
        return batch
    chat.owed, chat.failures, chat.retry_at = False, 0, None
    if not isinstance(outcome, Held):
        chat.stop_waiting()
    if not chat.waiting:
        chat.known_facts = situation.settings.profile.facts
        if isinstance(outcome, Held):
            chat.wait_for_owner(outcome.reasons, outcome.question)
    if is_rejection(outcome):
        chat.settled_through = batch.last_seen
    if isinstance(outcome, Cleared) and state is BatchState.QUEUED:
        batches.enqueue(batch, outcome, limits.send_after(situation), now)
    elif isinstance(outcome, Cleared | Held) and outcome.draft:
        batches.set_parts(batch, outcome.draft)
    return batch
