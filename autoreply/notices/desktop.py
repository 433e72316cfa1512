"""A toast on the owner's screen."""

import asyncio
import logging
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifier

# The text arrives as arguments, so it is never read as AppleScript.
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


async def toast(title: str, body: str) -> bool:
    """Whether the desktop took it."""
    if sys.platform == "darwin":  # where desktop-notifier works only inside an app bundle
        process = await asyncio.create_subprocess_exec("osascript", "-e", _APPLESCRIPT, title, body)
        return await process.wait() == 0
    shown = asyncio.Event()
    await _notifier().send(title, body, on_dispatched=shown.set)
    return shown.is_set()


@cache
def _notifier() -> "DesktopNotifier":
    from desktop_notifier import DesktopNotifier

    logging.getLogger("desktop_notifier").setLevel(logging.ERROR)  # no desktop, no traceback per notice
    return DesktopNotifier("autoreply", app_icon=None)
