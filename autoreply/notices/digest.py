"""The daily digest. It comes on a quiet day too, so that its absence means something."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from autoreply.clock import start_of_day
from autoreply.daemon import health
from autoreply.notices.message import Topic
from autoreply.phrases import Phrase, phrase
from autoreply.registry import adapter_class
from autoreply.settings import Settings
from autoreply.store import queries
from autoreply.store.tables import IN_INBOX, Alarm, Batch, BatchState, Chat, Notice, Purpose

SUBJECT = "digest"


def collect(db: Session, settings: Settings, now: datetime) -> None:
    """One that was slept through comes on waking, and covers all the time since the last."""
    last = db.get(Alarm, SUBJECT)
    if last is None or last.told_at is None:
        db.merge(Alarm(subject=SUBJECT, told="", told_at=now))
        return
    due = start_of_day(now) + timedelta(hours=settings.notify.digest_hour)
    if due > now:
        due -= timedelta(days=1)
    if not settings.notify.digest or last.told_at >= due:
        return
    names = settings.platforms.enabled
    platforms = [_platform(db, name, last.told_at) for name in names]
    if greeted := sum(queries.sent_since(db, name, last.told_at, greetings=True) for name in names):
        platforms.append(phrase("greet.digest", count=greeted))
    text = phrase("notice.digest_text", mode=settings.mode, platforms=platforms)
    db.add(Notice(topic=Topic.DIGEST, text=(text,), created_at=now))
    last.told_at = now


def _platform(db: Session, name: str, since: datetime) -> Phrase:
    count = select(func.count()).select_from(Batch).join(Chat).where(Chat.platform == name)
    return phrase(
        "notice.digest_platform",
        platform=adapter_class(name).title,
        state=health.state(queries.platform_row(db, name)),
        sent=queries.sent_since(db, name, since),
        skipped=db.scalar(
            count.where(
                Batch.state == BatchState.SKIPPED, Batch.created_at >= since, Batch.purpose == Purpose.REPLY
            )
        ),
        waiting=db.scalar(count.where(Batch.state.in_(IN_INBOX))),
    )
