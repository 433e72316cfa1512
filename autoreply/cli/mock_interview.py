"""Holds a mock interview in the terminal, and prints its report."""

import asyncio
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from rich.text import Text

from autoreply.cli.asking import has_terminal
from autoreply.cli.terminal import Terminal, plain
from autoreply.phrases import BadInput

if TYPE_CHECKING:
    from autoreply.coach.evaluation import Verdict
    from autoreply.coach.mock_interview import Interview
    from autoreply.store.tables import Preparation
    from autoreply.workspace import Workspace

END_WORD = "/end"


def conduct(workspace: "Workspace", terminal: Terminal, number: int) -> None:
    """Goes on until the report is whole or the owner leaves."""
    from autoreply.coach import mock_interview

    def show(piece: str) -> None:
        terminal.console.print(plain(piece), end="", soft_wrap=True)

    async def report() -> None:
        async for turn in mock_interview.report(workspace, number):
            terminal.say("practice.judging", "dim", turn=turn, turns=interview.turns)

    interview = mock_interview.load(workspace, number)
    if interview.due in ("question", "answer"):
        how = "practice.how_typed" if has_terminal() else "practice.how_piped"
        terminal.say(how, "dim", id=number, end=END_WORD)
    if interview.due == "answer":
        _announce(terminal, interview, len(interview.exchanges), interview.exchanges[-1].follow_up)
        show(interview.exchanges[-1].question + "\n")
    with asyncio.Runner() as runner, suppress(EOFError, KeyboardInterrupt):
        while (interview := mock_interview.load(workspace, number)).due != "nothing":
            if interview.due == "answer":
                _take_answer(workspace, terminal, number, len(interview.exchanges))
                continue
            try:
                if interview.due == "question":
                    _announce(terminal, interview, len(interview.exchanges) + 1, interview.follow_up_is_next)
                    runner.run(mock_interview.ask_next(workspace, number, show))
                else:
                    runner.run(report())
            finally:
                terminal.console.line()


def print_interview(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.coach.mock_interview import Interview

    interview = Interview.model_validate(kept.content)
    for turn, each in enumerate(interview.exchanges, 1):
        title = _title(terminal, interview, turn, each.follow_up)
        print_verdict(terminal, title, each.question, each.answer, each.verdict)
    if interview.due == "nothing":
        terminal.say("practice.score", "bold", passed=interview.passed, turns=interview.turns)
    else:
        terminal.say("practice.go_on", id=kept.id)


def print_verdict(
    terminal: Terminal, title: str, question: str, answer: str | None, verdict: "Verdict | None"
) -> None:
    heading = plain(title, "bold")
    rows = [("practice.interviewer", question), ("practice.you", answer)]
    if verdict:
        code, colour = ("practice.passed", "green") if verdict.passed else ("practice.not_passed", "yellow")
        heading = Text.assemble(heading, "  ", plain(terminal.words(code), colour))
        rows.append(("practice.feedback", verdict.feedback))
    terminal.rows(heading, [(terminal.words(label), text) for label, text in rows if text])


def _title(terminal: Terminal, interview: "Interview", turn: int, follow_up: bool) -> str:
    code = "practice.turn_follow_up" if follow_up else "practice.turn"
    return terminal.words(code, turn=turn, turns=interview.turns)


def _announce(terminal: Terminal, interview: "Interview", turn: int, follow_up: bool) -> None:
    terminal.console.print(plain(f"\n{_title(terminal, interview, turn, follow_up)}", "bold"))


def _take_answer(workspace: "Workspace", terminal: Terminal, number: int, turn: int) -> None:
    from autoreply.coach import mock_interview

    terminal.say("practice.your_answer", "cyan")
    lines = _read_lines()
    text = "\n".join(line for line in lines if line.strip() != END_WORD)
    try:
        if text:
            mock_interview.answer(workspace, number, turn, text)
        if lines[-1].strip() == END_WORD:
            mock_interview.end(workspace, number)
    except BadInput as fault:
        if not has_terminal():
            raise  # or the next line would answer the wrong question
        terminal.complain(fault.phrase)


def _read_lines() -> list[str]:
    """A typed answer runs to an empty line. From a pipe, each line is one."""
    if typed := has_terminal():
        with suppress(ImportError):  # Windows has none, and edits lines itself
            import_module("readline")  # without it a line is cut at 1 or 4 KB, and Backspace splits a 汉字
    lines: list[str] = []
    while True:
        try:
            line = input()
        except EOFError:
            if not lines:
                raise
            return lines
        if line.strip():
            lines.append(line)
        if lines and (not typed or line.strip() in ("", END_WORD)):
            return lines
