"""Tells the owner when they are needed, on the desktop and through apprise."""

from autoreply.phrases import Phrase
from autoreply.settings import Settings
from autoreply.workspace import Workspace


async def tick(workspace: Workspace, *, last: bool = False) -> None:
    """Find what is new in the store and deliver what is due. `last`: the process is about to exit."""


async def test(settings: Settings) -> dict[str, Phrase | None]:
    """Send a test notice everywhere. By each destination's name: why it failed, or None."""
    return {}
