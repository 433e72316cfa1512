"""`login`: open each site and wait while the owner signs in."""

import asyncio
from collections.abc import Callable, Sequence

from autoreply.browser import Browser
from autoreply.contract import Challenge, ChatAdapter, NeedsLogin
from autoreply.daemon import health
from autoreply.phrases import Problem
from autoreply.registry import adapter_class
from autoreply.workspace import Workspace

LOOK_EVERY_SECONDS = 0.5
STEADY_SECONDS = 5  # the sites blank or redirect a page up to four seconds after it has loaded


async def log_in(
    workspace: Workspace, platforms: Sequence[str], seconds: float, waiting: Callable[[str], None]
) -> None:
    """The result is each platform's health. A platform that has refused us is left alone."""
    store = workspace.store
    with store.exclusively():
        with store.transaction() as db:
            platforms = [name for name in platforms if not health.has_refused(db, name)]
        async with Browser(workspace.settings.browser, store.data_dir) as browser:
            await asyncio.gather(*(_log_in(workspace, browser, name, seconds, waiting) for name in platforms))


async def _log_in(
    workspace: Workspace, browser: Browser, platform: str, seconds: float, waiting: Callable[[str], None]
) -> None:
    clock = workspace.clock
    try:
        adapter = adapter_class(platform)(await browser.page(platform))
        await adapter.show_login()
        waiting(platform)
        started = signed_out_at = clock.now()
        while (clock.now() - signed_out_at).total_seconds() < STEADY_SECONDS:
            await clock.sleep(LOOK_EVERY_SECONDS)
            if obstacle := await _obstacle(adapter, seconds):
                signed_out_at = clock.now()
                if (signed_out_at - started).total_seconds() > seconds:
                    raise obstacle
    except Problem:
        raise
    except Exception as error:
        with workspace.store.transaction() as db:
            health.record_failure(db, platform, error, "login")
    else:
        with workspace.store.transaction() as db:
            health.record_success(db, platform)


async def _obstacle(adapter: ChatAdapter, seconds: float) -> NeedsLogin | Challenge | None:
    try:
        return None if await adapter.signed_in() else NeedsLogin(f"not signed in after {seconds:g} s")
    except Challenge as challenge:  # the owner is here, and may yet solve it
        return challenge
