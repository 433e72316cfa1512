"""Plain `run`: the daemon."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import structlog

from autoreply.browser import Browser
from autoreply.console.server import serving
from autoreply.daemon.presence import Presence
from autoreply.daemon.schedule import Schedule
from autoreply.daemon.shift import Shift
from autoreply.daemon.start import in_charge
from autoreply.daemon.worker import Watcher, Worker
from autoreply.registry import platform_names
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

FINISH_SECONDS = 20  # for a send that is under way; after that it is left unsure
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGBREAK")]


async def run_forever(
    workspace: Workspace, watcher: Watcher | None = None, stop: asyncio.Event | None = None
) -> None:
    """Returns once `stop` is set. Without one, Ctrl-C and SIGTERM stop it."""
    if stop is None:
        with _stopped_by_signals() as signalled:
            return await run_forever(workspace, watcher, signalled)
    watcher, store, presence = watcher or Watcher(), workspace.store, Presence(workspace)
    with in_charge(workspace):
        async with Browser(workspace.settings.browser, store.data_dir) as browser:
            # One for every platform, since the owner may enable it later.
            workers = [Worker(workspace, name, browser, watcher) for name in platform_names()]
            shifts = [Shift(workspace, worker, watcher, presence) for worker in workers]
            with _console(workspace), presence.announced(), Schedule(workspace, shifts, presence).running():
                log.info("daemon started", mode=workspace.settings.mode)
                watcher.started()
                await asyncio.gather(*(_work_until(stop, shift) for shift in shifts))
    log.info("daemon stopped")
    return None


async def _work_until(stop: asyncio.Event, shift: Shift) -> None:
    work, stopped = asyncio.create_task(shift.run(stop)), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([work, stopped], return_when=asyncio.FIRST_COMPLETED)
        if shift.worker.step == "send":
            await asyncio.wait([work], timeout=FINISH_SECONDS)
    finally:
        stop.set()  # if this one has failed, the others end too
        work.cancel()
        await asyncio.wait([work, stopped])
    if not work.cancelled():
        work.result()


@contextmanager
def _console(workspace: Workspace) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(serving(workspace, "daemon"))
        except Exception:  # the replies go on without it
            log.exception("the console could not start", step="console")
        yield


@contextmanager
def _stopped_by_signals() -> Iterator[asyncio.Event]:
    """Through `signal.signal`, because the loop's own handlers do not exist on Windows."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def ask_to_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
        loop.call_soon_threadsafe(stop.set)

    earlier = {each: signal.signal(each, ask_to_stop) for each in STOP_SIGNALS}
    try:
        yield stop
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
