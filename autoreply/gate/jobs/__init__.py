"""The owner's filters on a job itself, whether a search found it or a recruiter brought it."""

from autoreply.gate.jobs.filters import objections

__all__ = ["objections"]
