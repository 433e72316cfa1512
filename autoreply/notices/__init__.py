"""Tells the owner when they are needed, on the desktop and through apprise."""

from autoreply.notices.delivery import test, tick, view

__all__ = ["test", "tick", "view"]
