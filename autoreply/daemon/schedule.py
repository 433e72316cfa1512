"""The daemon's timetable. Its jobs only prompt: what is due, and when, is in the store."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import structlog
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from autoreply import notices
from autoreply.agent.provider import load_litellm
from autoreply.daemon.presence import Presence
from autoreply.daemon.shift import Shift
from autoreply.gate.limits import in_active_hours
from autoreply.gate.rehearsal import rehearse
from autoreply.greet import rounds
from autoreply.store import noticing
from autoreply.store.database import STORE_ERRORS
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

SETTINGS_SECONDS = 1
NOTICES_SECONDS = 5
HOUSEKEEPING_SECONDS = 20
NEED_RESTART = ("data_dir", "browser", "console")


class Schedule:
    def __init__(self, workspace: Workspace, shifts: Sequence[Shift], presence: Presence) -> None:
        self._workspace = workspace
        self._shifts = shifts
        self._presence = presence
        self._at_start = self._settings = workspace.settings
        self._was_active = True
        self._told_version: int | None = None
        self._delivery: asyncio.Task[None] | None = None
        self._outage = notices.Outage(workspace)
        # By default a job that falls due while the computer sleeps is dropped.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})

    @contextmanager
    def running(self) -> Iterator[None]:
        add = self._scheduler.add_job
        add(
            self._ask_for_full_checks, "interval", seconds=self._settings.pacing.poll_seconds, id="full check"
        )
        add(self._follow_settings, "interval", seconds=SETTINGS_SECONDS)
        add(self._follow_active_hours, "interval", seconds=HOUSEKEEPING_SECONDS)
        add(self._tell_of_changes, "interval", seconds=NOTICES_SECONDS)
        add(self._keep_house, "interval", seconds=HOUSEKEEPING_SECONDS)
        add(self._start_rounds, "interval", seconds=HOUSEKEEPING_SECONDS, next_run_time=datetime.now(UTC))
        add(rehearse, args=[self._settings])
        if self._settings.models:
            add(load_litellm)  # on a thread; it takes seconds, which the first recruiter should not wait
        self._scheduler.start()
        try:
            yield
        finally:
            self._scheduler.shutdown(wait=False)
            if self._delivery:
                self._delivery.cancel()

    async def _ask_for_full_checks(self) -> None:
        for shift in self._shifts:
            shift.ask_for_full_check()

    async def _follow_active_hours(self) -> None:
        active = in_active_hours(self._workspace.settings, self._workspace.clock.now())
        if active and not self._was_active:
            await self._ask_for_full_checks()
        self._was_active = active

    async def _start_rounds(self) -> None:
        with suppress(*STORE_ERRORS):  # then a later tick does
            rounds.start_those_due(self._workspace)

    async def _keep_house(self) -> None:
        for shift in self._shifts:
            shift.look_at_the_time()
        self._presence.publish()
        self._told_version = None  # some notices fall due by the time alone

    async def _tell_of_changes(self) -> None:
        if self._delivery is None or self._delivery.done():  # a slow service must not hold up this job
            self._delivery = asyncio.create_task(self._deliver())

    async def _deliver(self) -> None:
        await self._outage.tick(trouble := self._presence.card.store_trouble)
        with suppress(*STORE_ERRORS):  # the shifts meet it too, and report it
            if not trouble and (version := self._workspace.store.version()) != self._told_version:
                self._told_version = version
                await notices.tick(self._workspace)

    async def _follow_settings(self) -> None:
        old, new = self._settings, self._workspace.settings
        if new == old:
            return
        log.info("settings changed")
        self._settings = new
        if new.pacing.poll_seconds != old.pacing.poll_seconds:
            self._scheduler.reschedule_job("full check", trigger="interval", seconds=new.pacing.poll_seconds)
        self._presence.report_needs_restart(
            tuple(key for key in NEED_RESTART if getattr(new, key) != getattr(self._at_start, key))
        )
        for shift in self._shifts:
            shift.settings_changed()
            shift.look_at_the_time()
        if new.models != old.models:
            with suppress(*STORE_ERRORS), self._workspace.store.transaction() as db:  # or they come later
                noticing.retry_now(db)
