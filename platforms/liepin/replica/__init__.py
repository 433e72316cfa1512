"""An offline 猎聘."""

from .site import LiepinReplica

__all__ = ["LiepinReplica"]
