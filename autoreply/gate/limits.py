"""How much may be sent, and when."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta

from autoreply.clock import start_of_day
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase
from autoreply.settings import Mode, Settings


def per_conversation(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    limit = situation.settings.reply.max_per_conversation
    if situation.recent_batches >= limit:
        yield phrase("gate.conversation_limit", limit=limit)


def send_after(situation: Situation) -> datetime:
    written = min(situation.unanswered[-1].at, situation.now)  # the site's clock may be ahead of ours
    return written + timedelta(seconds=random.uniform(*situation.settings.pacing.reply_delay_seconds))


def in_active_hours(settings: Settings, now: datetime) -> bool:
    time = now - start_of_day(now)
    return any(
        start <= time < end if start < end else not end <= time < start
        for start, end in settings.pacing.active_hours
    )


def why_wait(settings: Settings, now: datetime, sent_today: int, *, approved: bool) -> Phrase | None:
    """What keeps a queued batch from going now, apart from its own delay."""
    if settings.mode is Mode.DRY_RUN:
        return phrase("wait.dry_run")
    if approved:
        return None
    if settings.mode is Mode.APPROVE:
        return phrase("wait.approval")
    if not in_active_hours(settings, now):
        return phrase("wait.hours")
    if sent_today >= settings.reply.max_per_day:
        return phrase("wait.daily_cap", limit=settings.reply.max_per_day)
    return None
