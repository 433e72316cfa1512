"""An offline stand-in for the job seeker's side of BOSS直聘."""

from .site import BossReplica

__all__ = ["BossReplica"]
