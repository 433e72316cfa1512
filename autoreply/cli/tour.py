"""Narrates the demo."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from autoreply import actions, views
from autoreply.browser import has_browser
from autoreply.cli.coach import print_result
from autoreply.cli.console import hand_over
from autoreply.cli.greet import show_results, watch_round
from autoreply.cli.progress import narrating
from autoreply.cli.terminal import Terminal, plain
from autoreply.coach import results
from autoreply.coach.analysis import analyse
from autoreply.coach.material import Material, gather
from autoreply.coach.panel.flow import convene
from autoreply.console import address
from autoreply.daemon.forever import run_forever
from autoreply.daemon.once import run_once
from autoreply.daemon.worker import Watcher
from autoreply.demo.morning import Stage, morning
from autoreply.demo.panel import PAPERS
from autoreply.demo.script import INVITATION
from autoreply.greet import rounds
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
        for item in views.inbox(workspace):
            terminal.item(item)

        _heading(terminal, "demo.greeting")
        show_results(terminal, greeting := watch_round(workspace, terminal))
        terminal.say("demo.greeted", "bold", count=stage.greeted)

        material = _invitation(workspace)
        _heading(terminal, "demo.brief")
        print_result(terminal, analysis := asyncio.run(analyse(workspace, material)))
        _heading(terminal, "demo.panel")
        print_result(terminal, panel := asyncio.run(convene(workspace, material, PAPERS)))

        terminal.console.line()
        terminal.say("demo.over")
        terminal.dump(
            {"inbox": views.inbox(workspace), "history": views.history(workspace), "greeting": greeting}
            | {kept.kind: results.view(kept) | kept.content for kept in (analysis, panel)}
        )


def host(terminal: Terminal, *, show: bool, open_browser: bool) -> None:
    """Runs the daemon on the replicas in approve mode, until it is stopped."""

    class Host(Watcher):
        preparing: asyncio.Task[None] | None = None

        def started(self) -> None:
            if (found := address.find(workspace.store.data_dir)) is None:
                raise Problem("demo.no_console")
            rounds.start(workspace, workspace.settings.platforms.enabled)
            terminal.say("demo.console")
            terminal.say("console.address", "bold", url=found.url)
            asyncio.get_running_loop().run_in_executor(None, hand_over, terminal, found.url, open_browser)

        def changed(self, chat_id: int) -> None:
            item = views.newest_item(workspace, chat_id)
            if not self.preparing and item and item["recruiter"] == INVITATION["recruiter"]:
                self.preparing = asyncio.create_task(_prepare(workspace))

    with _staged(terminal, Mode.APPROVE, show) as (stage, workspace):
        asyncio.run(run_forever(workspace, Host()))
        terminal.say("demo.received", "bold", count=stage.received)


async def _prepare(workspace: Workspace) -> None:
    """Gives the console's Coach and Panel pages a result each."""
    material = _invitation(workspace)
    await analyse(workspace, material)
    await convene(workspace, material, PAPERS)


def _invitation(workspace: Workspace) -> Material:
    (chat,) = (each for each in views.history(workspace) if each["recruiter"] == INVITATION["recruiter"])
    chat_id = actions.chat_id(workspace, (chat["platform"], chat["conversation_id"]))
    return gather(workspace, chat_id, INVITATION["description"])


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
