"""The hiring panel's command. Its steps go to standard error, and its result to standard output."""

import asyncio
from dataclasses import replace
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from autoreply.cli.app import Config, Json, app, session
from autoreply.cli.coach import PRINTERS, JobFile, WhichChat, material_from, show_diagram, show_result
from autoreply.cli.terminal import Terminal

if TYPE_CHECKING:
    from autoreply.store.tables import Preparation


class Result(StrEnum):
    SUMMARY = auto()
    LAST = auto()
    JSON = auto()


def _paper(about: str) -> Any:
    return typer.Option(
        metavar="FILE", help=about, rich_help_panel="Papers: text, Markdown, CSV, DOCX or PDF"
    )


@app.command(rich_help_panel="Prepare")
def panel(
    chat: WhichChat = None,
    job: JobFile = None,
    request: Annotated[str, typer.Option(metavar="TEXT", help="What you want, in plain words.")] = "",
    cv: Annotated[Path | None, _paper("Default: your résumé.")] = None,
    contact: Annotated[Path | None, _paper("A name and an e-mail address. Default: the CV's.")] = None,
    hr_requirements: Annotated[Path | None, _paper("What the HR reviewer goes by.")] = None,
    phone_notes: Annotated[Path | None, _paper("Notes of a phone screen.")] = None,
    interviewers: Annotated[Path | None, _paper("One a line: name, role, e-mail address.")] = None,
    house_rules: Annotated[Path | None, _paper("The invitation cites those that are relevant.")] = None,
    result: Annotated[
        Result, typer.Option(help="Print the summary, the last agent's answer (the letter), or JSON.")
    ] = Result.SUMMARY,
    diagram: Annotated[bool, typer.Option("--diagram", help="Only print the graph, as Mermaid.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """See how a company would judge your application. It is a rehearsal: nothing is sent."""
    from autoreply.cli import panel_printing as printing
    from autoreply.coach.panel.flow import PANEL, convene
    from autoreply.coach.panel.papers import Papers, read_paper
    from autoreply.coach.panel.report import Report
    from autoreply.settings import expand_home

    as_json = as_json or result is Result.JSON
    if diagram:
        show_diagram(PANEL.mermaid(), as_json)
        return
    with session(config, as_json) as (workspace, terminal):
        files = (cv, contact, hr_requirements, phone_notes, interviewers, house_rules)
        texts = [read_paper(expand_home(file)) if file else "" for file in files]
        papers = replace(Papers(*texts), request=request)
        material, aside = material_from(workspace, chat, job), Terminal(terminal.language, as_json=True)
        with printing.following(aside) as watcher:
            kept = asyncio.run(convene(workspace, material, papers, watcher))
        report = Report.model_validate(kept.content)
        if as_json or (result is Result.SUMMARY and not report.problem):
            show_result(terminal, kept)
        else:
            printing.chain(aside, report)
            printing.letter(terminal, report)
        if report.problem:
            printing.problem(aside, report)
            raise typer.Exit(1)


def _print(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.cli import panel_printing as printing
    from autoreply.coach.panel.report import Report

    printing.whole(terminal, Report.model_validate(kept.content))


PRINTERS["panel"] = _print
