"""Commands that say who answers a chat."""

from typing import Annotated

import typer

from autoreply.cli.app import Config, Json, app, session
from autoreply.phrases import BadInput

Which = Annotated[
    list[str],
    typer.Argument(metavar="ID | PLATFORM CONVERSATION", help="As `inbox` or `history` shows them."),
]


@app.command(rich_help_panel="Review")
def takeover(which: Which, config: Config = None, as_json: Json = False) -> None:
    """Answer a chat yourself: nothing is sent there unless you approve it."""
    from autoreply import actions, views

    with session(config, as_json) as (workspace, terminal):
        chat = views.chat(workspace, actions.take_over(workspace, chat_named(which)))
        if not terminal.dump(chat):
            terminal.say("cli.taken_over", chat=terminal.chat_heading(chat).plain)


@app.command(rich_help_panel="Review")
def handback(which: Which, config: Config = None, as_json: Json = False) -> None:
    """Let autoreply answer a chat again. Also lifts a scam flag and the standing back."""
    from autoreply import actions, views

    with session(config, as_json) as (workspace, terminal):
        chat = views.chat(workspace, actions.hand_back(workspace, chat_named(which)))
        if not terminal.dump(chat):
            terminal.say("cli.handed_back", chat=terminal.chat_heading(chat).plain)


def chat_named(words: list[str]) -> int | tuple[str, str]:
    match words:
        case [item] if item.isdecimal() and len(item) < 19:  # SQLite's integers end there
            return int(item)
        case [platform, conversation]:
            return platform, conversation
    raise BadInput("action.which_chat")
