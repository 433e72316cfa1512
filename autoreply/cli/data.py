"""Commands that take the stored history out, or away."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from autoreply.cli.app import Config, Json, app, session
from autoreply.phrases import BadInput, Problem


@app.command(rich_help_panel="Your data")
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as chats.csv or chats.json.")],
    form: Annotated[
        Literal["json", "csv"] | None, typer.Option("--format", help="Default: the file's extension.")
    ] = None,
    coach: Annotated[
        bool, typer.Option("--coach", help="Save the coach's and the panel's results instead, as JSON.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Save the stored chats as JSON, or as CSV for Excel."""
    from autoreply.coach.files import save_all
    from autoreply.export import save
    from autoreply.settings import expand_home

    with session(config, as_json) as (workspace, terminal):
        saved = (save_all if coach else save)(workspace, expand_home(file).absolute(), form, replace=force)
        if not terminal.dump(saved):
            terminal.say("coach.all_saved" if coach else "export.done", **saved)


@app.command(rich_help_panel="Your data")
def erase(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    logins: Annotated[bool, typer.Option("--logins", help="Also delete the browser's profile.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Erase the stored chats, drafts, prompts and logs for good."""
    from autoreply.cli.asking import confirm, has_terminal
    from autoreply.erase import erase

    with session(config, as_json) as (workspace, terminal):
        if not yes:
            terminal.say("erase.warning", "yellow", path=str(workspace.store.data_dir))
            if not has_terminal():
                raise BadInput("erase.needs_yes")
            if not confirm(terminal, "erase.ask"):
                raise Problem("asking.stopped")
        erased = erase(workspace, logins=logins)
        if not terminal.dump(erased):
            terminal.say("erase.done", "", **erased)
            terminal.say("erase.logins_gone" if logins else "erase.logins_kept")
