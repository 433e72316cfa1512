"""Commands that drive the browser."""

import asyncio
from typing import Annotated

import typer

from autoreply.cli.app import (
    Config,
    Json,
    PlatformName,
    app,
    chosen_platforms,
    exit_for_health,
    reporting,
    session,
)
from autoreply.cli.console import Open
from autoreply.registry import adapter_class


@app.command(rich_help_panel="Get started")
def demo(
    show: Annotated[
        bool, typer.Option("--show", help="Show the browser's windows, at a person's pace.")
    ] = False,
    console: Annotated[
        bool, typer.Option("--console", help="Leave the drafts to you in the web console, until you stop it.")
    ] = False,
    open_browser: Open = True,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Watch a morning on offline replicas. Needs no account, key or settings."""
    from autoreply.cli.tour import host, play

    with reporting(as_json) as terminal:
        if console:
            host(terminal, show=show, open_browser=open_browser)
        else:
            play(terminal, show=show)


@app.command(rich_help_panel="Get started")
def login(
    platform: PlatformName = None,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds to wait for you.")] = 300,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Open the sites so that you can sign in. The browser remembers it."""
    from autoreply import views
    from autoreply.daemon import requests
    from autoreply.daemon.login import open_to_login

    with session(config, as_json) as (workspace, terminal):
        names = chosen_platforms(workspace, platform)
        wanted = open_to_login(workspace, names)
        for name in wanted:
            terminal.say("cli.sign_in", site=adapter_class(name).title)
        asyncio.run(requests.perform(workspace, "login", wanted, seconds=timeout))
        status = views.status(workspace)
        status["platforms"] = {name: status["platforms"][name] for name in names}
        if not terminal.dump(status):
            for name, found in status["platforms"].items():
                code = "cli.not_signed_in" if found["state"] not in ("ok", "paused") else "cli.signed_in"
                terminal.say(code, site=adapter_class(name).title, why=found["detail"])
        exit_for_health(status["platforms"], retrying=1)


@app.command(rich_help_panel="Run")
def run(
    once: Annotated[bool, typer.Option("--once", help="Work through what waits, then exit.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Send nothing, whatever the mode.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Answer messages as they come, sending what the mode allows, until you stop it."""
    from autoreply import views
    from autoreply.cli.progress import Narrator, narrating
    from autoreply.daemon.forever import run_forever
    from autoreply.daemon.once import run_once
    from autoreply.settings import Mode

    with session(config, as_json, dry_run=dry_run) as (workspace, terminal):
        if workspace.settings.mode is Mode.DRY_RUN:
            terminal.say("cli.dry_run_notice", "cyan")
            terminal.console.line()
        if not once:
            asyncio.run(run_forever(workspace, Narrator(workspace, terminal)))
            terminal.say("daemon.stopped")
            if as_json:
                terminal.dump(views.status(workspace))
            return
        with narrating(workspace, terminal) as narrator:
            asyncio.run(run_once(workspace, narrator))
        status = views.status(workspace)
        if not terminal.dump(status | {"chats": list(narrator.items.values())}):
            terminal.status(status)
        exit_for_health(status["platforms"], retrying=1)
