"""The coach's commands that lay the résumé beside a job."""

import asyncio
from collections.abc import Coroutine
from typing import TYPE_CHECKING

from rich.table import Table

from autoreply.cli.app import Config, Json, session
from autoreply.cli.coach import (
    PRINTERS,
    Force,
    JobFile,
    OutFile,
    WhichChat,
    checked_path,
    coach_app,
    material_from,
    show_result,
    show_saved,
)
from autoreply.cli.terminal import Terminal, plain

if TYPE_CHECKING:
    from autoreply.store.tables import Preparation

_CHANGES = {"kept": (" ", "dim"), "removed": ("-", "red"), "added": ("+", "green")}


def _with_spinner(terminal: Terminal, work: Coroutine[None, None, "Preparation"]) -> "Preparation":
    with terminal.console.status(terminal.words("coach.working")):
        return asyncio.run(work)


@coach_app.command()
def analyse(
    chat: WhichChat = None, job: JobFile = None, config: Config = None, as_json: Json = False
) -> None:
    """Fit, gaps, likely questions, questions to ask, and what the recruiter was already told."""
    from autoreply.coach import analysis

    with session(config, as_json) as (workspace, terminal):
        kept = _with_spinner(terminal, analysis.analyse(workspace, material_from(workspace, chat, job)))
        show_result(terminal, kept)


@coach_app.command()
def questions(
    chat: WhichChat = None, job: JobFile = None, config: Config = None, as_json: Json = False
) -> None:
    """What an interviewer will probe, each tied to a line of your résumé. The job is optional."""
    from autoreply.coach import probing

    with session(config, as_json) as (workspace, terminal):
        kept = _with_spinner(terminal, probing.probe(workspace, material_from(workspace, chat, job)))
        show_result(terminal, kept)


@coach_app.command()
def tailor(
    chat: WhichChat = None,
    job: JobFile = None,
    out: OutFile = None,
    force: Force = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Reword your résumé for one job, and show the changes. Your own file stays as it is."""
    from autoreply.coach import tailoring

    with session(config, as_json) as (workspace, terminal):
        path = out and checked_path(tailoring.KIND, out, force)
        kept = _with_spinner(terminal, tailoring.tailor(workspace, material_from(workspace, chat, job)))
        if path:
            show_saved(terminal, kept, path, force)
        else:
            show_result(terminal, kept)
            terminal.say("coach.how_to_export", "dim", id=kept.id)


def _print_analysis(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.coach.analysis import SECTIONS, Analysis

    analysis = Analysis.model_validate(kept.content)
    terminal.console.print(plain(analysis.summary), end="\n\n")
    for name in SECTIONS:
        if points := getattr(analysis, name):
            terminal.rows(plain(terminal.words(f"coach.{name}"), "bold"), [("•", each) for each in points])
    if analysis.brief is not None:
        rows = []
        for said in analysis.brief:
            rows += [(terminal.words("sender.recruiter"), each) for each in said.after]
            who = terminal.words(f"sender.{said.sender}")
            rows.append((f"{who} {said.at:%m-%d %H:%M}", terminal.message(said.model_dump())))
        heading = plain(terminal.words("coach.brief"), "bold")
        terminal.rows(heading, rows or [("", terminal.words("coach.nothing_said"))])


def _print_probing(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.coach.probing import Probing

    probing = Probing.model_validate(kept.content)
    for place, each in enumerate(probing.questions, 1):
        rows = [(terminal.words("coach.line", number=each.line), each.quote)]
        rows += [(terminal.words("coach.why"), each.why)] if each.why else []
        terminal.rows(plain(f"{place}. {each.question}", "bold"), rows)
    if probing.dropped:
        terminal.say("coach.dropped", "yellow", count=probing.dropped)


def _print_tailoring(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.coach.tailoring import Tailoring

    tailoring = Tailoring.model_validate(kept.content)
    diff = Table.grid(padding=(0, 1))
    diff.add_column()
    diff.add_column(overflow="fold")
    for line in tailoring.diff:
        sign, style = _CHANGES[line.change]
        text = plain(line.text, style)
        text.highlight_words([mark.words for mark in line.marks], "bold reverse yellow")
        diff.add_row(plain(sign, style), text)
        for mark in line.marks:
            why = terminal.words(f"coach.mark_{mark.reason}", words=mark.words)
            diff.add_row(plain("!", "bold yellow"), plain(why, "yellow"))
    terminal.console.print(diff, "")
    if tailoring.notes:
        terminal.rows(plain(terminal.words("coach.notes"), "bold"), [("•", each) for each in tailoring.notes])
    terminal.console.print(plain(tailoring.verdict.say(terminal.language), "bold"), soft_wrap=True)


PRINTERS.update(analysis=_print_analysis, probing=_print_probing, tailoring=_print_tailoring)
