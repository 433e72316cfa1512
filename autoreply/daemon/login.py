"""`login`: open a site and wait while the owner signs in."""

from autoreply.contract import Challenge, ChatAdapter, NeedsLogin
from autoreply.daemon import health
from autoreply.daemon.worker import Worker
from autoreply.phrases import Problem
from autoreply.workspace import Workspace

LOOK_EVERY_SECONDS = 0.5
STEADY_SECONDS = 5  # the sites blank or redirect a page up to four seconds after it has loaded


def open_to_login(workspace: Workspace, platforms: list[str]) -> list[str]:
    """A platform that has refused us is left alone."""
    with workspace.store.transaction() as db:
        return [name for name in platforms if not health.has_refused(db, name)]


async def log_in(workspace: Workspace, worker: Worker, seconds: float) -> None:
    """The result is the platform's health."""
    if not open_to_login(workspace, [worker.platform]):
        return
    clock = workspace.clock
    try:
        await worker.connect()
        await worker.adapter.show_login()
        started = signed_out_at = clock.now()
        while (clock.now() - signed_out_at).total_seconds() < STEADY_SECONDS:
            await clock.sleep(LOOK_EVERY_SECONDS)
            if obstacle := await _obstacle(worker.adapter, seconds):
                signed_out_at = clock.now()
                if (signed_out_at - started).total_seconds() > seconds:
                    raise obstacle
    except Problem:
        raise
    except Exception as error:
        with workspace.store.transaction() as db:
            health.record_failure(db, worker.platform, error, "login")
    else:
        with workspace.store.transaction() as db:
            health.record_success(db, worker.platform)


async def _obstacle(adapter: ChatAdapter, seconds: float) -> NeedsLogin | Challenge | None:
    try:
        return None if await adapter.signed_in() else NeedsLogin(f"not signed in after {seconds:g} s")
    except Challenge as challenge:  # the owner is here, and may yet solve it
        return challenge
