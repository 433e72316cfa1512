"""The daemon's part of `status`: whether one runs, and every reason why nothing may be happening."""

import shutil
from collections.abc import Iterator
from typing import Any

from sqlalchemy.orm import Session

from autoreply.clock import CHINA, start_of_day
from autoreply.console import address
from autoreply.daemon import page_budget, presence
from autoreply.gate import limits
from autoreply.greet import rounds
from autoreply.phrases import Language, Phrase, phrase, say_all
from autoreply.settings import Mode
from autoreply.store import queries
from autoreply.workspace import Workspace

LEAST_FREE_BYTES = 1_000_000


def view(workspace: Workspace, language: Language) -> dict[str, Any]:
    card, problems = presence.find(workspace.store.data_dir), [each.phrase for each in workspace.problems()]
    mode = mode_in_force(workspace, card)
    console = address.find(workspace.store.data_dir)
    return {
        "mode": mode,
        "console_url": console and console.url,
        "daemon": {
            "running": card is not None,
            "pid": card and card.pid,
            "started_at": card and card.started_at.astimezone(CHINA),
        },
        "settings_problem": say_all(problems, language) or None,
        "notes": [note.say(language) for note in _notes(workspace, card, mode, problems)],
    }


def hindrances(db: Session, workspace: Workspace, platform: str) -> Iterator[Phrase]:
    """What holds one platform back, apart from its health."""
    settings = workspace.settings
    if queries.platform_row(db, platform).paused:
        yield phrase("daemon.paused", platform=platform)
    if page_budget.is_spent(db, workspace, platform):
        yield phrase("daemon.page_budget", limit=settings.pacing.max_page_loads_per_day)
    if queries.sent_since(db, platform, start_of_day(workspace.clock.now())) >= settings.reply.max_per_day:
        yield phrase("wait.daily_cap", limit=settings.reply.max_per_day)


def greeting(db: Session, workspace: Workspace, platform: str) -> Iterator[Phrase]:
    """Nothing for an owner who does not greet."""
    settings, now, last = workspace.settings, workspace.clock.now(), rounds.last(db, platform)
    if not settings.greet.enabled and not (last and last.started_at >= start_of_day(now)):
        return
    yield phrase("greet.today", count=queries.sent_since(db, platform, start_of_day(now), greetings=True))
    if last:
        yield phrase("greet.last_round", why=last.ending) if last.ended_at else phrase("greet.round_running")
    if settings.greet.enabled and limits.off_duty(settings, now):
        yield phrase("greet.off_duty")


def mode_in_force(workspace: Workspace, card: presence.Card | None) -> Mode:
    return Mode.DRY_RUN if card and card.dry_run else workspace.settings.mode


def _notes(
    workspace: Workspace, card: presence.Card | None, mode: Mode, problems: list[Phrase]
) -> Iterator[Phrase]:
    if card is None:
        yield phrase("daemon.not_running")
    else:
        yield phrase(
            "daemon.running", pid=card.pid, since=f"{card.started_at.astimezone(CHINA):%Y-%m-%d %H:%M}"
        )
        if card.needs_restart:
            yield phrase("daemon.needs_restart", keys=", ".join(card.needs_restart))
        if card.store_trouble:
            yield card.store_trouble
    for problem in problems:
        yield phrase("daemon.last_good", why=problem)
    if shutil.disk_usage(workspace.store.data_dir).free < LEAST_FREE_BYTES:
        yield phrase("daemon.disk_full")
    if not workspace.settings.platforms.enabled:
        yield phrase("daemon.no_platform")
    if mode is Mode.DRY_RUN:
        yield phrase("daemon.dry_run_flag" if card and card.dry_run else "wait.dry_run")
    elif mode is Mode.APPROVE:
        yield phrase("daemon.approve_mode")
    elif not limits.in_active_hours(workspace.settings, workspace.clock.now()):
        yield phrase("wait.hours")
