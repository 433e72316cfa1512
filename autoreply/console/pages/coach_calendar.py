"""Shows how a chat's interview time reads, for the owner to confirm."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import NaiveDatetime

from autoreply.clock import CHINA
from autoreply.coach import appointment, results
from autoreply.coach.appointment import KIND, USUAL_MINUTES, Appointment, spelled
from autoreply.coach.material import Material
from autoreply.console.coaching import ChatInQuery, PostedSource, Source, address, render
from autoreply.console.web import RowId, Visit, Words
from autoreply.phrases import BadInput

router = APIRouter(prefix="/coach/calendar")

ChinaTime = Annotated[NaiveDatetime | None, Form()]


@router.get("")
def read(visit: Visit, chat: ChatInQuery = 0) -> Response:
    material = Source(chat).material(visit)
    reading, now = appointment.proposal(material), material.situation.now
    values = {
        "messages": reading.messages,
        "certain": reading.certain(now),
        "doubts": reading.doubts(now) if chat else [],
        "choices": reading.choices(now),
        "minutes": reading.minutes or USUAL_MINUTES,
        "seen": _stamp(material),
    }
    return render(visit, "coach/calendar_form.html", KIND, Source(chat), spelled=spelled, **values)


@router.post("")
def confirm(
    visit: Visit,
    source: PostedSource,
    seen: Words = "",
    start: ChinaTime = None,
    choice: ChinaTime = None,
    minutes: Annotated[int | None, Form(ge=1, le=24 * 60)] = None,
    where: Words = "",
) -> Response:
    material = source.material(visit)
    if seen != _stamp(material):
        raise BadInput("calendar.moved_on")
    if (chosen := start or choice) is None:
        raise BadInput("calendar.pick_one")
    kept = appointment.confirm(visit.workspace, material, chosen.replace(tzinfo=CHINA), minutes, where)
    return visit.redirect(address(kept))


@router.get("/{number}")
def show(visit: Visit, number: RowId) -> Response:
    kept = results.find(visit.workspace, number, [KIND])
    values = {"kept": kept, "result": Appointment.model_validate(kept.content)}
    return render(visit, "coach/calendar.html", KIND, Source(kept.chat_id or 0), **values)


def _stamp(material: Material) -> str:
    """Changes with any message that bears on the time, and with no other."""
    return " ".join(each.id for each in appointment.proposal(material).messages)
