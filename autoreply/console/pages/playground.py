"""Shows what would become of a message or a job, step by step."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Response
from sqlalchemy import select

from autoreply import playground
from autoreply.console.web import Visit, Visitor, Words
from autoreply.contract import Job, Sender
from autoreply.phrases import BadInput
from autoreply.steps import Stage
from autoreply.store.tables import Chat, StoredMessage

router = APIRouter(prefix="/playground")

CHATS_OFFERED = 50
MAX_CHARS = 10_000
MAX_ID = 2**63 - 1
STAGE_OF_TASK = {"reply": Stage.MODEL, "greeting": Stage.MODEL, "second_opinion": Stage.SECOND_OPINION}


@router.get("")
def show(visit: Visit, chat: Annotated[int, Query(ge=0, le=MAX_ID)] = 0) -> Response:
    return _page(visit, {"chat": chat, "text": "", "job": "", "company": ""})


@router.post("")
async def run(
    visit: Visit,
    chat: Annotated[int, Form(ge=0, le=MAX_ID)] = 0,
    text: Words = "",
    job: Words = "",
    company: Words = "",
) -> Response:
    typed = {"chat": chat, "text": text, "job": job, "company": company}
    workspace, said = visit.workspace, text.strip()
    try:
        if len(said + job + company) > MAX_CHARS:
            raise BadInput("console_playground.too_long", limit=MAX_CHARS)
        situation = await (
            asyncio.to_thread(playground.stored, workspace, chat, said)
            if chat
            else asyncio.to_thread(playground.made_up, workspace, said, job.strip(), company.strip())
        )
    except BadInput as fault:
        return _page(visit, typed, 400, fault=fault.phrase)
    return _page(visit, typed, trace=await playground.trace(workspace, situation))


@router.get("/greeting")
def show_greeting(visit: Visit) -> Response:
    return _render(visit, "playground_greeting.html", job=Job(""))


@router.post("/greeting")
async def run_greeting(
    visit: Visit,
    title: Words = "",
    company: Words = "",
    salary: Words = "",
    city: Words = "",
    experience: Words = "",
    degree: Words = "",
    description: Words = "",
    headhunter: Annotated[bool, Form()] = False,
) -> Response:
    job = Job(title.strip(), company, salary, city, experience, degree, description, "", headhunter or None)
    try:
        if len(title + company + salary + city + experience + degree + description) > MAX_CHARS:
            raise BadInput("console_playground.too_long", limit=MAX_CHARS)
        situation = await asyncio.to_thread(playground.found, visit.workspace, job)
    except BadInput as fault:
        return _render(visit, "playground_greeting.html", 400, job=job, fault=fault.phrase)
    trace = await playground.trace(visit.workspace, situation, greet=True)
    return _render(visit, "playground_greeting.html", job=job, trace=trace)


def _page(visit: Visitor, typed: dict[str, Any], status: int = 200, **found: Any) -> Response:
    spoken_to = select(Chat).where(Chat.messages.any(StoredMessage.sender == Sender.RECRUITER))
    with visit.workspace.store.reading() as db:
        chats = list(db.scalars(spoken_to.order_by(Chat.last_at.desc()).limit(CHATS_OFFERED)))
        if (chosen := db.get(Chat, typed["chat"])) and chosen not in chats:
            chats.insert(0, chosen)
    return _render(visit, "playground.html", status, typed=typed, chats=chats, **found)


def _render(visit: Visitor, template: str, status: int = 200, **found: Any) -> Response:
    values = {"fault": None, "trace": None, "problems": visit.workspace.problems(), "stages": STAGE_OF_TASK}
    return visit.render(template, status, **values | found)
