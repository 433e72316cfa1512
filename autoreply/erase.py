"""Erases what was said, and by whom. Ids and times stay, so that nothing old is answered and limits hold."""

import shutil
import sqlite3
from contextlib import closing

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from autoreply.data_folder import panel_folder
from autoreply.logs import log_path, stop_logging
from autoreply.phrases import Problem
from autoreply.store import batches
from autoreply.store.tables import MAY_HAVE_GONE, Batch, BatchState, Chat, Part, StoredMessage, Table
from autoreply.workspace import Workspace

# Every other table is emptied, so a new one is erased unless it is named here.
KEPT_TABLES = {"platforms", "accounts", "chats", "batches", "parts"}
KEPT_TABLES |= {
    "usage",
    "browsing",
    "model_states",
    "alarms",
    "notice_cursors",
}  # these hold nothing of a chat


def erase(workspace: Workspace, *, logins: bool = False) -> dict[str, int]:
    """Takes the lock, so it is refused while a run could be sending."""
    store = workspace.store
    with store.exclusively():
        with store.transaction() as db:
            erased = _forget(db)
            database = str(db.get_bind().engine.url.database)
        _scrub(database)
        stop_logging()  # Windows cannot delete an open file
        for log in store.data_dir.glob(f"{log_path(store.data_dir).name}*"):
            log.unlink()
        if (letters := panel_folder(store.data_dir)).exists():
            shutil.rmtree(letters)
        if logins and (profile := store.data_dir / "browser").exists():
            shutil.rmtree(profile)
    return erased


def _forget(db: Session) -> dict[str, int]:
    batches.recover(db)  # a part left `sending` may have gone
    read = db.scalars(select(Chat).where(Chat.messages.any())).all()
    erased = {"chats": len(read), "messages": db.scalar(select(func.count()).select_from(StoredMessage)) or 0}
    for chat in read:
        # The site still has these messages, and shows them again when the recruiter next writes.
        last = chat.messages[-1]
        chat.settled_through = chat.baseline = last.id
        chat.baseline_at = last.at
    db.flush()

    for table in reversed(Table.metadata.sorted_tables):
        if table.name not in KEPT_TABLES:
            db.execute(delete(table))
    db.execute(delete(Part).where(Part.state.not_in(MAY_HAVE_GONE)))
    db.execute(update(Part).values(text=""))
    db.execute(delete(Batch).where(~Batch.parts.any()))
    db.execute(update(Batch).values(verdict=(), result=()))
    db.execute(update(Batch).where(Batch.state != BatchState.SENT).values(state=BatchState.DISMISSED))
    db.execute(update(Chat).values(recruiter="", company="", job=None, known_facts={}))
    db.execute(update(Chat).values(waiting=(), question="", owed=False, failures=0, retry_at=None))
    return erased


def _scrub(database: str) -> None:
    """Deleted rows linger in free pages and in the write-ahead log. Neither step can run in a transaction."""
    with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as connection:
        connection.execute("VACUUM")
        busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise Problem("erase.busy")
