"""The inbox's queries. Only one page of chats is ever loaded."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Text, func, or_, select, type_coerce
from sqlalchemy.orm import Session, joinedload

from autoreply.console.marking import marked, quoted
from autoreply.contract import Sender
from autoreply.daemon import health
from autoreply.gate.screen import SCAM, URGENT
from autoreply.store.tables import IN_INBOX, Batch, BatchState, Chat, Platform, StoredMessage
from autoreply.views import View
from autoreply.workspace import Workspace

PAGE_SIZE = 25
MOST_MESSAGES = 6


def inbox(workspace: Workspace, page: int, kept: Collection[int] = ()) -> View:
    """The `kept` chats are listed even if they no longer wait, because the owner is at work on them."""
    scam, urgent = _has_reason([SCAM]), _has_reason(URGENT)
    listing = (
        select(Batch, scam, urgent)
        .join(Chat)
        .order_by(scam.desc(), urgent.desc(), Batch.id)
        .options(joinedload(Batch.chat).selectinload(Chat.messages))
    )
    with workspace.store.reading() as db:
        total = _count(db, IN_INBOX)
        pages = max(1, -(-total // PAGE_SIZE))
        page = min(page, pages)
        waiting = listing.where(Batch.state.in_(IN_INBOX)).offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE)
        rows = list(db.execute(waiting))
        if others := set(kept) - {batch.chat_id for batch, _, _ in rows}:
            newest = select(func.max(Batch.id)).where(Batch.chat_id.in_(others)).group_by(Batch.chat_id)
            rows += db.execute(listing.where(Batch.id.in_(newest)))
        enabled = db.scalars(select(Platform).where(Platform.name.in_(workspace.settings.platforms.enabled)))
        return {
            "cards": [_card(*row) for row in rows],
            "total": total,
            "number": page,
            "pages": pages,
            "queued": _count(db, [BatchState.QUEUED]),
            "stopped": [
                each.name for each in enabled if health.state(each) in {*health.NEEDS_OWNER, "paused"}
            ],
        }


def address_of(workspace: Workspace, item: int) -> str:
    """Of an item's card, on whichever page that is now."""
    order = (_has_reason([SCAM]).desc(), _has_reason(URGENT).desc(), Batch.id)
    with workspace.store.reading() as db:
        waiting = select(Batch.id, Batch.chat_id).join(Chat).where(Batch.state.in_(IN_INBOX))
        for place, (each, chat_id) in enumerate(db.execute(waiting.order_by(*order)).all()):
            if each == item:
                return f"/?page={place // PAGE_SIZE + 1}#chat-{chat_id}"
    return "/"


def unseen_message(workspace: Workspace, item: int) -> str:
    """The last thing said in an item's chat, if that was after the item was drafted."""
    with workspace.store.reading() as db:
        later = _spoken(_after(batch.chat, batch.last_seen)) if (batch := db.get(Batch, item)) else []
        return later[-1].text if later else ""


def _count(db: Session, states: Collection[BatchState]) -> int:
    return db.scalar(select(func.count()).where(Batch.state.in_(states))) or 0


def _has_reason(codes: Collection[str]) -> ColumnElement[bool]:
    stored: list[Any] = [type_coerce(column, Text) for column in (Batch.verdict, Chat.waiting)]
    return or_(*(func.instr(column, f'"code": "{code}"') > 0 for column in stored for code in sorted(codes)))


def _card(batch: Batch, scam: bool, urgent: bool) -> View:
    chat, reasons = batch.chat, (*batch.result, *batch.verdict)
    words = list(quoted(reasons))
    unanswered = _after(chat, batch.answers_after)
    said = _spoken(unanswered) or unanswered
    later = _after(chat, batch.last_seen)
    return {
        "id": batch.id,
        "stamp": batch.stamp,
        "chat": chat,
        "state": batch.state,
        "waits": batch.state in IN_INBOX,
        "stale": batch.stale,
        "purpose": batch.purpose,
        "in_doubt": batch.in_doubt,
        "scam": scam,
        "urgent": urgent,
        "earlier": max(0, len(said) - MOST_MESSAGES),
        "said": [
            {"message": each, "pieces": marked(each.text, words), "new": each in later}
            for each in said[-MOST_MESSAGES:]
        ],
        "reasons": reasons,
        "draft": batch.draft,
        "draft_pieces": marked(batch.draft.text, words),
    }


def _after(chat: Chat, message_id: str | None) -> list[StoredMessage]:
    ids = [message.id for message in chat.messages]
    return chat.messages[ids.index(message_id) + 1 if message_id in ids else 0 :]


def _spoken(messages: list[StoredMessage]) -> list[StoredMessage]:
    return [each for each in messages if each.sender is not Sender.PLATFORM]
