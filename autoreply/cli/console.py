"""The command that opens the web console."""

import signal
import sys
import time
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from autoreply.cli.app import Config, Json, app, session
from autoreply.cli.terminal import Terminal

Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the console in your browser.")]


@app.command(rich_help_panel="Review")
def console(open_browser: Open = True, config: Config = None, as_json: Json = False) -> None:
    """Open the web console. If no daemon serves it, this does, until you stop it."""
    from autoreply.console import address
    from autoreply.console.server import serving

    with session(config, as_json, or_last_good=True) as (workspace, terminal):
        if found := address.find(workspace.store.data_dir):
            terminal.say("console.address", url=found.url)
            hand_over(terminal, found.url, open_browser)
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), serving(workspace) as found:
            terminal.console_address(found, workspace.settings.console.port)
            terminal.say("console.serving", "dim")
            hand_over(terminal, found.url, open_browser)
            while True:
                time.sleep(3600)  # on Windows, Ctrl-C ends a sleep but not a wait for a lock


def hand_over(terminal: Terminal, url: str, open_browser: bool) -> None:
    terminal.dump({"console_url": url}, indent=None)
    sys.stdout.flush()  # a script is waiting for the line, and the process goes on
    if open_browser:
        webbrowser.open(url)
