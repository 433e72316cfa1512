"""Keeps one platform's worker at work for as long as the daemon runs, whatever goes wrong."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

import structlog

from autoreply.contract import Health
from autoreply.daemon import health, page_budget, requests
from autoreply.daemon.greeter import Greeter
from autoreply.daemon.lookout import Lookout
from autoreply.daemon.presence import Presence
from autoreply.daemon.recovery import Recovery
from autoreply.daemon.worker import Errand, Watcher, Worker
from autoreply.gate.limits import in_active_hours
from autoreply.phrases import BadInput
from autoreply.store.database import STORE_ERRORS
from autoreply.store.queries import platform_row
from autoreply.store.tables import Request
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

BEAT_SECONDS = 0.2
STORE_RETRY_SECONDS = 2
AWAY = timedelta(seconds=30)  # among the jobs, before going back to look for messages
ASLEEP = timedelta(minutes=1)  # after such a gap the page has lost its connection, and may not know


@dataclass(frozen=True)
class Agenda:
    """What the store held for a platform. It is read again only when something has changed."""

    version: int
    request: Request | None
    may_work: bool
    errands: list[Errand]
    next_step: datetime | None = None  # of a round of greeting


class Shift:
    def __init__(self, workspace: Workspace, worker: Worker, watcher: Watcher, presence: Presence) -> None:
        self.worker = worker
        self._workspace = workspace
        self._watcher = watcher
        self._presence = presence
        self._recovery = Recovery(workspace, worker)
        self._lookout = Lookout()
        self._greeter = Greeter(workspace, worker, watcher.changed)
        self._agenda: Agenda | None = None
        self._state: Health | None = None
        self._last_awake = workspace.clock.now()
        self._in_step = False  # the store has what the page shows; nothing is sent until it has
        self._slept = self._full_check_due = self._store_failed = False
        self._rested = True

    def look_at_the_time(self) -> None:
        """Retries, standing back and the active hours end without anything being stored."""
        self._agenda = None
        self._notice_sleep()  # here too, or a long turn would pass for a sleep

    def ask_for_full_check(self) -> None:
        self._full_check_due = True

    def settings_changed(self) -> None:
        self._recovery.start_over()
        self._in_step = False

    async def run(self, stop: asyncio.Event) -> None:
        try:
            while not stop.is_set():
                await asyncio.sleep(await self._guarded_turn())
        finally:
            self._lookout.stop()
            self._greeter.forget()
            for task in self.worker.thinking.values():
                task.cancel()  # the chat stays owed
            await asyncio.gather(*self.worker.thinking.values(), return_exceptions=True)

    async def _guarded_turn(self) -> float:
        """Returns the seconds until the next."""
        try:
            worked = await self._turn()
        except STORE_ERRORS as error:
            if not self._store_failed:
                log.exception("store failed", platform=self.worker.platform, step=self.worker.step)
            self._report_store_error(health.describe(error))
            self._store_failed, self._in_step, self._agenda = True, False, None
            return STORE_RETRY_SECONDS
        except Exception as error:
            if isinstance(error, BadInput) and self.worker.page is None:
                raise  # [browser] is wrong, which takes a restart anyway
            self._recovery.failed(error)
            self._in_step, self._slept, self._agenda = False, False, None
            return BEAT_SECONDS
        if self._store_failed:
            log.info("store recovered", platform=self.worker.platform)
            self._report_store_error("")
            self._store_failed = False
        return 0 if worked else BEAT_SECONDS

    def _report_store_error(self, detail: str) -> None:
        if bool(detail) != bool(self._presence.card.store_error):  # the other shifts meet it too
            self._presence.report_store_error(detail)
            self._watcher.store_changed(self._presence.card.store_trouble)

    async def _turn(self) -> bool:
        """Do the most urgent thing, if there is any."""
        worker = self.worker
        self._notice_sleep()
        agenda = self._current_agenda()
        if agenda.request:
            self._in_step = False
            await requests.carry_out(self._workspace, worker, agenda.request)
        elif not (agenda.may_work and self._recovery.may_try):
            self._in_step = False
            return False
        elif not self._in_step:
            if await self._still_signed_out():
                return False
            await self._get_in_step()
        elif not await self._work(agenda):
            return False
        self._agenda = None
        return True

    async def _work(self, agenda: Agenda) -> bool:
        worker, now = self.worker, self._workspace.clock.now()
        may_step = agenda.next_step is not None and agenda.next_step <= now
        if worker.away_since and not self._may_stay_away(agenda, worker.away_since + AWAY):
            self._lookout.stop()
            await worker.scan()
        elif agenda.errands and agenda.errands[0].due <= now:
            self._rested = False
            self._lookout.stop()
            if worker.wear.is_worn and not worker.away_since and self._may_reload():
                await self._full_check()  # which a long queue would put off for ever
            else:
                await worker.visit(agenda.errands[0].chat_id)
        elif worker.away_since:
            if may_step:
                await self._greeter.step()
            return may_step
        elif not self._rested:
            await worker.rest()
            self._rested = True
        elif await self._stirred() and await worker.has_news():
            await worker.scan()
        elif self._full_check_due and not worker.thinking:
            await self._full_check()
        elif may_step:
            self._rested = False
            await self._greeter.step()
        else:
            return False
        return True

    def _may_stay_away(self, agenda: Agenda, until: datetime) -> bool:
        """While there is more to do soon. Each return to the chat page is a page load."""
        now = self._workspace.clock.now()
        thinking = self._greeter.thinking and not self._greeter.thinking.done()
        soon = [*(errand.due for errand in agenda.errands[:1]), agenda.next_step, now if thinking else None]
        return any(max(at, now) < until for at in soon if at)

    def _notice_sleep(self) -> None:
        now = self._workspace.clock.now()
        if now - self._last_awake > ASLEEP:
            self._slept, self._in_step = True, False
            self._recovery.start_over()
        self._last_awake = now

    def _current_agenda(self) -> Agenda:
        worker, store = self.worker, self._workspace.store
        self._recovery.record()
        thinking = [*worker.thinking.values(), self._greeter.thinking]
        version, decided = store.version(), any(task and task.done() for task in thinking)
        if self._agenda and self._agenda.version == version and not decided:
            return self._agenda
        if worker.platform not in self._workspace.settings.platforms.enabled and worker.page is None:
            with store.transaction() as db:
                self._agenda = Agenda(version, requests.next_for(db, worker.platform), False, [])
            return self._agenda
        with store.transaction() as db:
            self._recovery.follow(db)
            request, may_work = requests.next_for(db, worker.platform), worker.may_work(db)
            state = health.state(platform_row(db, worker.platform))
        if not may_work or self._recovery.state is not Health.OK:
            self._greeter.give_up()
        self._agenda = Agenda(version, request, may_work, worker.errands(), self._greeter.due())
        if state is not self._state:
            self._state = state
            self._watcher.health_changed(worker.platform)
        return self._agenda

    async def _stirred(self) -> bool:
        assert self.worker.page
        return await self._lookout.stirred(self.worker.page)

    async def _still_signed_out(self) -> bool:
        """A login page is only watched, never loaded again: the owner may be typing in it."""
        page = self.worker.page
        if self._recovery.state is not Health.NEEDS_LOGIN or page is None or page.is_closed():
            return False
        return not (await self._stirred() and await self.worker.adapter.signed_in())

    async def _get_in_step(self) -> None:
        worker, recovery = self.worker, self._recovery
        reload, self._slept = self._slept and not recovery.must_load, False
        if recovery.state is Health.RETRYING:
            await worker.replace_tab_if_hung()
        if recovery.must_load:
            await worker.connect()
            await worker.adapter.show_login()
            recovery.must_load = False
        await worker.scan(reload=reload)
        recovery.succeeded()
        self._lookout.stop()
        self._in_step, self._full_check_due = not self._slept, False

    async def _full_check(self) -> None:
        """Loading the page anew finds what a connection that died quietly has not brought."""
        if reload := self._may_reload():
            await self.worker.replace_tab_if_worn()
        await self.worker.scan(reload=reload)
        self._full_check_due = False

    def _may_reload(self) -> bool:
        workspace = self._workspace
        with workspace.store.transaction() as db:
            affordable = page_budget.allows_routine_load(db, workspace, self.worker.platform)
        return affordable and in_active_hours(workspace.settings, workspace.clock.now())
