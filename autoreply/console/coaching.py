"""What the pages of the coach and the panel share: the form that names a chat or a job, and the results."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Form, Query, Response
from sqlalchemy import select

from autoreply.coach import results
from autoreply.coach.material import Material, gather
from autoreply.console.web import Visitor, Words
from autoreply.store.tables import Chat, Preparation

# In the order of the sub-navigation. Each is a kind of result, shown at /coach/KIND/ID.
TOOLS = ["analysis", "probing", "tailoring", "evaluation", "mock", "calendar"]
CHATS_OFFERED = 50

ChatInQuery = Annotated[int, Query(ge=0, lt=2**63)]


@dataclass
class Source:
    """The fields of `source_fields` in `coach/parts.html`. Chat 0 is none."""

    chat: Annotated[int, Form(ge=0, lt=2**63)] = 0
    job: Words = ""

    def material(self, visit: Visitor) -> Material:
        return gather(visit.workspace, self.chat or None, self.job, visit.language)


PostedSource = Annotated[Source, Depends()]


def address(kept: Preparation) -> str:
    return f"/coach/{kept.kind}/{kept.id}" if kept.kind in TOOLS else f"/{kept.kind}/{kept.id}"


def render(visit: Visitor, template: str, tool: str | None, source: Source, /, **values: Any) -> Response:
    """A page that extends `coach/frame.html`, or uses the macros of `coach/parts.html`."""
    workspace = visit.workspace
    with workspace.store.reading() as db:
        latest = select(Chat).where(Chat.messages.any()).order_by(Chat.last_at.desc()).limit(CHATS_OFFERED)
        chats = list(db.scalars(latest))
        if (chosen := db.get(Chat, source.chat)) and chosen not in chats:
            chats.insert(0, chosen)
    shared: dict[str, Any] = {
        "tools": TOOLS,
        "tool": tool,
        "source": source,
        "chats": chats,
        "earlier": results.newest(workspace, [tool] if tool else None),
        "address": address,
        "subject": results.subject,
        "has_model": bool(workspace.settings.models),
        "has_resume": workspace.settings.profile.resume is not None,
    }
    return visit.render(template, **shared | values)
