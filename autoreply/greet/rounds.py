"""Asking for a round of greeting, ending it, and what came of it. `daemon/greeter.py` carries it out."""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from autoreply import outbox
from autoreply.contract import Health
from autoreply.daemon import health
from autoreply.greet import budgets, filters, leads
from autoreply.greet.leads import Standing
from autoreply.outcomes import PartKind
from autoreply.phrases import BadInput, Language, Phrase, phrase, say_all
from autoreply.registry import adapter_class, cities
from autoreply.settings import Settings
from autoreply.store.queries import platform_row
from autoreply.store.tables import Batch, BatchState, Lead, Part, PartState, Round
from autoreply.workspace import Workspace

FAILED = "greet.failed"
STOPPED = phrase("greet.stopped")
MOST_OBSTRUCTED = 3  # contacts in one round that could not be clicked


def hindrance(settings: Settings, platform: str) -> Phrase | None:
    """What in the settings leaves a platform nothing to do."""
    if cities(platform) is None:
        return phrase("greet.unsupported", site=adapter_class(platform).title)
    if not settings.greet.keywords:
        return phrase("greet.no_keywords")
    if not settings.greet.text and not (settings.models and settings.profile.resume):
        return phrase("greet.no_author")
    return None if searches(settings, platform) else unknown_cities(settings, platform)[0]


def searches(settings: Settings, platform: str) -> list[tuple[str, str | None]]:
    """A city without a code is left to the keywords that name it, and to the filter."""
    known, wanted = cities(platform) or set(), filters.searches(settings.greet)
    possible = [(word, city) for word, city in wanted if city is None or city in known or city in word]
    return list(dict.fromkeys((word, city if city in known else None) for word, city in possible))


def unknown_cities(settings: Settings, platform: str) -> list[Phrase]:
    known, site = sorted(cities(platform) or ()), adapter_class(platform).title
    pairs = filters.searches(settings.greet)
    named = {city for word, city in pairs if city and city in word}
    wanted = dict.fromkeys(city for _, city in pairs if city and city not in known and city not in named)
    return [
        phrase("greet.unknown_city", site=site, city=city, known="、".join(close or known))
        for city in wanted
        for close in [difflib.get_close_matches(city, known)]
    ]


def start(workspace: Workspace, platforms: Sequence[str], *, dry_run: bool = False) -> list[int]:
    """For the owner. A round that is under way gives place to the new one."""
    hindrances = [hindrance(workspace.settings, name) for name in platforms]
    if all(hindrances):
        why = next(filter(None, hindrances), phrase("daemon.no_platform"))
        raise BadInput(why.code, **why.values)
    now = workspace.clock.now()
    with workspace.store.transaction() as db:
        stop(db, now, [each.id for name in platforms if (each := running(db, name))])
        rounds = [
            Round(platform=name, scheduled=False, dry_run=dry_run, started_at=now) for name in platforms
        ]
        db.add_all(rounds)
    return [each.id for each in rounds]


def start_those_due(workspace: Workspace) -> None:
    """For the daemon's schedule."""
    settings, now = workspace.settings, workspace.clock.now()
    if not settings.greet.enabled:
        return
    with workspace.store.transaction() as db:
        for name in settings.platforms.enabled:
            earlier = last(db, name)
            if earlier and (not earlier.ended_at or now < _next_due(earlier, settings)):
                continue
            round_ = Round(id=None, platform=name, scheduled=True, dry_run=False, started_at=now)
            if health.state(platform_row(db, name)) is Health.OK and not budgets.spent(db, workspace, round_):
                db.add(round_)


def _next_due(earlier: Round, settings: Settings) -> datetime:
    return earlier.started_at + timedelta(hours=settings.greet.every_hours)


def last(db: Session, platform: str) -> Round | None:
    return db.scalar(select(Round).filter_by(platform=platform).order_by(Round.id.desc()).limit(1))


def running(db: Session, platform: str) -> Round | None:
    return newest if (newest := last(db, platform)) and not newest.ended_at else None


def stop(db: Session, now: datetime, ids: Iterable[int] | None = None) -> None:
    """Without `ids`, all: for a new holder of the lock, since whoever asked its predecessor has given up."""
    unfinished = update(Round).filter_by(ended_at=None).values(ended_at=now, ending=(STOPPED,))
    db.execute(unfinished if ids is None else unfinished.where(Round.id.in_(ids)))


def end(db: Session, round_id: int, now: datetime, *why: Phrase) -> None:
    round_ = db.get_one(Round, round_id)
    if round_.ended_at:
        return
    counts = leads.counts(db, Lead.round_id == round_id)
    if counts["found"] and counts["found"] == counts[Standing.FILTERED]:
        why += (phrase("greet.nothing_matched", count=counts["found"]),)
    round_.ended_at, round_.ending = now, why


def turned_away(db: Session, round_: Round) -> Phrase | None:
    """A site that has refused one greeting, or has let several not be clicked, is not offered the next."""
    contacts = select(Batch).join(Lead).filter_by(round_id=round_.id).join(Batch.parts)
    contacts = contacts.where(Part.kind == PartKind.CONTACT, Part.state != PartState.SENT)
    clicked = contacts.where(Part.clicked_at >= round_.started_at, Part.state != PartState.QUEUED)
    tried = contacts.where(Batch.created_at >= round_.started_at, Part.attempts > 0)
    batch = db.scalar(clicked) or db.scalar(tried.offset(MOST_OBSTRUCTED - 1))
    return phrase(FAILED, why=batch.result) if batch else None


def report(db: Session, workspace: Workspace, round_id: int, language: Language) -> dict[str, Any]:
    round_ = db.get_one(Round, round_id)
    found = db.execute(leads.listing(Lead.round_id == round_id).order_by(Lead.id)).all()
    jobs = [_as_met(lead, standing, round_, language) for lead, standing in found]
    standings = Counter(job["standing"] for job in jobs)
    queued = (lead.batch for lead, _ in found if lead.batch and lead.batch.state is BatchState.QUEUED)
    waits = {why.code: why for batch in queued if (why := outbox.why_wait(db, workspace, batch))}
    notes = [*round_.ending, *(why for why in waits.values() if why not in round_.ending)]
    return {
        "ended": round_.ended_at is not None,
        "failed": any(each.code == FAILED for each in round_.ending),
        "detail": say_all(notes, language),
        "counts": {"found": len(jobs)} | {each.value: standings[each] for each in Standing},
        "jobs": jobs,
    }


def _as_met(lead: Lead, standing: str, round_: Round, language: Language) -> dict[str, Any]:
    """What an earlier round sent or skipped is not this one's work."""
    job = leads.row(lead, standing, language)
    if (
        standing in (Standing.SENT, Standing.SKIPPED)
        and lead.batch
        and _before(lead.batch, round_.started_at)
    ):
        why = phrase(f"greet.{standing}_before", why=job["reason"]).say(language)
        return job | {"standing": Standing.FILTERED.value, "text": "", "reason": why}
    return job


def _before(batch: Batch, moment: datetime) -> bool:
    return all(
        each < moment for each in (batch.created_at, *(part.clicked_at for part in batch.parts)) if each
    )
