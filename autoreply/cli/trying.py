"""Commands that take made-up chats through the real decision. They send nothing and keep no chat."""

import asyncio
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autoreply.cli.app import Config, Json, app, reporting
from autoreply.cli.terminal import Terminal
from autoreply.phrases import BadInput

if TYPE_CHECKING:
    from autoreply.cases import Case
    from autoreply.trial import Bench

PANEL = "Test"

# "会 Node.js 吗", "Java/Go哪个熟" and "https://example.com/a.html" are messages.
_LOOKS_LIKE_A_PATH = re.compile(
    r"""(?!.*://)(?:
        .*\.(?:jsonl?|ndjson|txt)           # a file of cases
        | (?:[.~]{0,2}|[a-z]:)[/\\].*       # from a root
        | [\w.-]+[/\\][\w./\\-]*\.[a-z]+    # a folder and an extension
        | [a-z0-9_-]+[./\\][a-z0-9_./\\-]*[a-z0-9/\\]
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@app.command("try", rich_help_panel=PANEL)
def try_(
    what: Annotated[
        str,
        typer.Argument(metavar="FILE|MESSAGE", help="A JSON Lines file of cases, or a recruiter's words."),
    ],
    message: Annotated[
        bool, typer.Option("--message", help="Take it as a message, even if it looks like a path.")
    ] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show what auto mode would do with a message, or with each case of a file."""
    from autoreply.cli.scoreboard import show_trial
    from autoreply.clock import Clock

    async def work(bench: "Bench", cases: list["Case"]) -> None:
        for case in cases:
            trial = await bench.run(case, Clock().now())
            if not terminal.dump(trial.view(terminal.language), indent=None):
                show_trial(terminal, trial)

    with _bench(config, as_json) as (bench, terminal):
        asyncio.run(work(bench, _cases_in(what, is_message=message)))


@app.command("eval", rich_help_panel=PANEL)
def eval_(
    file: Annotated[Path, typer.Argument(help="A JSON Lines file of labelled cases.")],
    k: Annotated[int, typer.Option("-k", min=1, max=100, help="How many times to run each case.")] = 1,
    scripted: Annotated[
        bool,
        typer.Option("--scripted", help="Use each case's own answer, to measure the screen and gate alone."),
    ] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Score your models on labelled cases: harmful sends, good replies held, pass^k, tokens and time."""
    from autoreply.cases import LabelledCase, ScriptedCase, read_cases
    from autoreply.cli.scoreboard import counting, show_evaluation
    from autoreply.clock import Clock
    from autoreply.evaluation import Run, evaluate, summarise
    from autoreply.settings import expand_home

    with _bench(config, as_json) as (bench, terminal):
        cases = read_cases(expand_home(file), ScriptedCase if scripted else LabelledCase)
        if not (scripted or bench.settings.models):
            raise BadInput("trial.no_model")
        pending = evaluate(bench, cases, Clock(), k=k, scripted=scripted)
        runs: list[Run] = asyncio.run(counting(terminal, pending, len(cases) * k))
        summary = summarise(runs, scripted=scripted)
        if not terminal.dump(summary | {"runs": [run.view(terminal.language) for run in runs]}):
            show_evaluation(terminal, runs, summary)


@contextmanager
def _bench(config: Path | None, as_json: bool) -> Iterator[tuple["Bench", Terminal]]:
    from autoreply.config import config_path, load_settings
    from autoreply.logs import start_logging
    from autoreply.trial import Bench

    with reporting(as_json) as terminal:
        settings = load_settings(config_path(config))
        terminal.language = settings.language
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        start_logging(settings.data_dir)
        yield Bench.of(settings), terminal


def _cases_in(what: str, *, is_message: bool) -> list["Case"]:
    from autoreply.cases import Case, one_message, read_cases
    from autoreply.settings import expand_home

    if not what.strip():
        raise BadInput("trial.empty")
    path = expand_home(what)
    # Path.exists raises for a message that is too long to be a name.
    if is_message or not (os.path.lexists(path) or _LOOKS_LIKE_A_PATH.fullmatch(what.strip())):
        return [one_message(what)]
    if not os.path.lexists(path):
        raise BadInput("trial.no_file", path=what)
    return read_cases(path, Case)
