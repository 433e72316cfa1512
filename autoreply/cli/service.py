"""Commands that start the daemon at login."""

from pathlib import Path

import typer

from autoreply.cli.app import Config, Json, app, reporting, session
from autoreply.cli.terminal import Terminal, plain
from autoreply.phrases import Phrase, Problem

commands = typer.Typer(help="Start autoreply whenever you log in.", no_args_is_help=True)
app.add_typer(commands, name="service", rich_help_panel="Run")


@commands.command()
def install(config: Config = None, as_json: Json = False) -> None:
    """Start it now, and at every login."""
    from autoreply import service

    with session(config, as_json) as (workspace, terminal):
        workspace.resume()  # a fault is seen here, and would not be in the background
        manager = service.manager()
        manager.install(service.command(workspace.config))
        terminal.say("service.installed", path=str(manager.file), mode=workspace.settings.mode)
        _report(terminal, manager.status(), service.warnings(workspace.settings))


@commands.command()
def uninstall(config: Config = None, as_json: Json = False) -> None:
    """Stop it, and no longer start it. Settings and history stay."""
    from autoreply import service

    with reporting(as_json) as terminal:
        _read_settings(terminal, config)
        manager = service.manager()
        terminal.say("service.removed" if manager.uninstall() else "service.absent")
        _report(terminal, manager.status(), [])


@commands.command()
def status(config: Config = None, as_json: Json = False) -> None:
    """Show whether it is installed and running."""
    from autoreply import service

    with reporting(as_json) as terminal:
        warnings = _read_settings(terminal, config)
        found = service.manager().status()
        state = "running" if found["running"] else "stopped" if found["installed"] else "absent"
        terminal.say(f"service.{state}")
        _report(terminal, found, warnings if found["installed"] else [])


def _read_settings(terminal: Terminal, config: Path | None) -> list[Phrase]:
    """Sets the language and returns warnings. Broken settings must not stand in the way of uninstalling."""
    from autoreply import service
    from autoreply.config import config_path, load_settings

    try:
        settings = load_settings(config_path(config))
    except Problem as problem:
        return [problem.phrase]
    terminal.language = settings.language
    return service.warnings(settings)


def _report(terminal: Terminal, status: dict[str, bool | str], warnings: list[Phrase]) -> None:
    said = [warning.say(terminal.language) for warning in warnings]
    if not terminal.dump({**status, "warnings": said}):
        for warning in said:
            terminal.console.print(plain(warning, "yellow"), soft_wrap=True)
