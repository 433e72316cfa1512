"""`run --once` and `greet` without a daemon: work through what there is to do, then stop."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import Any

from autoreply import notices
from autoreply.browser import Browser
from autoreply.daemon import health
from autoreply.daemon.greeter import Greeter
from autoreply.daemon.start import in_charge
from autoreply.daemon.worker import Watcher, Worker
from autoreply.gate.rehearsal import rehearse
from autoreply.phrases import BadInput
from autoreply.workspace import Workspace


async def run_once(
    workspace: Workspace, watcher: Watcher | None = None, start_rounds: Callable[[], object] | None = None
) -> None:
    """Answers all that is unread, owed or queued. Given `start_rounds`, it greets instead."""
    watcher = watcher or Watcher()
    settings, store = workspace.settings, workspace.store
    with in_charge(workspace):
        if start_rounds:
            start_rounds()
        async with Browser(settings.browser, store.data_dir) as browser:
            names = settings.platforms.enabled
            workers = [Worker(workspace, name, browser, watcher, replies=not start_rounds) for name in names]
            work = (_work_through(workspace, worker, watcher) for worker in workers)
            await asyncio.gather(*work, asyncio.to_thread(rehearse, settings))
        await notices.tick(workspace, last=True)


async def _work_through(workspace: Workspace, worker: Worker, watcher: Watcher) -> None:
    greeter = Greeter(workspace, worker, watcher.changed)
    try:
        if _may_work(workspace, worker):
            await worker.scan()
            while await _take_turn(workspace, worker, greeter, watcher):
                pass
            if not worker.away_since:
                await worker.rest()
    except BadInput:
        raise
    except Exception as error:
        with workspace.store.transaction() as db:
            health.record_failure(db, worker.platform, error, worker.step)
        await asyncio.gather(*worker.thinking.values())  # what was read still gets its draft
    finally:
        watcher.working(worker.platform, 0)
    greeter.give_up()


def _may_work(workspace: Workspace, worker: Worker) -> bool:
    with workspace.store.transaction() as db:
        return worker.may_work(db)


async def _take_turn(workspace: Workspace, worker: Worker, greeter: Greeter, watcher: Watcher) -> bool:
    """False when nothing is left."""
    errands = worker.errands()
    next_step = greeter.due()
    thinking = [task for task in (*worker.thinking.values(), greeter.thinking) if task and not task.done()]
    times = [*(errand.due for errand in errands[:1]), *filter(None, [next_step])]
    if not times and not thinking:
        return False
    watcher.working(worker.platform, len(errands) + len(worker.thinking))
    now = workspace.clock.now()
    if errands and errands[0].due <= now:
        await worker.visit(errands[0].chat_id)
    elif next_step and next_step <= now:
        await greeter.step()
    else:
        await _pause(workspace, thinking, min(times, default=None))
    return True


async def _pause(workspace: Workspace, thinking: list[asyncio.Task[Any]], until: datetime | None) -> None:
    """Until the time is up or a decision is in."""
    clock = workspace.clock
    timers = [asyncio.create_task(clock.sleep((until - clock.now()).total_seconds()))] if until else []
    await asyncio.wait([*timers, *thinking], return_when=asyncio.FIRST_COMPLETED)
    for timer in timers:
        timer.cancel()
