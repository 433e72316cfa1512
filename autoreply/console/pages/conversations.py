"""The stored conversations: finding one, reading it, and acting in it."""

import zlib
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, HTTPException, Query, Response

from autoreply import actions, outbox, writing
from autoreply.console.web import RowId, Seen, Visit, Visitor, Words
from autoreply.phrases import BadInput
from autoreply.records import search
from autoreply.records.timeline import timeline
from autoreply.store.tables import Batch, Chat

router = APIRouter(prefix="/conversations")


@router.get("")
def find(
    visit: Visit,
    q: str = "",
    platform: str = "",
    only: search.Only | Literal[""] = "",
    page: Annotated[int, Query(ge=1, le=10**9)] = 1,
) -> Response:
    if len(q) > search.MAX_QUERY_CHARS:
        raise BadInput("console_conversations.query_too_long", limit=search.MAX_QUERY_CHARS)
    with visit.workspace.store.reading() as db:
        results = search.search(db, q, platform, only or None, page)
    return visit.render(
        "conversations.html",
        results=results,
        asked={"q": q, "platform": platform, "only": only},
        platforms=visit.workspace.settings.platforms.enabled,
        filters=list(search.Only),
        max_query=search.MAX_QUERY_CHARS,
        excerpt=search.excerpt,
    )


@router.get("/decisions/{item}")
def explain(visit: Visit, item: RowId) -> Response:
    with visit.workspace.store.reading() as db:
        if (batch := db.get(Batch, item)) is None:
            raise HTTPException(404)
        return visit.render("conversations/decision.html", batch=batch)


@router.get("/{chat_id}")
def show(visit: Visit, chat_id: RowId, shown: str = "") -> Response:
    return _chat(visit, chat_id, shown=shown)


@router.post("/{chat_id}/write")
def write(
    visit: Visit,
    chat_id: RowId,
    after: Annotated[str, Form()],
    revision: Annotated[int, Form()],
    text: Words = "",
) -> Response:
    try:
        _, cleared = actions.write(
            visit.workspace, actions.ChatId(chat_id), text, after=after, revision=revision
        )
    except BadInput as refusal:
        return _chat(visit, chat_id, status=400, typed=text, refusal=refusal.phrase)
    return _chat(visit, chat_id, warnings=cleared.reasons)


@router.post("/{chat_id}/withdraw/{item}")
def withdraw(visit: Visit, chat_id: RowId, item: RowId, seen: Seen) -> Response:
    try:
        actions.dismiss(visit.workspace, item, seen=seen)
    except BadInput:
        raise BadInput("console_conversations.not_withdrawn") from None
    return _chat(visit, chat_id)


@router.post("/{chat_id}/takeover")
def take_over(visit: Visit, chat_id: RowId) -> Response:
    return _chat(visit, actions.take_over(visit.workspace, actions.ChatId(chat_id)))


@router.post("/{chat_id}/handback")
def hand_back(visit: Visit, chat_id: RowId) -> Response:
    return _chat(visit, actions.hand_back(visit.workspace, actions.ChatId(chat_id)))


def _chat(visit: Visitor, chat_id: int, *, status: int = 200, shown: str = "", **composer: Any) -> Response:
    """A page that polls says what it has `shown`, and is left alone while that still holds."""
    with visit.workspace.store.reading() as db:
        if (chat := db.get(Chat, chat_id)) is None:
            raise HTTPException(404)
        if (stamp := _stamp(chat)) == shown:
            return Response(status_code=204)
        return visit.render(
            "conversations/chat.html",
            status,
            chat=chat,
            stamp=stamp,
            entries=timeline(chat),
            obstacle=writing.obstacle(chat, visit.workspace.settings),
            held_back=chat.live_batch and outbox.why_wait(db, visit.workspace, chat.live_batch),
            **{"typed": "", "refusal": None, "warnings": ()} | composer,
        )


def _stamp(chat: Chat) -> str:
    last = [(batch.stamp, batch.result) for batch in chat.batches[-1:]]
    state = (chat.revision, len(chat.messages), chat.watermark, chat.noticed, chat.taken_over, last)
    return f"{zlib.crc32(repr(state).encode()):x}"
