"""The hiring panel: its form, its steps as they happen, and its reports."""

from dataclasses import fields
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from autoreply.coach import results
from autoreply.coach.panel.papers import Papers
from autoreply.coach.panel.report import KIND, Report, Step
from autoreply.console.coaching import ChatInQuery, PostedSource, Source, address, render
from autoreply.console.events import EventStream
from autoreply.console.web import RowId, Visit, Words
from autoreply.data_folder import panel_folder

router = APIRouter(prefix="/panel")

PAPERS = [each.name for each in fields(Papers)]
MEDIA_TYPES = {".ics": "text/calendar", ".eml": "message/rfc822"}


@router.get("")
def form(visit: Visit, chat: ChatInQuery = 0) -> Response:
    return render(visit, "panel.html", KIND, Source(chat), papers=PAPERS)


@router.post("")
def run(
    visit: Visit,
    source: PostedSource,
    cv: Words = "",
    contact: Words = "",
    hr_requirements: Words = "",
    phone_notes: Words = "",
    interviewers: Words = "",
    house_rules: Words = "",
    request: Words = "",
) -> Response:
    """Sends `steps`, as HTML, whenever one begins or ends, and then `done` with the report's address."""
    from autoreply.coach.panel.flow import convene

    papers = Papers(cv, contact, hr_requirements, phone_notes, interviewers, house_rules, request)
    material = source.material(visit)

    async def work(stream: EventStream) -> None:
        def watch(report: Report, _: Step | None = None) -> None:
            stream.emit("steps", bytes(visit.render("panel/steps.html", report=report).body).decode())

        kept = await convene(visit.workspace, material, papers, watch)
        if problem := kept.content["problem"]:
            watch(Report.model_validate(kept.content))
            stream.emit("error", {"error": problem})  # the form stays, with all that was pasted into it
        else:
            stream.emit("done", address(kept))

    return EventStream(visit, work)


@router.get("/{number}")
def show(visit: Visit, number: RowId) -> Response:
    kept = results.find(visit.workspace, number, [KIND])
    report = Report.model_validate(kept.content)
    files = [Path(each).name for each in report.files]
    return render(visit, "panel/report.html", KIND, Source(), kept=kept, report=report, files=files)


@router.get("/{number}/{name}")
def download(visit: Visit, number: RowId, name: str) -> Response:
    folder = panel_folder(visit.workspace.store.data_dir) / str(number)
    for file in folder.glob("*"):
        if file.name == name:
            return FileResponse(file, filename=name, media_type=MEDIA_TYPES.get(file.suffix))
    raise HTTPException(404)
