"""Commands that keep a model's key in the system keyring."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from autoreply.cli.app import Config, Json, app, reporting
from autoreply.cli.terminal import Terminal
from autoreply.phrases import Problem

key = typer.Typer(help="Keep a model's key in the system keyring.", no_args_is_help=True)
app.add_typer(key, name="key", rich_help_panel="Get started")

Name = Annotated[str, typer.Argument(metavar="NAME", help="As in api_key_env, such as DEEPSEEK_API_KEY.")]


@key.command("set")
def set_key(name: Name, config: Config = None, as_json: Json = False) -> None:
    """Store a key. It is asked for, or read from standard input, so that no shell history holds it."""
    from autoreply import keys

    with _terminal(config, as_json) as terminal:
        keys.check_name(name)
        keys.store(name, _read_key(terminal, name))
        _report(terminal, "key.stored", name)


@key.command()
def remove(name: Name, config: Config = None, as_json: Json = False) -> None:
    """Remove a stored key."""
    from autoreply import keys

    with _terminal(config, as_json) as terminal:
        keys.remove(name)
        _report(terminal, "key.removed", name)


@contextmanager
def _terminal(config: Path | None, as_json: bool) -> Iterator[Terminal]:
    from autoreply.config import config_path, load_settings

    with reporting(as_json) as terminal:
        with suppress(Problem):  # only the language is wanted, and a key may come before the settings
            terminal.language = load_settings(config_path(config)).language
        yield terminal


def _read_key(terminal: Terminal, name: str) -> str:
    from getpass import getpass

    if sys.stdin.isatty():
        with suppress(EOFError):
            return getpass(terminal.words("key.ask", name=name) + ": ")
        return ""
    return sys.stdin.buffer.read(65_536).decode("utf-8-sig", "replace")  # PowerShell may send a BOM


def _report(terminal: Terminal, code: str, name: str) -> None:
    shadowed = bool(os.environ.get(name, "").strip())
    if not terminal.dump({"name": name, "in_environment": shadowed}):
        terminal.say(code, name=name)
        if shadowed:
            terminal.say("key.shadowed", "yellow", name=name)
