"""The command that turns a chat's interview time into a calendar file."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from autoreply.cli.app import Config, Json, session
from autoreply.cli.asking import ask, confirm, has_terminal
from autoreply.cli.coach import (
    PRINTERS,
    Force,
    JobFile,
    OutFile,
    WhichChat,
    checked_path,
    coach_app,
    material_from,
    show_saved,
)
from autoreply.cli.terminal import Terminal, plain
from autoreply.phrases import BadInput

if TYPE_CHECKING:
    from autoreply.coach.when.chat import Reading
    from autoreply.store.tables import Preparation


@coach_app.command()
def calendar(
    chat: WhichChat = None,
    job: JobFile = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help='Confirm this China time, such as "2027-01-06 15:00".')
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Confirm the chat's time, if it is unambiguous.")
    ] = False,
    minutes: Annotated[
        int | None,
        typer.Option(min=1, max=24 * 60, help="How long it lasts. Default: as the chat says, or 60."),
    ] = None,
    where: Annotated[str, typer.Option(metavar="PLACE", help="An address or a meeting link.")] = "",
    out: OutFile = None,
    force: Force = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Read the interview's time in a chat and, once you confirm it, write interview-ID.ics."""
    from autoreply.coach import appointment

    with session(config, as_json) as (workspace, terminal):
        if chat is None and at is None:
            raise BadInput("calendar.which_chat")
        path = out and checked_path(appointment.KIND, out, force)
        material, now = material_from(workspace, chat, job), workspace.clock.now()
        if at is not None:
            start: datetime | None = appointment.typed_time(at, now)
        else:
            start = _confirmed(terminal, appointment.proposal(material), now, yes)
        if start:
            show_saved(terminal, appointment.confirm(workspace, material, start, minutes, where), path, force)


def _confirmed(terminal: Terminal, reading: "Reading", now: datetime, yes: bool) -> datetime | None:
    from autoreply.coach.appointment import typed_time

    certain, choices = reading.certain(now), reading.choices(now)
    _print_reading(terminal, reading, now)
    if yes and not certain:
        raise BadInput("calendar.needs_at")
    if yes or (certain and has_terminal() and confirm(terminal, "calendar.is_it_right")):
        return certain
    if not has_terminal():
        doubts = [each.say(terminal.language) for each in reading.doubts(now)]
        terminal.dump({"id": None, "start": certain, "choices": choices, "doubts": doubts})
        terminal.say("calendar.needs_yes" if certain else "calendar.needs_at", "yellow")
        return None
    numbered = {} if certain else {str(place): each for place, each in enumerate(choices, 1)}

    def read(answer: str) -> datetime | None:
        return numbered.get(answer) or typed_time(answer, now) if answer else None

    return ask(terminal, "calendar.ask_choice" if numbered else "calendar.ask_time", read)


def _print_reading(terminal: Terminal, reading: "Reading", now: datetime) -> None:
    from autoreply.coach.appointment import spelled

    rows = [
        (f"{terminal.words('sender.' + each.sender)} {spelled(each.at).say(terminal.language)}", each.text)
        for each in reading.messages
    ]
    if rows:
        terminal.rows(plain(terminal.words("calendar.messages"), "bold"), rows)
    if certain := reading.certain(now):
        terminal.say("calendar.reads_as", "bold", moment=spelled(certain))
        return
    for doubt in reading.doubts(now):
        terminal.console.print(plain(doubt.say(terminal.language), "yellow"), soft_wrap=True)
    for place, choice in enumerate(reading.choices(now), 1):
        terminal.console.print(plain(f"  {place}. {spelled(choice).say(terminal.language)}"))


def _print_appointment(terminal: Terminal, kept: "Preparation") -> None:
    from autoreply.coach.appointment import Appointment

    entry = Appointment.model_validate(kept.content)
    rows = [(terminal.words("calendar.when"), entry.span.say(terminal.language))]
    rows += [(terminal.words("calendar.where"), entry.location)] if entry.location else []
    terminal.rows(plain(entry.title), rows)


PRINTERS["calendar"] = _print_appointment
