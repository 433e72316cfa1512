"""Commands for the facts that may be said to recruiters."""

from typing import Annotated

import typer

from autoreply.cli.app import Config, Json, app, session
from autoreply.cli.terminal import plain

facts = typer.Typer(help="List, add and remove what may be said about you.", no_args_is_help=True)
app.add_typer(facts, name="facts", rich_help_panel="Review")

Name = Annotated[str, typer.Argument(metavar="NAME", help="A label such as 到岗时间, or a question.")]


@facts.command("list")
def list_facts(config: Config = None, as_json: Json = False) -> None:
    """Show your facts."""
    from autoreply import views

    with session(config, as_json) as (workspace, terminal):
        found = views.facts(workspace)
        if terminal.dump(found):
            return
        for fact in found:
            terminal.console.print(plain(fact["name"], "bold"), plain(fact["value"]), sep="  ")
            for question in fact["questions"]:
                terminal.console.print(plain(f"  {question}", "dim"))
        if not found:
            terminal.say("facts.none")


@facts.command()
def add(
    name: Name,
    value: Annotated[str, typer.Argument(metavar="TEXT", help="What may be said.")],
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Add a fact, or replace the one of that name."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        kept = actions.add_fact(workspace, name, value)
        if not terminal.dump(vars(kept)):
            terminal.fact_kept(**vars(kept))


@facts.command()
def remove(name: Name, config: Config = None, as_json: Json = False) -> None:
    """Remove a fact."""
    from autoreply import actions

    with session(config, as_json) as (workspace, terminal):
        actions.remove_fact(workspace, name)
        if not terminal.dump({"name": name}):
            terminal.say("facts.removed", name=name)
