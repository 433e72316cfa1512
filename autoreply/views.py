"""What the owner can look at, as plain data in their language. The commands print it, or dump it as JSON."""

from collections import Counter
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload, selectinload

from autoreply import notices, outbox, standing_back, usage
from autoreply.clock import CHINA, start_of_day
from autoreply.contract import Sender
from autoreply.daemon import health, page_budget, report
from autoreply.gate.screen import SCAM, URGENT
from autoreply.phrases import BadInput, Language, Phrase, say_all
from autoreply.store import queries
from autoreply.store.tables import IN_INBOX, LIVE, Batch, BatchState, Chat, StoredMessage
from autoreply.workspace import Workspace

View = dict[str, Any]


def status(workspace: Workspace, language: Language | None = None) -> View:
    settings, today = workspace.settings, start_of_day(workspace.clock.now())
    settings = settings.model_copy(update={"language": language or settings.language})
    platforms = {}
    with workspace.store.reading() as db:
        live = db.scalars(select(Batch).where(Batch.state.in_(LIVE)).options(joinedload(Batch.chat))).all()
        counts = Counter((batch.chat.platform, batch.state in IN_INBOX) for batch in live)
        for name in settings.platforms.enabled:
            row = queries.platform_row(db, name)
            waits = (
                outbox.why_wait(db, workspace, each)
                for each in live
                if each.state is BatchState.QUEUED and each.chat.platform == name
            )
            reasons = [*row.reasons, *report.hindrances(db, workspace, name)]
            if not row.paused and (why := next(filter(None, waits), None)) and why not in reasons:
                reasons.append(why)
            platforms[name] = {
                "state": health.state(row),
                "detail": say_all(reasons, settings.language),
                "scanned_at": row.scanned_at and row.scanned_at.astimezone(CHINA),
                "page_loads_today": page_budget.used(db, workspace, name),
                "sent_today": queries.sent_since(db, name, today),
                "greeted_today": queries.sent_since(db, name, today, greetings=True),
                "greeting": say_all(report.greeting(db, workspace, name), settings.language),
                "queued": counts[name, False],
                "waiting": counts[name, True],
            }
        told = notices.view(db, settings)
        models = usage.view(db, settings, workspace.clock.now())
    return {**report.view(workspace, settings.language), **models, "platforms": platforms, "notices": told}


def inbox(workspace: Workspace) -> list[View]:
    """Possible scams first, then what is urgent, then the oldest."""
    with workspace.store.reading() as db:
        with_messages = joinedload(Batch.chat).selectinload(Chat.messages)
        waiting = db.scalars(
            select(Batch).where(Batch.state.in_(IN_INBOX)).order_by(Batch.id).options(with_messages)
        )
        items = [_item(db, workspace, batch) for batch in waiting.all()]
    return sorted(items, key=lambda item: (not item["scam"], not item["urgent"]))


def facts(workspace: Workspace) -> list[View]:
    profile = workspace.settings.profile
    links = profile.questions.items()
    return [
        {"name": name, "value": value, "questions": [question for question, fact in links if fact == name]}
        for name, value in profile.facts.items()
    ]


def chat(workspace: Workspace, chat_id: int) -> View:
    with workspace.store.reading() as db:
        return _heading(db.get_one(Chat, chat_id))


def newest_item(workspace: Workspace, chat_id: int) -> View | None:
    with workspace.store.reading() as db:
        decided = db.get_one(Chat, chat_id).batches
        return _item(db, workspace, decided[-1]) if decided else None


def explanation(workspace: Workspace, item: int) -> View:
    """Why it said that: the prompts, the raw answers, the gate's verdict and the result."""
    with workspace.store.reading() as db:
        if (batch := db.get(Batch, item)) is None:
            raise BadInput("action.no_such_item", id=item)
        calls = [
            {"model": call.model, "prompt": call.prompt, "answer": call.answer, "error": call.error}
            for call in batch.calls
        ]
        return _item(db, workspace, batch) | {"model_calls": calls}


def history(workspace: Workspace) -> list[View]:
    """Chats that have been opened, the most recent first."""
    language = workspace.settings.language
    opened = select(Chat).where(Chat.messages.any()).order_by(Chat.last_at.desc())
    with workspace.store.reading() as db:
        return [
            _heading(chat)
            | {
                "messages": [_message(message) for message in chat.messages],
                "decisions": [
                    {"id": each.id, "state": each.state, "reason": say_all(_reasons(each), language)}
                    for each in chat.batches
                ],
            }
            for chat in db.scalars(opened.options(selectinload(Chat.messages), selectinload(Chat.batches)))
        ]


def _item(db: Session, workspace: Workspace, batch: Batch) -> View:
    chat, reasons = batch.chat, _reasons(batch)
    if batch.state is BatchState.QUEUED and (why := outbox.why_wait(db, workspace, batch)):
        reasons = (why, *reasons)
    ids = [message.id for message in chat.messages]
    start = ids.index(batch.answers_after) + 1 if batch.answers_after in ids else 0
    end = ids.index(batch.last_seen) + 1 if batch.last_seen in ids and batch.state not in LIVE else None
    said = [each for each in chat.messages[start:end] if each.sender is not Sender.AUTOREPLY]
    waits = batch.state in IN_INBOX
    codes = {reason.code for reason in (*batch.verdict, *(chat.waiting if waits else ()))}
    return {
        "id": batch.id,
        **_heading(chat),
        "state": batch.state,
        "scam": SCAM in codes,
        "urgent": bool(URGENT & codes),
        "question": chat.question if waits else "",
        "deferred_until": _deferred_until(workspace, batch),
        "about_to_go": batch.state is BatchState.QUEUED and reasons == batch.verdict,
        "said": [
            _message(each) for each in [each for each in said if each.sender is Sender.RECRUITER] or said
        ],
        "reason": say_all(reasons, workspace.settings.language),
        "draft": batch.draft.text,
        "purpose": batch.purpose,
        "with_resume": batch.draft.with_resume,
        "image": batch.draft.image or None,
        "parts": [{"kind": part.kind, "state": part.state} for part in batch.parts],
    }


def _deferred_until(workspace: Workspace, batch: Batch) -> datetime | None:
    if batch.state is not BatchState.DEFERRED:
        return None
    now = workspace.clock.now()
    return (standing_back.until(batch.chat, workspace.settings, now) or now).astimezone(CHINA)


def _reasons(batch: Batch) -> tuple[Phrase, ...]:
    return (*batch.result, *batch.verdict)


def _heading(chat: Chat) -> View:
    return {
        "platform": chat.platform,
        "account": chat.account,
        "conversation_id": chat.remote_id,
        "recruiter": chat.recruiter,
        "company": chat.company,
        "taken_over": chat.taken_over,
        "job": chat.job and vars(chat.job),
    }


def _message(message: StoredMessage) -> View:
    fields = {name: getattr(message, name) for name in ("id", "sender", "kind", "text")}
    return fields | {"at": message.at.astimezone(CHINA)}
