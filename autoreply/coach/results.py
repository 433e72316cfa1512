"""Keeps what the coach and the panel have made."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from pydantic import BaseModel
from sqlalchemy import select

from autoreply.clock import CHINA
from autoreply.coach.material import Material
from autoreply.phrases import BadInput
from autoreply.store.tables import Preparation
from autoreply.workspace import Workspace


def keep(workspace: Workspace, kind: str, material: Material, content: BaseModel) -> Preparation:
    job, company = material.job, material.situation.conversation.company
    kept = Preparation(
        kind=kind,
        chat_id=material.chat_id,
        job=job and replace(job, company=job.company or company),
        content=content.model_dump(mode="json"),
        created_at=workspace.clock.now(),
    )
    with workspace.store.transaction() as db:
        db.add(kept)
    return kept


def revise(workspace: Workspace, number: int, content: BaseModel) -> None:
    with workspace.store.transaction() as db:
        if kept := db.get(Preparation, number):  # the owner may have erased it meanwhile
            kept.content = content.model_dump(mode="json")


def find(workspace: Workspace, number: int, kinds: Collection[str] | None = None) -> Preparation:
    with workspace.store.reading() as db:
        kept = db.get(Preparation, number)
    if kept is None or (kinds is not None and kept.kind not in kinds):
        raise BadInput("coach.no_such_result", id=number)
    return kept


def newest(
    workspace: Workspace, kinds: Collection[str] | None = None, limit: int | None = 50
) -> list[Preparation]:
    query = select(Preparation).order_by(Preparation.id.desc()).limit(limit)
    with workspace.store.reading() as db:
        return list(db.scalars(query if kinds is None else query.where(Preparation.kind.in_(kinds))))


def view(kept: Preparation) -> dict[str, Any]:
    """What every result has, whatever its kind."""
    job = asdict(kept.job) if kept.job else None
    return {"id": kept.id, "kind": kept.kind, "job": job, "at": kept.created_at.astimezone(CHINA)}


def subject(kept: Preparation) -> str:
    return " · ".join(filter(None, (kept.job.title, kept.job.company))) if kept.job else ""
