"""Commands for what waits for the owner, and for what has been said."""

from typing import Annotated

import typer

from autoreply.cli.app import Config, Item, Json, app, session
from autoreply.cli.terminal import plain

PANEL = "Review"


@app.command(rich_help_panel=PANEL)
def inbox(config: Config = None, as_json: Json = False) -> None:
    """List what waits for you: drafts, holds, unsure sends and model failures."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        items = views.inbox(workspace)
        if not terminal.dump(items):
            for item in items:
                terminal.item(item)
            terminal.say("cli.inbox_help" if items else "cli.inbox_empty", "dim")


@app.command(rich_help_panel=PANEL)
def approve(
    item: Item,
    text: Annotated[str | None, typer.Option(help="Send this instead of the draft.")] = None,
    resume: Annotated[
        bool | None,
        typer.Option(help="Send the résumé too. Default: as drafted, if the text still announces it."),
    ] = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Queue an item for the next run."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        cleared = actions.approve(workspace, item, text, resume)
        draft, warnings = cleared.draft, [why.say(terminal.language) for why in cleared.reasons]
        queued = {"id": item, "text": draft.text, "with_resume": draft.with_resume, "warnings": warnings}
        if not terminal.dump(queued):
            terminal.say("cli.approved", text=terminal.draft(draft.text, draft.with_resume))
            for warning in warnings:
                terminal.say("cli.warning", "yellow", why=warning)


@app.command(rich_help_panel=PANEL)
def dismiss(item: Item, config: Config = None, as_json: Json = False) -> None:
    """Drop an item. The messages that it answers count as settled."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        actions.dismiss(workspace, item)
        if not terminal.dump({"id": item}):
            terminal.say("cli.dismissed", id=item)


@app.command(rich_help_panel=PANEL)
def history(config: Config = None, as_json: Json = False) -> None:
    """Show the stored conversations, and each decision's id."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        chats = views.history(workspace)
        if terminal.dump(chats):
            return
        for chat in chats:
            rows = [
                (
                    f"{each['at']:%m-%d %H:%M} {terminal.words('sender.' + each['sender'])}",
                    terminal.message(each),
                )
                for each in chat["messages"]
            ]
            rows += [
                (f"#{each['id']} {terminal.words('state.' + each['state'])}", each["reason"])
                for each in chat["decisions"]
            ]
            terminal.rows(terminal.chat_heading(chat), rows)
        if not chats:
            terminal.say("cli.history_empty")


@app.command(rich_help_panel=PANEL)
def why(item: Item, config: Config = None, as_json: Json = False) -> None:
    """Explain a decision: its prompts, the raw answers, the gate's verdict and the result."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        found = views.explanation(workspace, item)
        if terminal.dump(found):
            return
        for call in found["model_calls"]:
            rows = [(turn["role"], turn["content"]) for turn in call["prompt"]]
            rows.append((terminal.words("cli.raw_answer"), f"{call['answer']}\n{call['error']}".strip()))
            terminal.rows(plain(terminal.words("cli.prompt", model=call["model"]), "bold"), rows)
        terminal.item(found)
