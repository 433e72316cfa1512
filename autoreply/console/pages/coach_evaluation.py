"""Answer evaluation: the coach's page, and `GET /evaluation` for scripts."""

from fastapi import APIRouter, Response

from autoreply.agent.prompts import quote
from autoreply.coach import results
from autoreply.coach.evaluation import KIND, MAX_CHARS, Evaluation, checked, evaluate
from autoreply.console.coaching import ChatInQuery, PostedSource, Source, address, render
from autoreply.console.events import EventStream
from autoreply.console.web import RowId, Visit, Words
from autoreply.phrases import BadInput

router = APIRouter()


@router.get("/evaluation")
def for_scripts(
    visit: Visit, query: str = "", answer: str = "", chat: ChatInQuery = 0, job: str = ""
) -> Response:
    # An EventSource asks again whenever a stream ends, naming the last id that it saw. Only 204 stops it.
    if "last-event-id" in visit.request.headers:
        return Response(status_code=204)
    try:
        query, answer = checked("question", query), checked("answer", answer)
        material = Source(chat, job).material(visit)
    except BadInput as fault:
        return EventStream.refusing(visit, fault)

    async def work(events: EventStream) -> None:
        events.message("START", id="1")
        judged = await evaluate(visit.workspace, material, query, answer)
        events.message(quote(judged.verdict.model_dump()))
        events.message("END")

    return EventStream(visit, work)


@router.get("/coach/evaluation")
def form(visit: Visit, chat: ChatInQuery = 0) -> Response:
    return render(visit, "coach/evaluation.html", KIND, Source(chat), found=None, limits=MAX_CHARS)


@router.post("/coach/evaluation")
def run(visit: Visit, source: PostedSource, question: Words = "", answer: Words = "") -> Response:
    material = source.material(visit)

    async def work(events: EventStream) -> None:
        judged = await evaluate(visit.workspace, material, question, answer)
        events.emit("done", address(judged.kept))

    return EventStream(visit, work)


@router.get("/coach/evaluation/{number}")
def show(visit: Visit, number: RowId) -> Response:
    kept = results.find(visit.workspace, number, [KIND])
    source = Source(kept.chat_id or 0, kept.job.description if kept.job else "")
    found = Evaluation.model_validate(kept.content)
    return render(visit, "coach/evaluation.html", KIND, source, kept=kept, found=found, limits=MAX_CHARS)
