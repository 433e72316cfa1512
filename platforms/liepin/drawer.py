"""The drawer that lists the chats: opening it, scrolling through it, and clicking a row."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote, unquote

from autoreply.contract import CannotTell, ChatList, Obstructed, PageChanged

from . import wire
from .dialogs import Dialogs
from .portal import Portal
from .roster import Roster, Row

OPEN_SECONDS = 20
ANSWER_SECONDS = 15
DRAW_SECONDS = 8
SCROLL_SECONDS = 3  # a hidden tab reports a scroll with its next frame, about a second later
CLICK_AGAIN_SECONDS = 1

_VIEW = """
    const drawer = one(s.drawer), rows = all(s.row), list = scroller(rows[0]);
    const first = rows[0]?.getBoundingClientRect();
    return {
        open: !!drawer && drawer.getBoundingClientRect().left < document.documentElement.clientWidth - 1,
        from_top: !list || first.top - list.getBoundingClientRect().top + list.scrollTop < first.height,
        title: words(document.querySelector(s.entry_title)),
        total: words(one(s.entry_total)),
        rows: rows.map(row => [
            row.dataset.tlgExt ?? "",
            words(one(s.row_badge, row)).replace(/^0$/, ""),
            ...[s.name, s.row_subtitle, s.row_preview, s.row_time].map(
                css => words(row.querySelector(css), s.receipt)),
        ]),
    };
"""
_TO_TOP = "scroller(document.querySelector(s.row))?.scrollTo({top: 0, behavior: 'instant'});"
# No further than the last row drawn, in case only the rows in view exist. The step back makes it a
# scroll even at the bottom.
_ONWARD = """
    const last = all(s.row).at(-1), list = scroller(last);
    const top = node => node.getBoundingClientRect().top;
    list?.scrollBy({top: -1, behavior: "instant"});
    list?.scrollBy({top: top(last) - top(list), behavior: "instant"});
"""

Seen = dict[str, Row]


@dataclass(frozen=True)
class View:
    open: bool
    from_top: bool
    total: int | None  # unread messages in all chats, if the page is sure of it
    rows: list[Row]


class Drawer:
    def __init__(self, portal: Portal, dialogs: Dialogs) -> None:
        self.flagged: set[str] = set()  # chats with news that have lost their badge or never got one
        self._portal = portal
        self._dialogs = dialogs
        self._roster = Roster(portal.document)
        self._reported: Seen = {}
        self._reported_rest: tuple[int, int | None, set[str]] | None = None

    @property
    def roster(self) -> Roster:
        if self._roster.document != self._portal.document:
            self._roster = Roster(self._portal.document)
        return self._roster

    async def view(self) -> View:
        """Look at the drawer, and bring the roster up to date."""
        drawn = await self._portal.look(_VIEW)
        for exchange in self._portal.exchanges(wire.CONTACT_LIST, self.roster.cursor):
            if not exchange.done:
                break
            self.roster.take_answer(exchange)
        tagged = [(wire.RowTag.model_validate(unquote(tag)), rest) for tag, *rest in drawn["rows"]]
        rows = [Row(tag.id, tag.unread, *rest) for tag, rest in tagged]
        if self.roster.cursor and not self._loading:
            self.roster.take_rows(rows)
        return View(drawn["open"], drawn["from_top"], self._total(drawn["total"], drawn["title"]), rows)

    async def scan(self, since: datetime | None) -> ChatList:
        def enough(seen: Seen, view: View) -> bool:
            ids = [row.id for row in view.rows if row.id]
            if since is None or not ids or self.roster.listed[ids[-1]].last_at > since:
                return False
            return self.roster.accounts_for(view.total, list(seen.values()))

        seen, view = await self._sweep(enough)
        nameless = {row.name for row in seen.values() if row.badge and row.id not in self.roster.listed}
        suspects = {row.id for row in self.roster.listed.values() if row.recruiter in nameless}
        account = self.roster.account or await self._portal.cookie_account()
        if not account:
            raise PageChanged(f"{wire.CONTACT_LIST}: imId")
        self._reported = seen
        self._reported_rest = (self._portal.document, view.total, set(self.flagged))
        return ChatList(account, self.roster.chat_rows(self.flagged | suspects))

    async def has_news(self) -> bool:
        view = await self.view()
        if self._reported_rest != (self._portal.document, view.total, self.flagged):
            return True
        return any(row != self._reported.get(row.id) for row in view.rows if row.id)

    async def has_newcomer(self, chat_id: str) -> bool:
        """A chat that has just begun is in the list's first page."""
        await self._open()
        return chat_id in self.roster.listed

    async def click_row(self, chat_id: str) -> bool:
        """False if the list has no such chat."""

        def drawn(_: Seen, view: View) -> bool:
            return any(row.id == chat_id for row in view.rows)

        view = await self._open()
        if not drawn({}, view) and not drawn(*await self._sweep(drawn)):
            return False
        encoded = quote(chat_id, safe="")
        tagged = self._portal.page.locator(
            f"[data-tlg-ext*='%22{encoded}%22'], [data-tlg-ext*='\"{encoded}\"']"
        )
        await self._portal.tab.click(self._portal.find(self._portal.selectors.row).and_(tagged).first)
        return True

    @property
    def _loading(self) -> bool:
        return bool(self._portal.exchanges(wire.CONTACT_LIST, self.roster.cursor))

    def _total(self, count: str, title: str) -> int | None:
        answers = [each.body for each in self._portal.exchanges(wire.UNREAD_COUNT)]
        if not any(wire.Envelope.model_validate(body).flag == "1" for body in answers):
            return None  # until the page has been told, it looks as if nothing were unread
        return int(count) if count.isdecimal() else 0 if (count, title) == ("", "我的沟通") else None

    async def _open(self) -> View:
        """Return the drawer once it shows the list that the site sent."""
        portal, next_click = self._portal, 0.0
        entry = portal.find(portal.selectors.entry).first

        async def opened() -> bool:
            nonlocal next_click
            if (await self.view()).open:
                return self.roster.cursor > 0
            # Until the page's scripts are ready a click does nothing, and nothing shows when they are.
            if time.monotonic() >= next_click and not self._loading and await entry.count():
                await portal.raise_if_stopped()
                await self._dialogs.close_promotion()
                if await self._dialogs.uncover(entry):
                    with suppress(Obstructed):  # the drawer itself may have slid over it meanwhile
                        await portal.tab.click(entry)
                    next_click = time.monotonic() + CLICK_AGAIN_SECONDS
            return False

        async def filled() -> View | None:
            view = await self.view()
            return view if any(row.id for row in view.rows) and not self._loading else None

        if not await portal.wait(opened, OPEN_SECONDS):
            if self.roster.cursor:
                raise portal.selectors.missing("drawer")
            if next_click or self._loading:
                raise CannotTell("the chat list did not load")
            raise await portal.explain_absence("entry")
        expect_rows = self.roster.listed or (await self.view()).total
        if view := await portal.wait(filled, DRAW_SECONDS if expect_rows else 0):
            return view
        view = await self.view()
        if self._loading or (view.total and not self.roster.listed):
            raise CannotTell("the chat list is not all there")
        if expect_rows:
            raise PageChanged("data-tlg-ext: to_imid") if view.rows else portal.selectors.missing("row")
        return view

    async def _sweep(self, enough: Callable[[Seen, View], bool]) -> tuple[Seen, View]:
        """Go down the list from its top, where pushed messages are, until `enough` or the end."""

        async def top() -> View | None:
            await self._portal.look(_TO_TOP)
            view = await self.view()
            return view if view.from_top or len(view.rows) >= len(self.roster.listed) else None

        await self._open()
        view = await self._portal.wait(top, SCROLL_SECONDS) or await self.view()
        roster, seen = self.roster, Seen()
        while True:
            seen |= {row.id or row.name: row for row in view.rows}
            if enough(seen, view) or self._all_in(seen):
                return seen, view
            following = await self._next_rows(seen)
            if roster is not self.roster:
                raise CannotTell("the page reloaded")
            if following is None:
                if roster.more_promised and not roster.complete:
                    raise CannotTell("the rest of the chat list did not load")
                roster.complete, roster.undrawn = True, roster.listed.keys() - seen
            view = following or await self.view()

    def _all_in(self, seen: Seen) -> bool:
        return self.roster.complete and self.roster.listed.keys() <= seen.keys() | self.roster.undrawn

    async def _next_rows(self, seen: Seen) -> View | None:
        """Scroll on, and return the drawer once that has brought something. None at the end."""

        async def answered() -> View | None:
            view = await self.view()
            return None if self._loading else view

        async def progressed() -> View | None:
            if not (view := await self._portal.wait(answered, ANSWER_SECONDS)):
                raise CannotTell(f"{wire.CONTACT_LIST}: no answer")
            if self._all_in(seen) or any(row.id and row.id not in seen for row in view.rows):
                return view
            if self.roster.cursor == cursor or self.roster.listed.keys() <= seen.keys():
                await self._portal.look(_ONWARD)  # but not past rows that are about to be drawn
            return None

        cursor = self.roster.cursor
        return await self._portal.wait(
            progressed, DRAW_SECONDS if self.roster.more_promised else SCROLL_SECONDS
        )
