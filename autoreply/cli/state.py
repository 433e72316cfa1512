"""Commands that show or change whether the platforms are worked on."""

import typer

from autoreply.cli.app import Config, Json, PlatformName, app, chosen_platforms, exit_for_health, session
from autoreply.phrases import BadInput


@app.command(rich_help_panel="Run")
def status(config: Config = None, as_json: Json = False) -> None:
    """Show whether the daemon runs, each platform's health, and today's counts."""
    from autoreply import views

    with session(config, as_json, or_last_good=True) as (workspace, terminal):
        found = views.status(workspace)
        terminal.show(found, terminal.status)
        if found["settings_problem"]:
            raise typer.Exit(BadInput.exit_status)
        exit_for_health(found["platforms"])


@app.command(rich_help_panel="Run")
def pause(platform: PlatformName = None, config: Config = None, as_json: Json = False) -> None:
    """Stop reading and sending."""
    from autoreply import actions, views

    with session(config, as_json, or_last_good=True) as (workspace, terminal):
        actions.pause(workspace, chosen_platforms(workspace, platform))
        terminal.show(views.status(workspace), terminal.status)


@app.command(rich_help_panel="Run")
def resume(platform: PlatformName = None, config: Config = None, as_json: Json = False) -> None:
    """Continue after a pause, a captcha or a blanked page."""
    from autoreply import actions, views

    with session(config, as_json, or_last_good=True) as (workspace, terminal):
        actions.resume(workspace, chosen_platforms(workspace, platform))
        terminal.show(views.status(workspace), terminal.status)
