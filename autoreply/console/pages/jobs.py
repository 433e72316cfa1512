"""The jobs that searches have found, the rounds that find them, and the filters in plain words."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response
from pydantic import Json
from sqlalchemy import ColumnElement, func

from autoreply.console.web import Visit, Visitor, Words
from autoreply.daemon import presence
from autoreply.greet import leads, plain_words, rounds
from autoreply.greet.leads import Standing
from autoreply.phrases import BadInput, Problem
from autoreply.records.search import MAX_QUERY_CHARS
from autoreply.store.tables import Lead

router = APIRouter(prefix="/jobs")

PAGE_SIZE = 25
SEARCHED = ("$.job.title", "$.job.company", "$.job.city", "$.recruiter")


@router.get("")
def show(
    visit: Visit,
    q: str = "",
    platform: str = "",
    standing: Standing | Literal[""] = "",
    page: Annotated[int, Query(ge=1, le=10**9)] = 1,
    saved: bool = False,
) -> Response:
    if len(q) > MAX_QUERY_CHARS:
        raise BadInput("console_conversations.query_too_long", limit=MAX_QUERY_CHARS)
    return _page(visit, q, platform, standing, page, saved=saved)


@router.post("/round")
def start_round(visit: Visit) -> Response:
    workspace = visit.workspace
    if presence.find(workspace.store.data_dir) is None:
        raise BadInput("console_jobs.no_daemon")
    rounds.start(workspace, workspace.settings.platforms.enabled)
    return visit.redirect("/jobs")


@router.post("/round/stop")
def stop_round(visit: Visit) -> Response:
    with visit.workspace.store.transaction() as db:
        rounds.stop(db, visit.workspace.clock.now())
    return visit.redirect("/jobs")


@router.post("/filters")
async def preview_filters(visit: Visit, words: Words = "") -> Response:
    try:
        return _page(visit, words=words, proposal=await plain_words.propose(visit.workspace, words))
    except Problem as problem:
        return _page(visit, status=400, words=words, fault=problem.phrase)


@router.post("/filters/save")
def save_filters(
    visit: Visit, version: Annotated[str, Form()], changes: Annotated[Json[dict[str, Any]], Form()]
) -> Response:
    plain_words.save(visit.workspace, version, changes)
    return visit.redirect("/jobs?saved=1")


def _page(
    visit: Visitor,
    q: str = "",
    platform: str = "",
    standing: str = "",
    page: int = 1,
    status: int = 200,
    **form: Any,
) -> Response:
    settings = visit.workspace.settings
    where = [*map(_mentions, q.split()), *([Lead.platform == platform] if platform else [])]
    with visit.workspace.store.reading() as db:
        counts = leads.counts(db, *where)
        pages = max(1, -(-counts[standing or "found"] // PAGE_SIZE))
        page = min(page, pages)
        listing = leads.listing(*where, *([leads.STANDING.in_([standing])] if standing else []))
        found = db.execute(listing.order_by(Lead.id.desc()).offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE))
        return visit.render(
            "jobs.html",
            status,
            asked={"q": q, "platform": platform, "standing": standing},
            counts=counts,
            jobs=[(lead, leads.row(lead, each, visit.language)) for lead, each in found],
            paging={"page": page, "pages": pages},
            rounds={name: rounds.last(db, name) for name in settings.platforms.enabled},
            in_force=plain_words.in_force(settings),
            spell=plain_words.spell,
            max_query=MAX_QUERY_CHARS,
            max_words=plain_words.MAX_CHARS,
            **{"words": "", "proposal": None, "fault": None, "saved": False} | form,
        )


def _mentions(word: str) -> ColumnElement[bool]:
    return func.json_extract(Lead.posting, *SEARCHED).icontains(word, autoescape=True)
