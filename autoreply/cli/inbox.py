"""Commands for what waits for the owner, and for what has been said."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from autoreply.cli.app import Config, Item, Json, app, session
from autoreply.cli.takeover import Which, chat_named
from autoreply.cli.terminal import Terminal, plain

if TYPE_CHECKING:
    from autoreply.outcomes import Cleared

PANEL = "Review"


@app.command(rich_help_panel=PANEL)
def inbox(config: Config = None, as_json: Json = False) -> None:
    """List what waits for you: possible scams and urgent chats first, then questions, drafts and failures."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        items = views.inbox(workspace)
        if not terminal.dump(items):
            for item in items:
                terminal.item(item)
            terminal.say("cli.inbox_help" if items else "cli.inbox_empty", "dim")
            if any(item["question"] for item in items):
                terminal.say("cli.answer_help", "dim")
            if any(part["state"] == "unsure" for item in items for part in item["parts"]):
                terminal.say("cli.unsure_help", "dim")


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
        queued = _queued(terminal, cleared)
        if not terminal.dump({"id": item} | queued):
            _say_queued(terminal, **queued)


@app.command(rich_help_panel=PANEL)
def answer(
    item: Item,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Your answer, as the recruiter will read it.")],
    remember: Annotated[bool, typer.Option("--remember", help="Keep the answer as a fact.")] = False,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Keep it under this name, not the question.")
    ] = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Answer an item's question. A dry run only remembers the answer."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        cleared, kept = actions.answer(workspace, item, text, remember=remember, name=name)
        queued, fact = cleared and _queued(terminal, cleared), kept and vars(kept)
        if terminal.dump({"id": item, "queued": queued, "fact": fact}):
            return
        if queued:
            _say_queued(terminal, **queued)
        if fact:
            terminal.fact_kept(**fact)


@app.command(rich_help_panel=PANEL)
def write(
    which: Which,
    text: Annotated[str, typer.Option(help="Your message, as the recruiter will read it.")],
    after: Annotated[
        str | None,
        typer.Option(metavar="MESSAGE", help="The id of the last message you saw. A newer one stops it."),
    ] = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Queue a message of your own, in place of any draft in that chat."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        item, cleared = actions.write(workspace, chat_named(which), text, after=after)
        queued = _queued(terminal, cleared)
        if not terminal.dump({"id": item} | queued):
            _say_queued(terminal, **queued)


def _queued(terminal: Terminal, cleared: "Cleared") -> dict[str, Any]:
    warnings = [why.say(terminal.language) for why in cleared.reasons]
    return {"text": cleared.draft.text, "with_resume": cleared.draft.with_resume, "warnings": warnings}


def _say_queued(terminal: Terminal, text: str, with_resume: bool, warnings: list[str]) -> None:
    terminal.say("cli.approved", text=terminal.draft(text, with_resume))
    for warning in warnings:
        terminal.say("cli.warning", "yellow", why=warning)


@app.command(rich_help_panel=PANEL)
def dismiss(
    item: Item,
    arrived: Annotated[
        bool, typer.Option("--arrived", help="You found this unsure send on the site: record it as sent.")
    ] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Drop an item. The messages that it answers count as settled."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        (actions.confirm_arrival if arrived else actions.dismiss)(workspace, item)
        if not terminal.dump({"id": item}):
            terminal.say("cli.arrived" if arrived else "cli.dismissed", id=item)


@app.command(rich_help_panel=PANEL)
def history(config: Config = None, as_json: Json = False) -> None:
    """Show the stored conversations, and each decision's id."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        chats = views.history(workspace)
        if terminal.dump(chats):
            return
        for chat in chats:
            yours = terminal.words("cli.yours") if chat["taken_over"] else ""
            rows = [(terminal.words("cli.chat_id"), f"{chat['platform']} {chat['conversation_id']} {yours}")]
            rows += [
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
