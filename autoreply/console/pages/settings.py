"""The settings file, a form for each section."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import joinedload

from autoreply.console.web import Visit, Visitor
from autoreply.daemon import presence
from autoreply.forms import model_keys, saving
from autoreply.forms.edit import FormError
from autoreply.forms.fields import Typed
from autoreply.forms.sections import SECTIONS
from autoreply.outcomes import PartKind
from autoreply.phrases import Problem
from autoreply.settings import Mode
from autoreply.settings_file import SettingsFile
from autoreply.store.tables import Batch, Part

router = APIRouter(prefix="/settings")

TABS = {"mode": "/settings"} | {name: f"/settings/{name}" for name in SECTIONS}
DRAFTS_SHOWN = 10
MAX_CONTROLS = 10_000


async def _typed(request: Request) -> Typed:
    form = await request.form(max_files=0, max_fields=MAX_CONTROLS)
    return {name: str(text).replace("\r\n", "\n") for name, text in form.items()}


def _known(section: str) -> str:
    if section not in SECTIONS:
        raise HTTPException(404)
    return section


Submitted = Annotated[Typed, Depends(_typed)]
Section = Annotated[str, Depends(_known)]


@router.get("")
def show_mode(visit: Visit, saved: bool = False) -> Response:
    try:
        file = SettingsFile(visit.workspace.config)
    except Problem as problem:
        return _page(visit, "broken", "mode", problem=problem.phrase)
    return _mode_page(visit, file.settings.mode, file.version, saved=saved)


@router.post("/mode")
def save_mode(
    visit: Visit,
    mode: Annotated[Mode, Form()],
    version: Annotated[str, Form()],
    confirmed: Annotated[bool, Form()] = False,
) -> Response:
    try:
        saving.set_mode(visit.workspace.config, version, mode, confirmed=confirmed)
    except saving.Outdated as outdated:
        return _mode_page(visit, mode, version, 409, outdated=outdated.phrase)
    except saving.Unconfirmed:
        with visit.workspace.store.reading() as db:
            drafted = select(Batch).where(Batch.parts.any(Part.kind == PartKind.TEXT), ~Batch.approved)
            newest = drafted.options(joinedload(Batch.chat)).order_by(Batch.id.desc()).limit(DRAFTS_SHOWN)
            drafts = db.scalars(newest).all()
        return _page(visit, "confirm", "mode", 409, version=version, drafts=drafts)
    return visit.redirect("/settings?saved=1")


@router.get("/{section}")
def show(visit: Visit, section: Section, saved: bool = False) -> Response:
    try:
        file = SettingsFile(visit.workspace.config)
    except Problem as problem:
        return _page(visit, "broken", section, problem=problem.phrase)
    return _form(visit, section, saving.show(file, section) | {"version": file.version}, saved=saved)


@router.post("/{section}")
def save(visit: Visit, section: Section, typed: Submitted) -> Response:
    try:
        saving.save(visit.workspace.config, typed.get("version", ""), section, typed)
    except saving.Outdated as outdated:
        return _form(visit, section, typed, 409, outdated=outdated.phrase)
    except FormError as error:
        return _form(visit, section, typed, 400, faults=error.faults)
    return visit.redirect(f"{TABS[section]}?saved=1")


@router.post("/models/{row}/test")
async def test_model(visit: Visit, row: int, typed: Submitted) -> Response:
    try:
        problem = await saving.try_model(visit.workspace.config, typed, row)
    except FormError as error:
        return _form(visit, "models", typed, 400, faults=error.faults)
    return _form(visit, "models", typed, tested={row: problem})


def _form(visit: Visitor, section: str, typed: Typed, status: int = 200, **found: Any) -> Response:
    values = {"faults": {}, "tested": {}, "needs_consent": model_keys.NEEDS_CONSENT} | found
    shown = model_keys.without_keys(typed)
    return _page(visit, "form", section, status, groups=SECTIONS[section], typed=shown, **values)


def _mode_page(visit: Visitor, chosen: Mode, version: str, status: int = 200, **found: Any) -> Response:
    return _page(visit, "mode", "mode", status, modes=list(Mode), chosen=chosen, version=version, **found)


def _page(visit: Visitor, template: str, section: str, status: int = 200, **found: Any) -> Response:
    workspace = visit.workspace
    daemon = presence.find(workspace.store.data_dir)
    values = {
        "section": section,
        "tabs": TABS,
        "path": workspace.config.absolute(),
        "held_to_dry_run": workspace.dry_run or bool(daemon and daemon.dry_run),
        "saved": False,
        "outdated": None,
    }
    return visit.render(f"settings_{template}.html", status, **values | found)
