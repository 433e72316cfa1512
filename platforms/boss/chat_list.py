"""The list of chats: virtual, loaded as it is scrolled, and reordered by every message."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from autoreply.contract import CannotTell, Obstacle, Obstructed

from .contacts import Contact, Contacts, Row, label, tie
from .window import ANSWER_SECONDS, LOAD_SECONDS, REACTION_SECONDS, Window
from .wording import squash

_SWEEP_ATTEMPTS = 5

# `argument` is where to scroll first, or null.
_VIEW = """
    const scroller = document.querySelector(css.list_scroller);
    if (scroller && argument !== null) scroller.scrollTo({top: argument, behavior: "instant"});
    const origin = scroller ? scroller.getBoundingClientRect().top - scroller.scrollTop : 0;
    const rows = all(css.row).map(row => ({
        name: text(css.row_name, row),
        details: all(css.row_details, row).map(each => each.textContent),
        preview: showing(css.row_draft, row) ? null : text(css.row_preview, row),
        badge: all(css.row_badge, row).find(each => each.checkVisibility())?.textContent.trim() ?? null,
        top: row.getBoundingClientRect().top - origin,
        height: row.getBoundingClientRect().height,
    })).filter(row => row.height).sort((one, other) => one.top - other.top);
    const last = rows.at(-1), footer = showing(css.list_footer);
    const end = footer ? footer.getBoundingClientRect().top - origin : scroller?.scrollHeight;
    return {
        rows: scroller ? rows : [],
        at_end: !!scroller && !!last
            && (scroller.scrollHeight <= scroller.clientHeight || end - last.top < 1.9 * last.height),
        finished: !!showing(css.list_finished),
        empty: !!showing(css.list_empty),
        filters: all(css.list_filter).map(each => each.textContent).join(" "),
        chosen: text(css.list_filter_chosen),
    };
"""

# Brings a place in the list into view, and gives its point on the screen if a row is uppermost there.
_AIM = """
    const scroller = document.querySelector(css.list_scroller);
    if (!scroller) return null;
    const frame = scroller.getBoundingClientRect();
    const y = () => frame.top + argument - scroller.scrollTop;
    const upper = Math.max(frame.top, 0), lower = Math.min(frame.bottom, innerHeight);
    if (y() < upper + 10 || y() > lower - 10)
        scroller.scrollBy({top: y() - (upper + lower) / 2, behavior: "instant"});
    const x = frame.left + frame.width / 2;
    return document.elementFromPoint(x, y())?.closest(css.row) ? [x, y()] : null;
"""


@dataclass(frozen=True)
class View:
    """The few dozen rows that exist at one moment."""

    rows: list[Row]
    at_end: bool  # of what has been loaded
    finished: bool
    empty: bool
    filtered: bool
    unread_count: int  # on the 未读 tab; of chats or of messages


class ChatListPanel:
    def __init__(self, window: Window, contacts: Contacts) -> None:
        self._window = window
        self._contacts = contacts

    async def view(self, scroll_to: float | None = None) -> View:
        seen = await self._window.look(_VIEW, scroll_to)
        self._contacts.update()
        rows = [
            Row(
                label(row["name"], *row["details"]),
                row["preview"] and squash(row["preview"]),
                None if row["badge"] == "0" else row["badge"],
                row["top"],
                row["height"],
            )
            for row in seen["rows"]
        ]
        count = re.search(r"未读\s*[(（](\d+)", seen["filters"])
        filtered = bool(seen["chosen"]) and not seen["chosen"].startswith("全部")
        return View(
            rows, seen["at_end"], seen["finished"], seen["empty"], filtered, int(count[1]) if count else 0
        )

    async def top(self) -> View:
        """Wait for the start of the list. Only the site's answer tells a true empty list from a false one."""
        contacts, css = self._contacts, self._window.css

        async def arrived() -> View | None:
            loading = contacts.loading
            view = await self.view(scroll_to=0)
            if loading or contacts.loading:
                return None
            if not view.rows:
                return view if contacts.expected == 0 and not contacts.by_id else None
            return view if contacts.by_id and view.rows[0].top < 1.5 * view.rows[0].height else None

        if view := await self._window.wait(arrived, LOAD_SECONDS):
            if view.rows and not any(row.label[0] for row in view.rows):
                raise css.missing("row_name")
            return view
        await self._window.raise_if_never_loaded()
        view = await self.view()
        if contacts.by_id and not (contacts.loading or view.rows or view.empty):
            raise css.missing("row", "list_scroller")
        raise CannotTell("the chat list did not load")

    async def sweep(self) -> tuple[View, list[Row]]:
        """The start of the list, and all of its rows as they were at one moment."""
        for _ in range(_SWEEP_ATTEMPTS):
            before = await self.top()
            rows = await self._walk(before, enough=lambda _: False)
            after = await self.top()
            if all(one == other for one, other in zip(before.rows, after.rows, strict=False)):
                return after, rows
        raise CannotTell("the chat list kept changing")

    async def rows_of(self, chat_id: str) -> list[Row]:
        """The rows that may be this chat's, likeliest first."""
        view = await self.view()
        contact = self._contacts.by_id.get(chat_id)
        if contact and len(self._contacts.lookalikes(contact)) == 1:
            own = partial(_labelled, contact)
            if found := own(view.rows) or own(
                await self._walk(await self.top(), lambda rows: bool(own(rows)))
            ):
                return found
        rows = await self._walk(await self.top(), enough=lambda _: False)
        if not (contact := self._contacts.by_id.get(chat_id)):
            return []
        group = next(each for each in tie(rows, self._contacts.by_id.values()) if contact in each.contacts)
        likeliest = group.rows[group.contacts.index(contact) :][:1]
        candidates = {row.top: row for row in likeliest + group.rows + _labelled(contact, rows)}
        return [row for row in candidates.values() if row.label[0] == contact.label[0]]

    async def click(self, row: Row) -> bool:
        """False if the row has moved. It is found by its place, as scrolling replaces the elements."""

        async def aim() -> list[float] | None:
            point: list[float] | None = await self._window.look(_AIM, row.top + row.height / 2)
            if not point:
                await self._window.close_harmless_dialog()
            return point

        if not (point := await self._window.wait(aim, REACTION_SECONDS)):
            raise Obstructed(Obstacle.COVERED, "something lies over the chat list")
        there = [each for each in (await self.view()).rows if abs(each.top - row.top) < row.height / 2]
        if [each.label for each in there] != [row.label]:
            return False
        await self._window.page.mouse.click(point[0], point[1])
        return True

    async def _walk(self, start: View, enough: Callable[[list[Row]], bool]) -> list[Row]:
        rows = list(start.rows)
        view = start
        while rows and not enough(rows) and not self._is_whole(view, rows):
            if not (further := await self._window.wait(partial(self._step, rows), ANSWER_SECONDS)):
                raise CannotTell(f"the chat list stopped after {len(rows)} rows")
            view = further
        return rows

    async def _step(self, rows: list[Row]) -> View | None:
        """Scroll to the last of `rows` and add those that follow it without a gap."""
        last = rows[-1]
        view = await self.view(scroll_to=last.top)
        if self._contacts.loading or not view.rows or view.rows[0].top > last.top + 1.5 * last.height:
            return None
        further = [row for row in view.rows if row.top > last.top + last.height / 2]
        rows += further
        return view if further or self._is_whole(view, rows) else None

    def _is_whole(self, view: View, rows: list[Row]) -> bool:
        expected = self._contacts.expected
        return view.at_end and (view.finished or (expected is not None and len(rows) >= expected))


def _labelled(contact: Contact, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.label == contact.label]
