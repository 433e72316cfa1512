"""The self-check."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from autoreply.cli.app import Config, Json, PlatformName, app, chosen_platforms, reporting
from autoreply.cli.terminal import Terminal, plain
from autoreply.phrases import Problem

if TYPE_CHECKING:
    from autoreply.doctor.report import Report
    from autoreply.settings import Settings

_COLOURS = {"ok": "green", "failed": "bold red", "unchecked": "yellow"}


@app.command(rich_help_panel="Get started")
def doctor(
    platform: PlatformName = None,
    bundle: Annotated[
        bool, typer.Option("--bundle", help="Also write a report to share: no personal text, no keys.")
    ] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Check settings, résumé, browser, logins, pages, models and notices. Sends nothing to recruiters."""
    from autoreply.clock import Clock
    from autoreply.doctor.bundle import write_bundle

    with reporting(as_json) as terminal:
        report, settings = _examine(terminal, config, platform, bundle)
        path = write_bundle(report, settings, Clock().now()) if bundle else None
        terminal.show(report.view() | {"bundle": path and str(path)}, lambda view: _show(terminal, view))
        raise typer.Exit(report.exit_status)


def _examine(
    terminal: Terminal, config: Path | None, platform: str | None, with_structure: bool
) -> tuple["Report", "Settings"]:
    from autoreply.config import config_path
    from autoreply.data_folder import make_private
    from autoreply.doctor.examine import examine, without_workspace
    from autoreply.logs import start_logging
    from autoreply.settings import Settings
    from autoreply.workspace import Workspace

    try:
        workspace = Workspace(config_path(config))
        make_private(workspace.store.data_dir)
    except Problem as problem:
        return without_workspace(problem, terminal.language), Settings()
    with closing(workspace.store):
        terminal.language = workspace.settings.language
        start_logging(workspace.store.data_dir)
        platforms = chosen_platforms(workspace, platform)
        with terminal.console.status(terminal.words("doctor.working")):
            report = asyncio.run(examine(workspace, platforms, with_structure=with_structure))
        return report, workspace.settings


def _show(terminal: Terminal, view: dict[str, Any]) -> None:
    for check in view["checks"]:
        label = " ".join(filter(None, (terminal.words(f"doctor.{check['name']}"), check["subject"])))
        result = plain(terminal.words(f"doctor.{check['result']}"), _COLOURS[check["result"]])
        terminal.console.print(Text.assemble(plain(label, "bold"), ": ", result), soft_wrap=True)
        for line in check["detail"].splitlines():
            terminal.console.print(plain(f"  {line}"), soft_wrap=True)
    terminal.console.line()
    if failed := sum(check["result"] == "failed" for check in view["checks"]):
        terminal.say("doctor.some_failed", "red", count=failed)
    else:
        terminal.say("doctor.none_failed", "green")
    if view["bundle"]:
        terminal.say("doctor.bundle_written", path=view["bundle"])
