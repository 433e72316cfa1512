"""The coach's commands for stored results."""

from pathlib import Path
from typing import Annotated

import typer

from autoreply.cli.app import Config, Json, session
from autoreply.cli.coach import Force, ResultId, checked_path, coach_app, heading, show_result, show_saved
from autoreply.cli.terminal import plain


@coach_app.command("list", rich_help_panel="Results")
def list_(
    limit: Annotated[int, typer.Option(min=1, max=10**6, help="How many to show.")] = 50,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """List the stored results, newest first."""
    from autoreply.coach import results

    with session(config, as_json) as (workspace, terminal):
        found = results.newest(workspace, limit=limit)
        if terminal.dump([results.view(each) for each in found]):
            return
        for kept in found:
            terminal.console.print(plain(heading(terminal, kept)), soft_wrap=True)
        if not found:
            terminal.say("coach.none_yet")


@coach_app.command(rich_help_panel="Results")
def show(number: ResultId, config: Config = None, as_json: Json = False) -> None:
    """Show a stored result again. No model is called."""
    from autoreply.coach import results

    with session(config, as_json) as (workspace, terminal):
        show_result(terminal, results.find(workspace, number))


@coach_app.command(rich_help_panel="Results")
def export(
    number: ResultId,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as resume.md or interview.ics.")],
    force: Force = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Save a tailored résumé, with your contact details, or a confirmed calendar entry."""
    from autoreply.coach import results

    with session(config, as_json) as (workspace, terminal):
        kept = results.find(workspace, number)
        show_saved(terminal, kept, checked_path(kept.kind, file, force), force)
