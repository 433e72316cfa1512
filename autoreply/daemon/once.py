"""`run --once`: work through all that is unread, owed or queued, then stop."""

import asyncio

from autoreply import notices
from autoreply.browser import Browser
from autoreply.daemon import health
from autoreply.daemon.worker import Watcher, Worker
from autoreply.gate.rehearsal import rehearse
from autoreply.phrases import BadInput
from autoreply.store import batches, noticing
from autoreply.workspace import Workspace


async def run_once(workspace: Workspace, watcher: Watcher | None = None) -> None:
    workspace.resume()  # refuse an unreadable file before anything is opened
    watcher = watcher or Watcher()
    settings, store = workspace.settings, workspace.store
    with store.exclusively():
        async with Browser(settings.browser, store.data_dir) as browser:
            workers = [Worker(workspace, name, browser, watcher) for name in settings.platforms.enabled]
            with store.transaction() as db:
                batches.recover(db)
                noticing.retry_now(db)
                workers = [worker for worker in workers if worker.may_work(db)]
            work = (_work_through(workspace, worker, watcher) for worker in workers)
            await asyncio.gather(*work, asyncio.to_thread(rehearse, settings))
        await notices.tick(workspace, last=True)


async def _work_through(workspace: Workspace, worker: Worker, watcher: Watcher) -> None:
    try:
        await worker.scan()
        while (errands := worker.errands()) or worker.thinking:
            watcher.working(worker.platform, len(errands) + len(worker.thinking))
            wait = (errands[0].due - workspace.clock.now()).total_seconds() if errands else None
            if wait is not None and wait <= 0:
                await worker.visit(errands[0].chat_id)
            else:
                await _pause(workspace, worker, wait)
        await worker.rest()
    except BadInput:
        raise
    except Exception as error:
        with workspace.store.transaction() as db:
            health.record_failure(db, worker.platform, error, worker.step)
        await asyncio.gather(*worker.thinking.values())  # what was read still gets its draft
    finally:
        watcher.working(worker.platform, 0)


async def _pause(workspace: Workspace, worker: Worker, seconds: float | None) -> None:
    """Until the time is up or a decision is in."""
    timers = [] if seconds is None else [asyncio.create_task(workspace.clock.sleep(seconds))]
    await asyncio.wait([*timers, *worker.thinking.values()], return_when=asyncio.FIRST_COMPLETED)
    for timer in timers:
        timer.cancel()
