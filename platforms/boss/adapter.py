"""BOSS直聘's chat and jobs, as the contract describes them."""

import contextlib
from collections.abc import Iterator, Mapping, Set
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from playwright.async_api import Page

from autoreply.contract import (
    CannotTell,
    Challenge,
    ChatList,
    Commit,
    Conversation,
    Delivery,
    Inspection,
    NeedsLogin,
    Obstacle,
    Obstructed,
    PageChanged,
    Posting,
    SearchPage,
)

from ..tab import guarded
from . import expectations
from .chat_list import ChatListPanel, View
from .cities import CITY_CODES
from .composer import Composer
from .contacts import Contacts, Tie, tie
from .first_contact import FirstContact, Result
from .images import ImageSender
from .job_search import JobSearch
from .job_viewer import JobViewer
from .login import Login
from .pane import Pane
from .resume import ResumeSender
from .selectors import Selectors
from .window import LOAD_SECONDS, REACTION_SECONDS, Window


class BossAdapter:
    title: ClassVar[str] = "BOSS直聘"
    max_text_length: ClassVar[int] = 1000
    default_selectors: ClassVar[Mapping[str, str]] = asdict(Selectors())
    cities: ClassVar[Set[str]] = frozenset(CITY_CODES)

    def __init__(self, page: Page, overrides: Mapping[str, str] | None = None) -> None:
        self._window = window = Window(page, Selectors(**overrides or {}))
        self.tab = window.tab
        self._contacts = Contacts(window)
        self._login = Login(window, self._contacts)
        self._panel = ChatListPanel(window, self._contacts)
        self._pane = Pane(window, self._contacts, self._panel)
        self._composer = Composer(window, self._pane)
        self._resume = ResumeSender(window, self._pane)
        self._images = ImageSender(window, self._pane)
        self._search = JobSearch(window)
        self._viewer = JobViewer(window, self._search)
        self._first_contact = FirstContact(
            window, self._viewer, self._contacts, self._login, self._list_afresh
        )
        self._spoiled = False  # the page missed an answer that it will not ask for again
        self._forget()
        window.on_new_document.append(self._forget)

    def _forget(self) -> None:
        self._scanned: object = None  # what the page looked like at the last scan
        self._strangers: int | None = None  # rows without an id that a fresh page had too

    async def raise_if_stopped(self) -> None:
        await self._window.raise_if_stopped()

    async def raise_if_miswritten(self) -> None:
        await self._window.css.raise_if_miswritten(self._window.page)

    @guarded(45)
    async def show_login(self) -> None:
        with contextlib.suppress(NeedsLogin, Challenge):  # the owner is here to deal with both
            await self._window.load()
            await self._window.wait(self._window.signed_in, LOAD_SECONDS)

    @guarded(15)
    async def signed_in(self) -> bool:
        return await self._window.signed_in()

    @guarded(180)
    async def scan(self, since: datetime | None, *, reload: bool = False) -> ChatList:
        with self._reloading_after_failure():
            await self._arrive(reload=reload)
            top, ties = await self._survey()
            if self._strangers is not None and _strangers(ties) > self._strangers:
                await self._arrive(reload=True)  # a new chat was pushed without its id
                top, ties = await self._survey()
            self._strangers = _strangers(ties)
            screen = await self._pane.watch()
            await self._window.raise_if_stopped()
            rows = self._contacts.chat_rows(ties)
            self._viewer.acquainted = set(self._contacts.by_id)
            self._scanned = (top, screen.ids)
            self._login.note_scan()
            wanted = tuple(row for row in rows if row.unread or since is None or row.last_at > since)
            return ChatList(str(self._contacts.account() if rows else self._contacts.owner_uid or ""), wanted)

    @guarded(150)
    async def read(self, chat_id: str, known: Set[str]) -> Conversation:
        with self._reloading_after_failure():
            await self._open(chat_id, known)
            chat = await self._pane.read(chat_id, known)
            await self._window.raise_if_stopped()  # the last answer may have been a refusal
            return chat

    @guarded(120)
    async def send_text(self, chat: Conversation, text: str, commit: Commit) -> Delivery:
        await self._open(chat.id, {each.id for each in chat.messages})
        return await self._composer.send(chat, text, commit)

    @guarded(150)
    async def send_resume(self, chat: Conversation, attachment: str | None, commit: Commit) -> Delivery:
        await self._open(chat.id, {each.id for each in chat.messages})
        await self._composer.uncover()
        return await self._resume.send(chat, attachment, commit)

    @guarded(210)
    async def send_image(self, chat: Conversation, image: Path, commit: Commit) -> Delivery:
        await self._open(chat.id, {each.id for each in chat.messages})
        await self._composer.uncover()
        return await self._images.send(chat, image, commit)

    @guarded(180)
    async def search(self, keyword: str, city: str | None, page: int) -> SearchPage:
        await self._prepare_to_leave()
        return await self._search.page(keyword, city, page)

    @guarded(120)
    async def view(self, posting: Posting) -> Posting:
        await self._prepare_to_leave()
        return await self._viewer.show(posting)

    @guarded(210)
    async def contact(self, posting: Posting, commit: Commit) -> Result:
        await self._prepare_to_leave()
        return await self._first_contact.make(posting, commit)

    @guarded(15)
    async def rest(self) -> None:
        """BOSS cannot close a chat, so scans watch the open one. Other news comes to the top of the list."""
        with self._reloading_after_failure():
            await self._window.raise_if_stopped()
            await self._panel.view(scroll_to=0)

    @guarded(15)
    async def has_news(self) -> bool:
        with self._reloading_after_failure():
            await self._window.raise_if_stopped()
            return self._scanned != (await self._panel.view(), (await self._pane.watch()).ids)

    @guarded(30)
    async def inspect(self, chat: Conversation | None) -> Inspection:
        found = await expectations.inspect(self._window, chat, has_chats=bool(self._contacts.by_id))
        await self._window.raise_if_stopped()  # last, since the site may turn us away during the look
        return found

    @contextlib.contextmanager
    def _reloading_after_failure(self) -> Iterator[None]:
        try:
            yield
        except (CannotTell, PageChanged, TimeoutError):
            self._spoiled = True
            raise

    async def _arrive(self, *, reload: bool = False) -> None:
        """Be on the chat page with its list loaded. A page that has stopped us is never loaded again."""
        await self._window.raise_if_stopped()
        if reload or self._spoiled or not self._window.at_chat or (await self._panel.view()).filtered:
            with contextlib.suppress(CannotTell, PageChanged):  # that page is about to go
                await self._pane.watch()
            await self._window.load()
            self._spoiled = False
            await self._panel.top()
        elif not self._contacts.by_id:
            await self._panel.top()
        await self._login.uid()

    async def _prepare_to_leave(self) -> None:
        """News in the open chat has no badge to be found by later."""
        await self._window.raise_if_stopped()
        if self._window.at_chat:
            with contextlib.suppress(CannotTell, PageChanged):
                await self._pane.watch()

    async def _list_afresh(self) -> Set[str]:
        with self._reloading_after_failure():
            await self._arrive(reload=True)
            return self._contacts.by_id.keys()

    async def _open(self, chat_id: str, known: Set[str]) -> None:
        for reload in (False, True):
            await self._arrive(reload=reload)
            if await self._pane.open(chat_id, known):
                return
        raise Obstructed(Obstacle.UNPROVEN, "the chat did not open, even after a reload")

    async def _survey(self) -> tuple[View, list[Tie]]:
        """Sweep the list, giving the page a moment to draw its badges and to name a new row."""

        async def sweep() -> tuple[View, list[Tie]]:
            top, rows = await self._panel.sweep()
            return top, tie(rows, self._contacts.by_id.values())

        def lacks_badges(top: View, ties: list[Tie]) -> bool:
            badged = any(row.badge is not None for each in ties for row in each.rows)
            return self._strangers is None and top.unread_count > 0 and not badged and not self._pane.used

        async def complete() -> tuple[View, list[Tie]] | None:
            top, ties = await sweep()
            return (
                None if lacks_badges(top, ties) or _strangers(ties) > (self._strangers or 0) else (top, ties)
            )

        survey = await self._window.wait(complete, REACTION_SECONDS)
        top, ties = survey or await sweep()
        if lacks_badges(top, ties):
            raise self._window.css.missing("row_badge")
        return top, ties


def _strangers(ties: list[Tie]) -> int:
    """How many rows belong to nobody that the page has named."""
    return max(0, len(ties[-1].rows) - len(ties[-1].contacts))
