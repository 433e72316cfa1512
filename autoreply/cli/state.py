"""Commands that show or change whether the platforms are worked on."""

from autoreply.cli.app import Config, Json, PlatformName, app, chosen_platforms, exit_for_health, session


@app.command(rich_help_panel="Run")
def status(config: Config = None, as_json: Json = False) -> None:
    """Show each platform's health and today's counts."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        found = views.status(workspace)
        terminal.show(found, terminal.status)
        exit_for_health(found["platforms"])


@app.command(rich_help_panel="Run")
def pause(platform: PlatformName = None, config: Config = None, as_json: Json = False) -> None:
    """Stop reading and sending."""
    from autoreply import actions, views

    with session(config, as_json) as (workspace, terminal):
        actions.pause(workspace, chosen_platforms(workspace, platform))
        terminal.show(views.status(workspace), terminal.status)


@app.command(rich_help_panel="Run")
def resume(platform: PlatformName = None, config: Config = None, as_json: Json = False) -> None:
    """Continue after a pause, a captcha or a blanked page."""
    from autoreply import actions, views

    with session(config, as_json) as (workspace, terminal):
        actions.resume(workspace, chosen_platforms(workspace, platform))
        terminal.show(views.status(workspace), terminal.status)
