"""The `coach` group, and what its commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autoreply.cli.app import app
from autoreply.cli.takeover import chat_named
from autoreply.cli.terminal import Terminal, plain
from autoreply.phrases import BadInput, Problem

if TYPE_CHECKING:
    from autoreply.coach.material import Material
    from autoreply.store.tables import Preparation
    from autoreply.workspace import Workspace

MAX_FILE_BYTES = 2**20

coach_app = typer.Typer(
    help="Prepare for an interview. Nothing is sent to a recruiter.", no_args_is_help=True
)
app.add_typer(coach_app, name="coach", rich_help_panel="Prepare")

WhichChat = Annotated[
    str | None,
    typer.Option(
        "--chat",
        metavar="CHAT",
        help="A stored chat: an item's ID, or PLATFORM:CONVERSATION, as `inbox` or `history` shows them.",
    ),
]
JobFile = Annotated[
    Path | None,
    typer.Option("--job", metavar="FILE", help="The job's description as text; - reads standard input."),
]
ResultId = Annotated[
    int, typer.Argument(metavar="ID", min=0, max=2**63 - 1, help="As `coach list` shows it.")
]

OutFile = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Save the result in this file.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]

Printer = Callable[[Terminal, "Preparation"], None]
PRINTERS: dict[str, Printer] = {}  # by kind; the module with a kind's command adds its own


def material_from(workspace: "Workspace", chat: str | None, job: Path | None) -> "Material":
    from autoreply import actions
    from autoreply.coach.material import gather

    words = None if chat is None else re.split("[:： ]+", chat.strip(), maxsplit=1)
    chat_id = None if words is None else actions.chat_id(workspace, chat_named(words))
    return gather(workspace, chat_id, text_from(job) if job else "")


def text_from(file: Path) -> str:
    from autoreply.settings import expand_home
    from autoreply.textfile import read_input

    if not (text := read_input(expand_home(file), MAX_FILE_BYTES).strip()):
        raise BadInput("coach.empty_file", path=str(file))
    return text


def show_result(terminal: Terminal, kept: "Preparation", **more: str) -> None:
    from autoreply.coach import results

    if not terminal.dump(results.view(kept) | kept.content | more):
        print_result(terminal, kept)


def print_result(terminal: Terminal, kept: "Preparation") -> None:
    terminal.console.print(plain(heading(terminal, kept), "bold"), soft_wrap=True, end="\n\n")
    PRINTERS[kept.kind](terminal, kept)


def checked_path(kind: str, file: Path, force: bool) -> Path:
    from autoreply.coach import files
    from autoreply.settings import expand_home

    files.check(kind, path := expand_home(file).absolute(), replace=force)
    return path


def show_saved(terminal: Terminal, kept: "Preparation", path: Path | None, force: bool) -> None:
    from autoreply.coach import files

    path = path or Path(files.name(kept)).absolute()
    try:
        files.save(kept, path, replace=force)
    except Problem as problem:
        raise type(problem)("coach.not_saved", why=problem.phrase, id=kept.id) from None
    show_result(terminal, kept, path=str(path))
    terminal.say("coach.saved", path=str(path))


def show_diagram(mermaid: str, as_json: bool) -> None:
    Terminal("en", as_json).show({"mermaid": mermaid}, lambda _: print(mermaid))


def heading(terminal: Terminal, kept: "Preparation") -> str:
    from autoreply.clock import CHINA
    from autoreply.coach import results

    at = f"{kept.created_at.astimezone(CHINA):%Y-%m-%d %H:%M}"
    parts = (f"#{kept.id}", terminal.words(f"coach.kind_{kept.kind}"), results.subject(kept), at)
    return "  ".join(filter(None, parts))
