"""Decides on one stored chat, and stores the outcome with everything that led to it."""

import structlog
from sqlalchemy.orm import Session

from autoreply import standing_back
from autoreply.decide import decide, is_rejection
from autoreply.gate import limits
from autoreply.gate.situation import Situation
from autoreply.models import agent_for
from autoreply.outcomes import Cleared, Deferred, Failed, Held, Outcome
from autoreply.phrases import phrase
from autoreply.store import batches
from autoreply.store.tables import Batch, Chat
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)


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
    now = workspace.clock.now()
    if earlier := chat.live_batch:
        batches.cancel(earlier, phrase("batch.tried_again"))
    batch = batches.add(db, chat, batches.first_state(outcome, workspace.settings.mode), outcome.reasons, now)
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
    batches.fill(batch, outcome, limits.send_after(situation) if isinstance(outcome, Cleared) else now, now)
    return batch
