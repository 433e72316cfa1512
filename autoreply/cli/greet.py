"""The `greet` command."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table

from autoreply.cli.app import Config, Json, app, exit_for_health, session
from autoreply.cli.terminal import COLOURS, Terminal, plain
from autoreply.registry import adapter_class

if TYPE_CHECKING:
    from autoreply.greet.now import Reports
    from autoreply.workspace import Workspace

_SELDOM = ("queued", "awaiting_approval", "dry_run", "undecided")  # counts that are shown only if not zero


@app.command(rich_help_panel="Run")
def greet(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Send nothing, whatever the mode.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Search for jobs and greet those that fit, once. Riskier for your account than replying."""
    from autoreply import views
    from autoreply.daemon import presence, report
    from autoreply.settings import Mode

    with session(config, as_json, dry_run=dry_run) as (workspace, terminal):
        daemon = presence.find(workspace.store.data_dir)
        if (mode := report.mode_in_force(workspace, daemon)) is Mode.DRY_RUN:
            terminal.say("cli.dry_run_notice", "cyan")
        if daemon:
            terminal.say("greet.by_daemon")
        reports = watch_round(workspace, terminal)
        health = views.status(workspace)["platforms"]
        platforms = {name: {"state": health[name]["state"], **each} for name, each in reports.items()}
        if not terminal.dump({"mode": mode, "platforms": platforms}):
            show_results(terminal, reports)
        exit_for_health(platforms, failed=any(each["failed"] for each in reports.values()))


def watch_round(workspace: "Workspace", terminal: Terminal) -> "Reports":
    from autoreply.greet.now import greet_now

    def progress(reports: "Reports") -> None:
        lines = (f"{adapter_class(name).title}: {_counts(terminal, each)}" for name, each in reports.items())
        spinner.update(text=plain("\n  ".join(lines)))

    with Live(spinner := Spinner("dots"), console=terminal.console, transient=True):
        return asyncio.run(greet_now(workspace, progress))


def show_results(terminal: Terminal, reports: "Reports") -> None:
    for name, report in reports.items():
        terminal.console.line()
        terminal.console.print(plain(f"{adapter_class(name).title}: {_counts(terminal, report)}", "bold"))
        if report["jobs"]:
            terminal.console.print(_table(terminal, report["jobs"]))
        terminal.console.print(plain(report["detail"], "yellow" if report["failed"] else ""), soft_wrap=True)


def _counts(terminal: Terminal, report: dict[str, Any]) -> str:
    counts = report["counts"]
    others = (f"{terminal.words(f'greet.{name}')} {counts[name]}" for name in _SELDOM if counts[name])
    return " · ".join([terminal.words("greet.counts", **counts), *others])


def _table(terminal: Terminal, jobs: list[dict[str, Any]]) -> Table:
    table = Table(box=box.HORIZONTALS, show_lines=True, pad_edge=False)
    for column in ("job", "result", "words"):
        table.add_column(terminal.words(f"greet.column_{column}"), overflow="fold")
    for each in sorted(jobs, key=lambda each: each["standing"] != "filtered"):  # the greetings end up in view
        job, standing = each["job"], each["standing"]
        about = " · ".join(filter(None, (job["company"], job["salary"])))
        result = terminal.words(f"greet.{standing}") + (f"\n#{each['item']}" if each["item"] else "")
        text = plain(each["text"] + "\n" if each["text"] else "")
        table.add_row(
            plain(job["title"]) + plain(f"\n{about}", "dim"),
            plain(result, COLOURS.get(standing, "yellow")),
            text + plain(each["reason"], "dim"),
        )
    return table
