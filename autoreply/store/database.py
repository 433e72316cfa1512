"""Opening the database, keeping its format current, and the lock on the data folder."""

import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, PoolProxiedConnection, create_engine, event, inspect
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.orm import Session, sessionmaker

from autoreply.phrases import Phrase, Problem, phrase

FORMAT = "0002"  # the newest revision; named here so that opening a current store need not import Alembic
LOCK_WAIT_SECONDS = 2  # long enough for another command to finish creating the database
STORE_ERRORS = (DBAPIError, sqlite3.Error)  # the second comes from `Store.version`
# A wait for the write lock stops the whole event loop. So after one in vain, the next ones are brief.
WRITE_WAIT_SECONDS, BRIEF_WAIT_SECONDS = 10, 0.1


def explain(detail: str) -> Phrase:
    """What the owner can do about an error of the database or of its disk."""
    return phrase("store.busy") if "database is locked" in detail else phrase("store.unusable", detail=detail)


class Store:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._path = data_dir / "autoreply.sqlite3"
        self._lock = FileLock(data_dir / "lock")
        self._engine = _connect(self._path, foreign_keys=True)
        self._sessions = sessionmaker(self._engine, expire_on_commit=False)
        self._onlooker: PoolProxiedConnection | None = None
        self._bring_up_to_date()

    def transaction(self) -> AbstractContextManager[Session]:
        """Holds the write lock from its first statement, so what it read stays true. Never await in one."""
        return self._sessions.begin()

    def reading(self) -> Session:
        """A snapshot that takes no lock, so a slow reader holds nobody up. It commits nothing."""
        return Session(self._engine.execution_options(begin="DEFERRED"), autoflush=False)

    def version(self) -> int:
        """Changes whenever any process commits a change. It takes no lock and next to no time."""
        self._onlooker = self._onlooker or self._engine.raw_connection()  # it must never write itself
        return int(self._onlooker.cursor().execute("PRAGMA data_version").fetchall()[0][0])

    def close(self) -> None:
        if self._onlooker:
            self._onlooker.close()
            self._onlooker = None
        self._engine.dispose()

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Only the holder drives the browser, sends, or migrates. The system frees it if we die."""
        holder = self.data_dir / "holder"
        try:
            self._lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout:
            raise Problem(
                "store.locked", holder=holder.read_text("utf-8") if holder.exists() else "?"
            ) from None
        try:
            with suppress(OSError):  # only a courtesy to the next one
                holder.write_text(f"PID {os.getpid()} (autoreply {' '.join(sys.argv[1:2])})", "utf-8")
            yield
        finally:
            self._lock.release()

    def _format(self, begin: str = "DEFERRED") -> str:
        with self._engine.execution_options(begin=begin).connect() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return ""
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or ""

    def _bring_up_to_date(self) -> None:
        while (found := self._format()) < FORMAT:
            try:
                with self.exclusively():
                    migrate(self._path)
            except Problem:
                time.sleep(LOCK_WAIT_SECONDS)  # the holder may be migrating right now
                if self._format("IMMEDIATE") < FORMAT:
                    raise
        if found > FORMAT:
            raise Problem("store.too_new", path=str(self._path))


def migrate(path: Path, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    # With foreign keys on, rebuilding a parent table would delete its children.
    engine = _connect(path, foreign_keys=False)
    config = Config()
    config.set_main_option("script_location", str(files("autoreply.migrations")).replace("%", "%%"))
    with engine.begin() as config.attributes["connection"]:
        command.upgrade(config, revision)
    engine.dispose()


def _connect(path: Path, *, foreign_keys: bool) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": WRITE_WAIT_SECONDS},
        hide_parameters=True,
        json_serializer=lambda value: json.dumps(value, ensure_ascii=False),
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver's own transactions leave out schema changes
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # "about to send" must survive a power cut
        connection.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")

    locked_out = False

    @event.listens_for(engine, "begin")
    def begin(connection: Any) -> None:
        nonlocal locked_out
        kind = connection.get_execution_options().get("begin", "IMMEDIATE")
        wait = BRIEF_WAIT_SECONDS if locked_out else WRITE_WAIT_SECONDS
        connection.connection.driver_connection.execute(f"PRAGMA busy_timeout = {wait * 1000:.0f}")
        try:
            connection.exec_driver_sql(f"BEGIN {kind}")
        except OperationalError:
            locked_out = True
            raise
        if kind == "IMMEDIATE":
            locked_out = False

    return engine
