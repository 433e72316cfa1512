"""Tells the owner when they are needed, on the desktop and through apprise."""

from autoreply.notices.delivery import test, tick, view
from autoreply.notices.outage import Outage

__all__ = ["Outage", "test", "tick", "view"]
