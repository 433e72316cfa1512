"""The coach's commands for practice: one answer, or a whole interview."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autoreply.cli.app import Config, Json, session
from autoreply.cli.coach import (
    PRINTERS,
    JobFile,
    WhichChat,
    coach_app,
    material_from,
    show_diagram,
    show_result,
    text_from,
)
from autoreply.cli.mock_interview import conduct, print_interview, print_verdict
from autoreply.cli.terminal import Terminal
from autoreply.phrases import BadInput

if TYPE_CHECKING:
    from autoreply.store.tables import Preparation


@coach_app.command()
def evaluate(
    question: Annotated[str, typer.Argument(help="The interviewer's question.")] = "",
    answer: Annotated[str, typer.Argument(help="Your answer; - reads standard input.")] = "",
    chat: WhichChat = None,
    job: JobFile = None,
    diagram: Annotated[bool, typer.Option("--diagram", help="Print the graph as Mermaid.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Judge one answer on completeness, accuracy, clarity, practicality and professionalism."""
    from autoreply.coach import evaluation

    if diagram:
        show_diagram(evaluation.GRAPH.mermaid(), as_json)
        return
    with session(config, as_json) as (workspace, terminal):
        if answer == "-":
            answer = text_from(Path(answer))
        judged = asyncio.run(
            evaluation.evaluate(workspace, material_from(workspace, chat, job), question, answer)
        )
        if not terminal.dump(judged.verdict.model_dump()):
            show_result(terminal, judged.kept)


@coach_app.command()
def mock(
    chat: WhichChat = None,
    job: JobFile = None,
    turns: Annotated[
        int | None, typer.Option(help="How many questions, follow-ups included: 1 to 12. Default: 6.")
    ] = None,
    resume: Annotated[
        int | None,
        typer.Option("--continue", metavar="ID", min=0, max=2**63 - 1, help="Go on with a stored interview."),
    ] = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Be interviewed, with follow-up questions, and get a report on each answer."""
    from autoreply.coach import mock_interview, results

    with session(config, as_json) as (workspace, terminal):
        if resume is not None and (chat, job, turns) != (None, None, None):
            raise BadInput("practice.continue_alone")
        if job == Path("-"):
            raise BadInput("practice.job_from_file")
        if (number := resume) is None:
            turns = mock_interview.USUAL_TURNS if turns is None else turns
            number = mock_interview.start(workspace, material_from(workspace, chat, job), turns)
        mock_interview.load(workspace, number)  # refuses a number that is no interview's
        try:
            conduct(workspace, terminal, number)
        finally:  # after a failure too, this shows what there is and how to go on
            interview = mock_interview.load(workspace, number)
            if as_json or interview.due in ("report", "nothing"):
                show_result(terminal, results.find(workspace, number))
            else:
                terminal.say("practice.go_on", id=number)


def _print_evaluation(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.coach.evaluation import Evaluation

    found = Evaluation.model_validate(kept.content)
    print_verdict(terminal, terminal.words("practice.question"), found.question, found.answer, found)


PRINTERS.update(evaluation=_print_evaluation, mock=print_interview)
