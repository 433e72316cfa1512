"""Has a chat decided again when what its decision rested on has changed, though nobody wrote."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager

from autoreply import answers, standing_back
from autoreply.phrases import phrase
from autoreply.settings import ProfileSettings, Settings
from autoreply.store import batches
from autoreply.store.tables import Batch, BatchState, Chat


def after_standing_back(db: Session, settings: Settings, now: datetime) -> None:
    for batch in db.scalars(select(Batch).filter_by(state=BatchState.DEFERRED)).all():
        if standing_back.until(batch.chat, settings, now) is None:
            batches.cancel(batch, phrase("batch.stood_back"))


def after_new_facts(db: Session, profile: ProfileSettings) -> int:
    """Returns how many chats will be decided again."""
    live = select(Batch).where(Batch.state.in_([BatchState.HELD, BatchState.QUEUED]))
    outdated = live.join(Chat).where(Chat.known_facts != profile.facts).options(contains_eager(Batch.chat))
    affected = [batch for batch in db.scalars(outdated).all() if _affected(batch, profile)]
    for batch in affected:
        batches.release(batch, phrase("batch.facts_changed"))
    return len(affected)


def _affected(batch: Batch, profile: ProfileSettings) -> bool:
    known, question = batch.chat.known_facts.items(), batch.chat.question
    if batch.approved or batch.started:
        return False
    if batch.state is BatchState.QUEUED:
        return bool(known - profile.facts.items())  # it may say what is no longer true
    new = [name for name, _ in profile.facts.items() - known]
    return bool(question) and any(answers.bears_on(name, question, profile) for name in new)
