"""The coach's pages that lay the résumé beside a job."""

import asyncio
from collections.abc import Awaitable, Callable

from fastapi import APIRouter, Response
from pydantic import BaseModel

from autoreply.coach import analysis, probing, results, tailoring
from autoreply.coach.material import Material
from autoreply.console.coaching import ChatInQuery, PostedSource, Source, address, render
from autoreply.console.marking import marked
from autoreply.console.web import RowId, Visit
from autoreply.store.tables import Preparation
from autoreply.workspace import Workspace

router = APIRouter(prefix="/coach")


def _add_tool(
    kind: str, make: Callable[[Workspace, Material], Awaitable[Preparation]], content: type[BaseModel]
) -> None:
    @router.get(f"/{kind}")
    def form(visit: Visit, chat: ChatInQuery = 0) -> Response:
        return render(visit, "coach/form.html", kind, Source(chat))

    @router.post(f"/{kind}")
    async def run(visit: Visit, source: PostedSource) -> Response:
        material = await asyncio.to_thread(source.material, visit)
        return visit.redirect(address(await make(visit.workspace, material)))

    @router.get(f"/{kind}/{{number}}")
    def show(visit: Visit, number: RowId) -> Response:
        kept = results.find(visit.workspace, number, [kind])
        values = {"kept": kept, "result": content.model_validate(kept.content), "marked": marked}
        return render(visit, f"coach/{kind}.html", kind, Source(kept.chat_id or 0), **values)


_add_tool(analysis.KIND, analysis.analyse, analysis.Analysis)
_add_tool(probing.KIND, probing.probe, probing.Probing)
_add_tool(tailoring.KIND, tailoring.tailor, tailoring.Tailoring)
