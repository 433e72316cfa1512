"""The coach's tools, and all that they have made."""

from fastapi import APIRouter, Response

from autoreply.coach import files, results
from autoreply.console.coaching import ChatInQuery, Source, render
from autoreply.console.pages import coach_calendar, coach_evaluation, coach_mock, coach_resume
from autoreply.console.web import RowId, Visit

router = APIRouter()
router.include_router(coach_resume.router)
router.include_router(coach_calendar.router)
router.include_router(coach_evaluation.router)
router.include_router(coach_mock.router)


@router.get("/coach")
def home(visit: Visit, chat: ChatInQuery = 0) -> Response:
    return render(visit, "coach.html", None, Source(chat))


@router.get("/coach/files/{number}")
def download(visit: Visit, number: RowId) -> Response:
    kept = results.find(visit.workspace, number, files.FORMS)
    headers = {"Content-Disposition": f'attachment; filename="{files.name(kept)}"'}
    return Response(files.content(kept), headers=headers, media_type=files.FORMS[kept.kind].media_type)
