"""The command that shows the job filters, and changes them from plain words."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from autoreply.cli.app import Config, Json, app, session
from autoreply.cli.terminal import Terminal, plain
from autoreply.phrases import say_all

if TYPE_CHECKING:
    from autoreply.greet.plain_words import Proposal, Turned

JOBS_SHOWN = 10


@app.command(rich_help_panel="Run")
def filters(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS]", help="Such as: 杭州或远程，25K 以上，不要外包")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Save without asking.")] = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show your job filters, or change them by saying what you want."""
    import asyncio

    from autoreply.cli.asking import confirm, has_terminal
    from autoreply.greet import plain_words

    with session(config, as_json) as (workspace, terminal):
        if not words:
            terminal.show(plain_words.in_force(workspace.settings), lambda found: _list(terminal, found))
            return
        proposal = asyncio.run(plain_words.propose(workspace, " ".join(words)))
        _preview(terminal, proposal)
        saved = bool(proposal.changes) and (yes or (has_terminal() and confirm(terminal, "filter.ask")))
        if saved:
            plain_words.save(workspace, proposal.version, proposal.changes)
            terminal.say("filter.saved", "green")
        elif proposal.changes:
            terminal.say("asking.stopped" if has_terminal() else "filter.needs_yes", "yellow")
        terminal.dump(_as_json(terminal, proposal) | {"saved": saved})


def _list(terminal: Terminal, in_force: dict[str, Any]) -> None:
    from autoreply.greet.plain_words import spell

    rows = [(key, say_all([spell(value)], terminal.language)) for key, value in in_force.items()]
    terminal.rows(plain(terminal.words("filter.in_force"), "bold"), rows)
    terminal.say("filter.how_to_change", "dim")


def _preview(terminal: Terminal, proposal: "Proposal") -> None:
    from autoreply.greet.plain_words import spell

    rows = [
        (key, terminal.words("filter.change", old=spell(proposal.before[key]), new=spell(new)))
        for key, new in proposal.changes.items()
    ]
    terminal.rows(plain(terminal.words("filter.changes" if rows else "filter.no_changes"), "bold"), rows)
    for words in proposal.unexpressed:
        terminal.say("filter.unexpressed", "yellow", words=words)
    if rows:
        effect = proposal.effect
        terminal.say("filter.effect" if effect.seen else "filter.none_seen", **vars(effect))
        _jobs(terminal, "filter.newly_pass", effect.newly_pass)
        _jobs(terminal, "filter.newly_fail", effect.newly_fail)


def _jobs(terminal: Terminal, heading: str, turned: list["Turned"]) -> None:
    if turned:
        terminal.say(heading, "bold", count=len(turned))
    for each in turned[:JOBS_SHOWN]:
        name = " · ".join(filter(None, (each.job.title, each.job.company)))
        why = say_all(each.reasons, terminal.language)
        terminal.console.print(plain(f"  {name}"), plain(why, "dim"), sep="  ", soft_wrap=True)
    if len(turned) > JOBS_SHOWN:
        terminal.say("filter.more", "dim", count=len(turned) - JOBS_SHOWN)


def _as_json(terminal: Terminal, proposal: "Proposal") -> dict[str, Any]:
    def jobs(turned: list["Turned"]) -> list[dict[str, Any]]:
        return [
            {
                "platform": each.platform,
                "job": vars(each.job),
                "reason": say_all(each.reasons, terminal.language),
            }
            for each in turned
        ]

    effect = proposal.effect
    return {
        "changes": {key: {"from": proposal.before[key], "to": new} for key, new in proposal.changes.items()},
        "unexpressed": proposal.unexpressed,
        "seen": effect.seen,
        "passing": effect.passing,
        "newly_pass": jobs(effect.newly_pass),
        "newly_fail": jobs(effect.newly_fail),
    }
