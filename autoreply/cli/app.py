"""What all commands share: their options, their workspace and their exit status."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from autoreply.cli.terminal import Terminal
from autoreply.phrases import BadInput, Problem, phrase

if TYPE_CHECKING:
    from autoreply.workspace import Workspace

NEEDS_OWNER = 3

app = typer.Typer(
    help="Answers recruiters in your name. It sends nothing until you change its mode from dry-run.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Config = Annotated[
    Path | None,
    typer.Option("--config", help="Settings file. Default: AUTOREPLY_CONFIG, then your config folder."),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Item = Annotated[int, typer.Argument(metavar="ID", min=0, max=2**63 - 1, help="As `inbox` lists it.")]
PlatformName = Annotated[
    str | None, typer.Argument(metavar="[PLATFORM]", help="Default: all that are enabled.")
]


@contextmanager
def reporting(as_json: bool) -> Iterator[Terminal]:
    """Turns a failure into a message and an exit status."""
    from sqlalchemy.exc import DatabaseError

    from autoreply.logs import log_crash
    from autoreply.settings import system_language
    from autoreply.store.database import explain

    terminal = Terminal(system_language(), as_json)
    try:
        yield terminal
    except typer.Exit:
        raise
    except Problem as problem:
        terminal.complain(problem.phrase)
        raise typer.Exit(problem.exit_status) from None
    except Exception as error:
        from autoreply.daemon.health import describe

        log_crash(error)
        detail = describe(error)
        of_store = isinstance(error, OSError | DatabaseError)
        terminal.complain(explain(detail) if of_store else phrase("cli.crashed", detail=detail))
        raise typer.Exit(1) from None


@contextmanager
def session(
    config: Path | None, as_json: bool, *, dry_run: bool = False, or_last_good: bool = False
) -> Iterator[tuple["Workspace", Terminal]]:
    """With `or_last_good`, a broken settings file gives way to what a running daemon goes by."""
    from autoreply.config import config_path
    from autoreply.daemon.presence import last_good_settings
    from autoreply.data_folder import make_private
    from autoreply.logs import start_logging
    from autoreply.workspace import Workspace

    with reporting(as_json) as terminal:
        path = config_path(config)
        last_good = last_good_settings(path) if or_last_good else None
        workspace = Workspace(path, dry_run=dry_run, last_good=last_good)
        terminal.language = workspace.settings.language
        make_private(workspace.store.data_dir)
        start_logging(workspace.store.data_dir)
        with closing(workspace.store):
            yield workspace, terminal


def chosen_platforms(workspace: "Workspace", name: str | None) -> list[str]:
    enabled = workspace.settings.platforms.enabled
    if name is not None and name not in enabled:
        raise BadInput("settings.platform", name=name, known=", ".join(enabled))
    return [name] if name else enabled


def exit_for_health(platforms: dict[str, Any], *, retrying: int = 0, failed: bool = False) -> None:
    from autoreply.daemon import health

    states = {platform["state"] for platform in platforms.values()}
    if states & health.NEEDS_OWNER:
        raise typer.Exit(NEEDS_OWNER)
    raise typer.Exit(1 if failed else retrying if "retrying" in states else 0)
