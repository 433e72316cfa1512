"""Shows a hiring panel in a terminal: each step as it happens, and the report."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.table import Column, Table
from rich.text import Text

from autoreply.cli.terminal import Terminal, plain
from autoreply.coach.panel.report import Report, Step
from autoreply.coach.panel.sitting import Watcher

_COLOURS = {"invited": "green", "rejected": "red", "unfinished": "yellow"}


@contextmanager
def following(terminal: Terminal) -> Iterator[Watcher]:
    """A line for each step that ends, above a spinner that names those at work."""

    def watch(report: Report, step: Step) -> None:
        working = [terminal.words(f"panel.{each.agent}") for each in report.steps if each.seconds is None]
        spinner.update(plain(terminal.words("panel.comma").join(working)))
        if step.seconds is not None:
            name = plain(terminal.words(f"panel.{step.agent}"), "bold")
            at = plain(f"{step.started + step.seconds:5.1f} s", "dim")
            terminal.console.print(Text("  ").join([at, name, plain(step.summary)]), soft_wrap=True)
            for what in step.overruled:
                line = f"{'':9}{terminal.words('panel.overruled', what=what)}"
                terminal.console.print(plain(line, "yellow"), soft_wrap=True)

    with terminal.console.status("") as spinner:
        yield watch
    terminal.console.print()


def whole(terminal: Terminal, report: Report) -> None:
    chain(terminal, report)
    for name, review in report.reviews.items():
        heading = plain(f"{terminal.words(f'panel.{name}')}  {review.score:.2f}", "bold")
        quotes = [(terminal.words("panel.paper_cv"), f"“{quote}”") for quote in review.quotes]
        terminal.rows(heading, [*quotes, (terminal.words("panel.feedback"), review.feedback)])
    terminal.say(f"panel.status_{report.status}", f"bold {_COLOURS[report.status]}")
    for line in filter(None, [report.problem, report.summary, *report.files]):
        terminal.console.print(plain(line), soft_wrap=True)


def chain(terminal: Terminal, report: Report) -> None:
    def column(name: str) -> Column:
        is_figure = name in ("started", "time", "tokens")
        return Column(
            terminal.words(f"panel.{name}"), justify="right" if is_figure else "left", overflow="fold"
        )

    columns = map(column, ("started", "step", "model", "time", "tokens"))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for step in report.steps:
        rows = [
            (
                plain(f"{call.model} ({terminal.words('panel.failed')})" if call.failed else call.model),
                f"{call.seconds:.1f} s",
                f"{call.input_tokens}, {call.output_tokens}",
            )
            for call in step.calls
        ]
        rows += [(plain(f"{each.tool}: {each.result}", "dim"), "", "") for each in step.tools]
        rows += [
            (plain(terminal.words("panel.overruled", what=each), "yellow"), "", "") for each in step.overruled
        ]
        first, *rest = rows or [(plain(step.summary, "dim"), "", "")]
        table.add_row(f"{step.started:.1f} s", terminal.words(f"panel.{step.agent}"), *first)
        for row in rest:
            table.add_row("", "", *row)
    terminal.console.print(table)
    terminal.console.print(plain(terminal.words("panel.totals", **report.totals)), end="\n\n")


def letter(terminal: Terminal, report: Report) -> None:
    if report.letter:
        terminal.console.print(plain(f"{report.letter.subject}\n\n{report.letter.body}"), soft_wrap=True)


def problem(terminal: Terminal, report: Report) -> None:
    terminal.console.print(plain(report.problem, "red"), soft_wrap=True)
