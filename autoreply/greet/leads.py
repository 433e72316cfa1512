"""The jobs that searches have found, and where each stands."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import ColumnElement, Select, case, func, select
from sqlalchemy.orm import Session, contains_eager

from autoreply.contract import Posting
from autoreply.greet import filters
from autoreply.phrases import Language, Phrase, phrase, say_all
from autoreply.settings import Settings
from autoreply.store.batches import MODE_CHANGED
from autoreply.store.tables import IN_INBOX, Batch, BatchState, Chat, Lead, Round


class Standing(StrEnum):
    SENT = auto()
    QUEUED = auto()
    AWAITING_APPROVAL = auto()
    DRY_RUN = auto()
    HELD = auto()
    SKIPPED = auto()  # by the model or the owner
    FILTERED = auto()
    UNDECIDED = auto()


STANDING = case(
    *((Batch.state == each, each.value) for each in Standing if each.name in BatchState.__members__),
    (Batch.state == BatchState.DISMISSED, Standing.SKIPPED.value),
    (Lead.filtered != (), Standing.FILTERED.value),
    (Batch.result == (MODE_CHANGED,), Standing.DRY_RUN.value),  # a daemon in another mode has withdrawn it
    else_=Standing.UNDECIDED.value,
)


def record(
    db: Session, round_: Round, account: str, postings: Iterable[Posting], now: datetime
) -> list[Lead]:
    """Returns those that this round has not met before and that no earlier one has decided."""
    undecided = []
    for posting in postings:
        key = {"platform": round_.platform, "account": account, "remote_id": posting.job.id}
        if (lead := db.scalar(select(Lead).filter_by(**key))) is None:
            db.add(lead := Lead(**key, posting=posting, found_at=now, round_id=round_.id))
        elif lead.round_id == round_.id:
            continue
        lead.round_id = round_.id
        if lead.batch is None or lead.batch.state is BatchState.CANCELLED:
            job = replace(posting.job, description=lead.posting.job.description)
            activity = posting.activity or lead.posting.activity
            lead.posting, lead.batch = replace(posting, job=job, activity=activity), None
            undecided.append(lead)
    db.flush()
    return undecided


def passes(db: Session, lead: Lead, settings: Settings) -> bool:
    """Stores the reasons if it does not."""
    lead.filtered = _earlier_contact(db, lead) or filters.reasons(lead.posting, settings, viewed=lead.viewed)
    return not lead.filtered


def chat_of(db: Session, lead: Lead) -> Chat | None:
    key = {"platform": lead.platform, "account": lead.account, "remote_id": lead.posting.recruiter_id}
    return db.scalar(select(Chat).filter_by(**key))


def _earlier_contact(db: Session, lead: Lead) -> tuple[Phrase, ...]:
    if (chat := chat_of(db, lead)) is None:
        return ()
    if not chat.prospect or chat.contact:
        return (phrase("obstacle.in_contact"),)
    return (phrase("greet.recruiter_pending", id=batch.id),) if (batch := chat.live_batch) else ()


def counts(db: Session, *where: ColumnElement[bool]) -> dict[str, int]:
    """Each standing, and `found` for their sum."""
    query = select(STANDING, func.count()).select_from(Lead).outerjoin(Batch).where(*where).group_by(STANDING)
    found: dict[str, int] = dict(db.execute(query).all())
    return {"found": sum(found.values())} | {each.value: found.get(each, 0) for each in Standing}


def listing(*where: ColumnElement[bool]) -> Select[Lead, str]:
    """Each with its standing, for `row`."""
    return select(Lead, STANDING).outerjoin(Batch).where(*where).options(contains_eager(Lead.batch))


def row(lead: Lead, standing: str, language: Language) -> dict[str, Any]:
    posting, batch = lead.posting, lead.batch
    results = [each for each in batch.result if each != MODE_CHANGED] if batch else []
    return {
        "platform": lead.platform,
        "job": vars(posting.job),
        "link": posting.link,
        "recruiter": posting.recruiter,
        "conversation_id": posting.recruiter_id,
        "standing": standing,
        "item": batch.id if batch and batch.state in IN_INBOX else None,
        "text": batch.draft.text if batch else "",
        "reason": say_all((*results, *batch.verdict) if batch else lead.filtered, language),
    }
