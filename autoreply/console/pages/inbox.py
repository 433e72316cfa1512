"""The home page: what waits for the owner, and what they can do about it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from pydantic import Field

from autoreply import actions
from autoreply.console import waiting
from autoreply.console.web import RowId, Seen, Visit, Words
from autoreply.outcomes import Cleared
from autoreply.phrases import BadInput, Phrase, phrase

router = APIRouter()

Page = Annotated[int, Query(ge=1)]
Kept = Annotated[tuple[Annotated[int, Field(ge=0, lt=2**63)], ...], Query(max_length=100)]
Ticked = Annotated[bool, Form()]


@router.get("/")
def show(visit: Visit, page: Page = 1) -> Response:
    return visit.render("inbox.html", **waiting.inbox(visit.workspace, page))


@router.get("/inbox/live")
def live(visit: Visit, page: Page = 1, keep: Kept = ()) -> Response:
    return visit.render("inbox_live.html", **waiting.inbox(visit.workspace, page, keep))


@router.get("/inbox/{item}")
def locate(visit: Visit, item: RowId) -> Response:
    return visit.redirect(waiting.address_of(visit.workspace, item))


@router.post("/inbox/{item}/approve")
def approve(visit: Visit, item: RowId, seen: Seen, text: Words = "", resume: Ticked = False) -> Response:
    with _in_the_consoles_words(visit, item):
        cleared = actions.approve(visit.workspace, item, text, resume, seen=seen)
    return _report(visit, cleared)


@router.post("/inbox/{item}/remember")
def remember(visit: Visit, item: RowId, seen: Seen, text: Words = "", resume: Ticked = False) -> Response:
    with _in_the_consoles_words(visit, item):
        cleared, fact = actions.answer(visit.workspace, item, text, remember=True, resume=resume, seen=seen)
    assert fact
    return _report(visit, cleared, phrase("facts.kept", name=fact.name, value=fact.value))


@router.post("/inbox/{item}/dismiss")
def dismiss(visit: Visit, item: RowId, seen: Seen) -> Response:
    with _in_the_consoles_words(visit, item):
        actions.dismiss(visit.workspace, item, seen=seen)
    return visit.toast(phrase("console_inbox.dismissed"))


@router.post("/inbox/{item}/arrived")
def arrived(visit: Visit, item: RowId, seen: Seen) -> Response:
    with _in_the_consoles_words(visit, item):
        actions.confirm_arrival(visit.workspace, item, seen=seen)
    return visit.toast(phrase("console_inbox.confirmed"))


@router.post("/inbox/{item}/take-over")
def take_over(visit: Visit, item: RowId) -> Response:
    actions.take_over(visit.workspace, item)
    return visit.toast(phrase("console_inbox.taken_over"))


@router.post("/inbox/{item}/hand-back")
def hand_back(visit: Visit, item: RowId) -> Response:
    actions.hand_back(visit.workspace, item)
    return visit.toast(phrase("console_inbox.handed_back"))


@contextmanager
def _in_the_consoles_words(visit: Visit, item: int) -> Iterator[None]:
    """These refusals would otherwise speak of commands and their options."""
    try:
        yield
    except BadInput as refusal:
        match refusal.phrase.code:
            case "action.stale" if said := waiting.unseen_message(visit.workspace, item):
                raise BadInput("console_inbox.refused_new_message", said=said[:200]) from None
            case "action.stale" | "action.closed" | "action.no_such_item":
                raise BadInput("console_inbox.refused_changed") from None
            case "action.unsendable":
                raise BadInput("console_inbox.refused_text", **refusal.phrase.values) from None
        raise


def _report(visit: Visit, cleared: Cleared | None, *more: Phrase) -> Response:
    if cleared is None:
        return visit.toast(*more)
    queued = "console_inbox.queued_with_resume" if cleared.draft.with_resume else "console_inbox.queued"
    warnings = [phrase("cli.warning", why=why) for why in cleared.reasons]
    return visit.toast(phrase(queued), *more, *warnings, tone="warn" if warnings else "good")
