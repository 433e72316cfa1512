"""How many chats reached each stage, day by day. docs/console.md defines the stages.

They are counted from the messages that a site has shown, so a draft can never count as sent.
"""

from collections import Counter
from datetime import date, datetime, timedelta

from sqlalchemy import CompoundSelect, Select, Text, func, select, type_coerce, union_all
from sqlalchemy.orm import Session, aliased

from autoreply.clock import CHINA, start_of_day
from autoreply.contract import Kind, Sender
from autoreply.store.tables import Batch, StoredMessage

DAYS = 30

_MESSAGES = select(StoredMessage.chat_id, StoredMessage.at)


def by_day(db: Session, now: datetime) -> dict[str, dict[date, int]]:
    """A chat counts once in each stage, on the day that it first got there."""
    start = start_of_day(now) - timedelta(days=DAYS - 1)
    days = [start.date() + timedelta(days=offset) for offset in range(DAYS)]
    stages: dict[str, Select[int, datetime] | CompoundSelect[int, datetime]] = {
        "contacted": _MESSAGES.where(StoredMessage.sender != Sender.PLATFORM),
        "replied": _replies(),
        "resume": _MESSAGES.where(StoredMessage.kind == Kind.RESUME),
        "interview": invitations(),
    }
    recent = select(StoredMessage.chat_id).where(StoredMessage.at >= start)
    series = {}
    for name, stage in stages.items():
        events = stage.subquery()
        first = func.min(events.c.at)
        firsts = select(first).where(events.c.chat_id.in_(recent)).group_by(events.c.chat_id)
        counts = Counter(at.astimezone(CHINA).date() for at in db.scalars(firsts.having(first >= start)))
        series[name] = {day: counts[day] for day in days}
    return series


def invitations() -> CompoundSelect[int, datetime]:
    """Interview cards, and the words that the screen took for an invitation."""
    screened = type_coerce(Batch.verdict, Text).contains('"code": "screen.interview"')
    last_seen = (Batch.chat_id == StoredMessage.chat_id) & (Batch.last_seen == StoredMessage.id)
    return union_all(
        _MESSAGES.where(StoredMessage.kind == Kind.INTERVIEW),
        _MESSAGES.join(Batch, last_seen).where(screened),
    )


def _replies() -> Select[int, datetime]:
    earlier = aliased(StoredMessage)
    asked = select(earlier.id).where(
        earlier.chat_id == StoredMessage.chat_id,
        earlier.position < StoredMessage.position,
        earlier.sender == Sender.RECRUITER,
    )
    return _MESSAGES.where(StoredMessage.sender.in_([Sender.OWNER, Sender.AUTOREPLY]), asked.exists())
