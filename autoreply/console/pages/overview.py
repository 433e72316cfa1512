"""How things stand: health, limits, cost, and the last 30 days."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from autoreply import actions, usage, views
from autoreply.console.web import Visit, Visitor
from autoreply.phrases import BadInput
from autoreply.records import trends
from autoreply.store import queries

router = APIRouter(prefix="/overview")

PlatformName = Annotated[str, Form()]  # empty for all


@router.get("")
def show(visit: Visit) -> Response:
    with visit.workspace.store.reading() as db:
        stages = trends.by_day(db, visit.workspace.clock.now())
    return _render(visit, "overview.html", stages=stages)


@router.get("/today")
def today(visit: Visit) -> Response:
    return _render(visit, "overview/today.html")


@router.post("/pause")
def pause(visit: Visit, platform: PlatformName = "") -> Response:
    actions.pause(visit.workspace, _chosen(visit, platform))
    return today(visit)


@router.post("/resume")
def resume(visit: Visit, platform: PlatformName = "") -> Response:
    actions.resume(visit.workspace, _chosen(visit, platform))
    return today(visit)


def _chosen(visit: Visitor, name: str) -> list[str]:
    enabled = visit.workspace.settings.platforms.enabled
    if name and name not in enabled:
        raise BadInput("settings.platform", name=name, known=", ".join(enabled))
    return [name] if name else enabled


def _render(visit: Visitor, template: str, **values: Any) -> Response:
    workspace = visit.workspace
    status = views.status(workspace, visit.language)
    with workspace.store.reading() as db:
        busiest = queries.busiest_chats(db, workspace.clock.now() - timedelta(days=1))
    return visit.render(
        template,
        report=status,
        settings=workspace.settings,
        busiest=busiest,
        cost_today=usage.total_cost([status["usage"]], status["usage"]["currency"]),
        cost_lately=usage.total_cost(status["usage"]["days"], status["usage"]["currency"]),
        **values,
    )
