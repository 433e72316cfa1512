"""Decides on one greeting or follow-up, and stores the outcome with everything that led to it."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from autoreply.clock import start_of_day
from autoreply.greet import leads
from autoreply.greet.decide import decide_follow_up, decide_greeting
from autoreply.models import agent_for
from autoreply.outcomes import Cleared, Failed, Held, Outcome
from autoreply.settings import Mode
from autoreply.store import batches
from autoreply.store.tables import Batch, BatchState, Chat, Lead, ModelCall, Purpose, Round
from autoreply.workspace import Workspace

FOLLOW_UP_WITHIN = timedelta(days=7)  # of the day on which it became due; after that the chat is left alone


async def greet(workspace: Workspace, round_: Round, lead_id: int) -> tuple[int, Outcome]:
    """Returns the chat's id too. After `Failed` the job is left for another round."""
    with workspace.store.transaction() as db:
        chat = _prospect(db, workspace, db.get_one(Lead, lead_id))
        situation = workspace.situation(chat)
    outcome = await decide_greeting(situation, agent_for(workspace, chat.id))
    with workspace.store.transaction() as db:
        lead = db.get_one(Lead, lead_id)
        # Meanwhile the owner may have stopped the round, or either side may have written.
        wanted = _goes_on(db, round_) and leads.passes(db, lead, workspace.settings)
        if wanted and not isinstance(outcome, Failed):
            lead.batch = _store(db, workspace, round_, db.get_one(Chat, chat.id), Purpose.GREETING, outcome)
    return chat.id, outcome


def asked_in_vain(db: Session, lead: Lead) -> bool:
    """Whether a model has been called for this recruiter, and no decision came of it."""
    chat = leads.chat_of(db, lead)
    return bool(chat and db.scalar(select(ModelCall.id).filter_by(chat_id=chat.id, batch_id=None).limit(1)))


def due_for_follow_up(db: Session, workspace: Workspace, platform: str, account: str) -> list[int]:
    """The leads whose chats are worth opening, once a day, to see whether the greeting was read."""
    if (days := workspace.settings.greet.follow_up_days) is None:
        return []
    now = workspace.clock.now()
    latest = now - timedelta(days=days)
    greeted = (
        select(Lead)
        .filter_by(platform=platform, account=account)
        .join(Batch)
        .filter_by(state=BatchState.SENT)
    )
    recent = greeted.where(Batch.send_after.between(latest - FOLLOW_UP_WITHIN, latest))
    return [
        lead.id
        for lead in db.scalars(recent).all()
        if not (lead.follow_up_checked_at and lead.follow_up_checked_at >= start_of_day(now))
        and _follow_up(workspace, lead)
    ]


def follow_up(db: Session, workspace: Workspace, round_: Round, lead: Lead) -> None:
    """For a chat that has just been read, and whose recruiter has read the greeting."""
    if lead.batch and _goes_on(db, round_) and (outcome := _follow_up(workspace, lead)):
        batch = _store(db, workspace, round_, chat := lead.batch.chat, Purpose.FOLLOW_UP, outcome)
        batch.answers_after, batch.last_seen = workspace.situation(chat).span
        chat.owed, chat.known_facts = False, workspace.settings.profile.facts


def _goes_on(db: Session, round_: Round) -> bool:
    return db.get_one(Round, round_.id).ended_at is None


def _follow_up(workspace: Workspace, lead: Lead) -> Cleared | Held | None:
    assert lead.batch
    chat, days = lead.batch.chat, workspace.settings.greet.follow_up_days
    earlier = (each for each in chat.batches if each.purpose is Purpose.FOLLOW_UP)
    if chat.live_batch or any(each.started or each.state is not BatchState.CANCELLED for each in earlier):
        return None
    last_click = max(part.clicked_at for part in lead.batch.parts if part.clicked_at)
    if days is None or workspace.clock.now() - last_click < timedelta(days=days):
        return None
    return decide_follow_up(workspace.situation(chat))


def _prospect(db: Session, workspace: Workspace, lead: Lead) -> Chat:
    posting = lead.posting
    if (chat := leads.chat_of(db, lead)) is None:
        key = {"platform": lead.platform, "account": lead.account, "remote_id": posting.recruiter_id}
        db.add(chat := Chat(**key, prospect=True, watermark="", last_at=workspace.clock.now()))
    if chat.prospect:
        chat.recruiter, chat.company, chat.job = posting.recruiter, posting.job.company, posting.job
        chat.known_facts = workspace.settings.profile.facts
        chat.stop_waiting()
    db.flush()
    return chat


def _store(
    db: Session, workspace: Workspace, round_: Round, chat: Chat, purpose: Purpose, outcome: Outcome
) -> Batch:
    now, mode = workspace.clock.now(), Mode.DRY_RUN if round_.dry_run else workspace.settings.mode
    batch = batches.add(db, chat, batches.first_state(outcome, mode), outcome.reasons, now)
    batch.purpose = purpose
    batches.fill(batch, outcome, now, now)
    return batch
