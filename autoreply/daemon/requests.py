"""Work that a command needs the browser for: it does it itself, or leaves it to a running daemon."""

import asyncio
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

import structlog
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from autoreply.browser import Browser
from autoreply.daemon import health, presence
from autoreply.daemon.worker import Watcher, Worker
from autoreply.phrases import Problem
from autoreply.store.tables import Request
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)

LOOK_EVERY_SECONDS = 0.2

# Each is `async def handler(workspace, worker, **arguments)`, whose arguments and result are JSON.
# It calls `worker.connect()` itself, since the platform may be paused or may have refused us.
HANDLERS = {
    "doctor": "autoreply.doctor.visit:visit",
    "login": "autoreply.daemon.login:log_in",
}


async def perform(
    workspace: Workspace, kind: str, platforms: Sequence[str], **arguments: Any
) -> dict[str, Any]:
    """Returns each platform's result. A handler's failure is raised as a `Problem`."""
    store = workspace.store
    if presence.find(store.data_dir):
        results = await asyncio.gather(*(_ask_daemon(workspace, kind, name, arguments) for name in platforms))
    else:
        with store.exclusively():
            async with Browser(workspace.settings.browser, store.data_dir) as browser:
                workers = [Worker(workspace, name, browser, Watcher()) for name in platforms]
                results = await asyncio.gather(
                    *(_handle(workspace, each, kind, arguments) for each in workers)
                )
    return dict(zip(platforms, results, strict=True))


def next_for(db: Session, platform: str) -> Request | None:
    return db.scalar(select(Request).filter_by(platform=platform, taken=False).order_by(Request.id))


def forget_all(db: Session) -> None:
    """For a new daemon: whoever asked its predecessor has given up."""
    db.execute(delete(Request))


async def carry_out(workspace: Workspace, worker: Worker, request: Request) -> None:
    """The daemon's side. A request is attempted once, and only while somebody waits for it."""
    with workspace.store.transaction() as db:
        if (row := db.get(Request, request.id)) is None:
            return
        row.taken = True
    work = asyncio.create_task(_handle(workspace, worker, request.kind, request.arguments))
    try:
        while (await asyncio.wait([work], timeout=1))[1]:
            with workspace.store.reading() as db:
                if db.get(Request, request.id) is None:
                    return
    finally:
        work.cancel()
        await asyncio.wait([work])
    with workspace.store.transaction() as db:
        if row := db.get(Request, request.id):
            row.done = True
            try:
                row.result = work.result()
            except Problem as problem:
                row.problem = (problem.phrase,)


async def _handle(workspace: Workspace, worker: Worker, kind: str, arguments: dict[str, Any]) -> Any:
    try:
        worker.step = kind
        return await resolve_name(HANDLERS[kind])(workspace, worker, **arguments)
    except Problem:
        raise
    except Exception as error:
        log.exception("request failed", step=worker.step, platform=worker.platform)
        raise Problem("cli.crashed", detail=health.describe(error)) from error


async def _ask_daemon(workspace: Workspace, kind: str, platform: str, arguments: dict[str, Any]) -> Any:
    store = workspace.store
    with store.transaction() as db:
        db.add(request := Request(platform=platform, kind=kind, arguments=arguments))
    try:
        while card := presence.find(store.data_dir):
            if trouble := card.store_trouble:  # it could not store a result
                raise Problem(trouble.code, **trouble.values)
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            with store.reading() as db:
                row = db.get(Request, request.id)
            if row is None:
                break
            if row.problem:
                raise Problem(row.problem[0].code, **row.problem[0].values)
            if row.done:
                return row.result
        raise Problem("daemon.gone")
    finally:
        with store.transaction() as db:
            db.execute(delete(Request).filter_by(id=request.id))
