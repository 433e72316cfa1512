"""The mock interview. One request stores an answer, and another streams what comes next."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from autoreply.coach import mock_interview, results
from autoreply.coach.evaluation import MAX_CHARS
from autoreply.coach.mock_interview import KIND, MAX_TURNS, USUAL_TURNS, Interview
from autoreply.console.coaching import ChatInQuery, PostedSource, Source, render
from autoreply.console.events import EventStream
from autoreply.console.web import RowId, Visit, Visitor, Words

router = APIRouter(prefix="/coach/mock")


@router.get("")
def form(visit: Visit, chat: ChatInQuery = 0) -> Response:
    return render(visit, "coach/mock.html", KIND, Source(chat), kept=None, usual=USUAL_TURNS, most=MAX_TURNS)


@router.post("")
def start(visit: Visit, source: PostedSource, turns: Annotated[int, Form()] = USUAL_TURNS) -> Response:
    number = mock_interview.start(visit.workspace, source.material(visit), turns)
    response = _page(visit, number, goes_on=True)
    response.headers["HX-Push-Url"] = f"{router.prefix}/{number}"
    return response


@router.get("/{number}")
def show(visit: Visit, number: RowId) -> Response:
    return _page(visit, number, goes_on=False)  # a link from anywhere can lead here, and must cost nothing


@router.post("/{number}/answer")
def answer(
    visit: Visit,
    number: RowId,
    turn: Annotated[int, Form()] = 0,
    answer: Words = "",
    end: Annotated[bool, Form()] = False,
) -> Response:
    if answer.strip() or not end:
        mock_interview.answer(visit.workspace, number, turn, answer)
    if end:
        mock_interview.end(visit.workspace, number)
    return _page(visit, number, goes_on=True)


@router.post("/{number}/next")
def go_on(visit: Visit, number: RowId) -> Response:
    workspace = visit.workspace
    turns = mock_interview.load(workspace, number).turns

    async def work(events: EventStream) -> None:
        # Each does nothing unless it is due.
        await mock_interview.ask_next(workspace, number, lambda piece: events.emit("words", piece))
        async for turn in mock_interview.report(workspace, number):
            events.emit("status", visit.say("practice.judging", turn=turn, turns=turns))

    return EventStream(visit, work)


def _page(visit: Visitor, number: int, *, goes_on: bool) -> Response:
    kept = results.find(visit.workspace, number, [KIND])
    values = {"kept": kept, "interview": Interview.model_validate(kept.content), "goes_on": goes_on}
    return render(visit, "coach/mock.html", KIND, Source(kept.chat_id or 0), limits=MAX_CHARS, **values)
