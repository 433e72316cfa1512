"""Narrates the demo."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from autoreply import views
from autoreply.browser import has_browser
from autoreply.cli.console import hand_over
from autoreply.cli.progress import narrating
from autoreply.cli.terminal import Terminal, plain
from autoreply.console import address
from autoreply.daemon.forever import run_forever
from autoreply.daemon.once import run_once
from autoreply.daemon.worker import Watcher
from autoreply.demo.morning import Stage, morning
from autoreply.logs import start_logging, stop_logging
from autoreply.phrases import Problem
from autoreply.settings import Mode
from autoreply.workspace import Workspace


def play(terminal: Terminal, *, show: bool) -> None:
    with _staged(terminal, Mode.DRY_RUN, show) as (stage, workspace):
        for mode, heading in ((Mode.DRY_RUN, "demo.dry_run"), (Mode.AUTO, "demo.auto")):
            stage.configure(mode)
            _heading(terminal, heading)
            _run(workspace, terminal)
            terminal.say("demo.received", "bold", count=stage.received)
        _heading(terminal, "demo.inbox")
        for item in (waiting := views.inbox(workspace)):
            terminal.item(item)
        terminal.dump({"inbox": waiting, "history": views.history(workspace)})


def host(terminal: Terminal, *, show: bool, open_browser: bool) -> None:
    """Runs the daemon on the replicas in approve mode, until it is stopped."""

    class Host(Watcher):
        def started(self) -> None:
            if (found := address.find(workspace.store.data_dir)) is None:
                raise Problem("demo.no_console")
            terminal.say("demo.console")
            terminal.say("console.address", "bold", url=found.url)
            asyncio.get_running_loop().run_in_executor(None, hand_over, terminal, found.url, open_browser)

    with _staged(terminal, Mode.APPROVE, show) as (stage, workspace):
        asyncio.run(run_forever(workspace, Host()))
        terminal.say("demo.received", "bold", count=stage.received)


@contextmanager
def _staged(terminal: Terminal, mode: Mode, show: bool) -> Iterator[tuple[Stage, Workspace]]:
    terminal.say("demo.intro")
    if not has_browser():
        terminal.say("demo.getting_browser")
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "chromium"], stdout=sys.stderr, check=False
        )
    with morning(show=show) as stage:
        workspace = Workspace(stage.configure(mode))
        start_logging(workspace.store.data_dir)
        try:
            yield stage, workspace
        finally:  # Windows cannot remove a folder with open files
            workspace.store.close()
            stop_logging()


def _heading(terminal: Terminal, code: str) -> None:
    terminal.console.line()
    terminal.console.rule(plain(terminal.words(code), "bold"), align="left")


def _run(workspace: Workspace, terminal: Terminal) -> None:
    with narrating(workspace, terminal) as narrator:
        asyncio.run(run_once(workspace, narrator))
    for name, platform in views.status(workspace)["platforms"].items():
        if platform["state"] != "ok":
            raise Problem("cli.not_signed_in", site=name, why=platform["detail"])
