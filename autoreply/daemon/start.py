"""How every run begins."""

from collections.abc import Iterator
from contextlib import contextmanager

from autoreply.daemon import requests
from autoreply.greet import rounds
from autoreply.store import batches, noticing
from autoreply.workspace import Workspace


@contextmanager
def in_charge(workspace: Workspace) -> Iterator[None]:
    """Holds the data folder's lock, having cleared up whatever its last holder left half done."""
    workspace.resume()  # refuse an unreadable file before anything is opened
    with workspace.store.exclusively():
        with workspace.store.transaction() as db:
            batches.recover(db)
            noticing.retry_now(db)
            requests.forget_all(db)
            rounds.stop(db, workspace.clock.now())
        yield
