"""The owner's settings, résumé and store, as every command and worker sees them."""

import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Generic, TypeVar

import structlog

from autoreply.clock import Clock
from autoreply.config import load_settings
from autoreply.gate.situation import Situation
from autoreply.outcomes import PartKind
from autoreply.phrases import Problem
from autoreply.registry import adapter_class
from autoreply.resume import read_resume
from autoreply.settings import Mode, Settings
from autoreply.store.database import Store
from autoreply.store.tables import MAY_HAVE_GONE, Chat

log = structlog.get_logger(__name__)

T = TypeVar("T")

SAVE_SECONDS = 2


class LastGood(Generic[T]):
    """Reads a file again when it changes. Once it has read well, a broken file changes nothing."""

    def __init__(self, read: Callable[[Path], T], known: T | None = None) -> None:
        self._read = read
        self._stamp: object = None
        self._value = known
        self.problem: Problem | None = None

    def get(self, path: Path) -> T:
        try:
            stamp: object = (path, (status := path.stat()).st_mtime_ns, status.st_size)
            # An editor empties a file before it writes, and empty settings are valid ones.
            just_emptied = not status.st_size and abs(time.time() - status.st_mtime) < SAVE_SECONDS
            if just_emptied and self._value is not None and self._stamp is not None:
                return self._value
        except OSError:
            stamp = path
        if self._value is None or stamp != self._stamp:
            read_before, self._stamp = self._stamp is not None, stamp
            try:
                self._value, self.problem = self._read(path), None
            except Problem as problem:
                if self._value is None:
                    raise
                is_news = self.problem is None or self.problem.phrase != problem.phrase
                if is_news and read_before:  # at the first reading the log is not open yet
                    log.warning("keeping the last good file", step="reload", problem=str(problem))
                self.problem = problem
                if isinstance(problem.__cause__, OSError):  # Windows locks a file while it is being saved
                    self._stamp = "read again"
        return self._value


class Workspace:
    def __init__(
        self,
        config: Path,
        clock: Clock | None = None,
        *,
        dry_run: bool = False,
        last_good: Settings | None = None,
    ) -> None:
        """`last_good` stands in for the settings file if that is broken from the start."""
        self.config = config
        self.clock = clock or Clock()
        self.dry_run = dry_run
        self._settings = LastGood(load_settings, last_good)
        self._resume = LastGood(read_resume)
        self.store = Store(self.settings.data_dir)

    @property
    def settings(self) -> Settings:
        settings = self._settings.get(self.config)
        return settings.model_copy(update={"mode": Mode.DRY_RUN}) if self.dry_run else settings

    def resume(self) -> str:
        path = self.settings.profile.resume
        return self._resume.get(path) if path else ""

    def problems(self) -> list[Problem]:
        """Why a file's last good version is in use."""
        has_resume = self.settings.profile.resume is not None  # this also reads a changed file
        found = [self._settings.problem, self._resume.problem if has_resume else None]
        return [problem for problem in found if problem]

    def situation(self, chat: Chat) -> Situation:
        now = self.clock.now()
        gone = [part for part in chat.parts if part.state in MAY_HAVE_GONE]
        recent = {
            part.batch_id for part in gone if part.clicked_at and now - part.clicked_at < timedelta(days=1)
        }
        return Situation(
            chat.conversation,
            self.settings,
            self.resume(),
            now,
            site_limit=adapter_class(chat.platform).max_text_length,
            settled_through=chat.settled_through,
            waiting=chat.waiting,
            taken_over=chat.taken_over,
            handed_back_through=chat.handed_back_through,
            sent_for_owner=chat.sent_for_owner,
            recent_batches=len(recent),
            resume_clicked=any(part.kind is PartKind.RESUME for part in gone),
        )
