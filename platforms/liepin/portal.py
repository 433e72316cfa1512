"""猎聘's tab: loading a page, looking at it, and noticing when the site turns us away."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any, TypeVar
from urllib.parse import urlsplit

from playwright.async_api import Locator, Page

from autoreply.contract import CannotTell, Challenge, NeedsLogin, PageBlanked, PlatformError

from ..tab import Exchange, Tab, parsed, until
from . import wire
from .selectors import Selectors

T = TypeVar("T")

URL = "https://www.liepin.com/zhaopin/"  # there is no chat page, and the entry is most reliable here
LOOP_RELOADS, LOOP_SECONDS = 4, 30
HEADER_SECONDS = 15

_PRELUDE = """
    const shown = node => !!node && node.checkVisibility({visibilityProperty: true});
    const all = (css, root = document) => root ? [...root.querySelectorAll(css)] : [];
    const one = (css, root = document) => all(css, root).find(shown);
    const words = (node, ...without) => {
        const copy = node?.cloneNode(true);
        for (const css of without) for (const part of all(css, copy)) part.remove();
        return copy?.textContent.trim() ?? "";
    };
    const scroller = node => {
        while ((node = node?.parentElement))
            if (node.scrollHeight > node.clientHeight && /auto|scroll/.test(getComputedStyle(node).overflowY))
                return node;
    };
"""

_STATUS = """
    const frame = [s.signed_in, s.signed_out, s.entry, s.drawer];
    const jobs = [s.result, s.job_title, s.job_chat, s.job_description, s.job_closed, s.suggestions];
    const ours = [...frame, ...jobs].some(css => document.querySelector(css));
    const text = ours ? "" : document.body?.innerText.trim() ?? "";
    return {
        signed_in: !!document.querySelector(s.signed_in),
        signed_out: !!one(s.signed_out),
        empty: !ours && !text,
        foreign_text: ours ? "" : document.title + text.slice(0, 2000),
    };
"""


def squeezed(text: str) -> str:
    return "".join(text.split())


class Portal:
    def __init__(self, page: Page, selectors: Selectors) -> None:
        self.tab = Tab(page, lambda path: "com.liepin.im." in path or path.endswith(wire.SEARCH))
        self.page = page
        self.selectors = selectors
        self._prelude = f"const s = {json.dumps(asdict(selectors))};{_PRELUDE}"
        self.document = 0  # counts the documents shown; what was learnt from one is void in the next
        self._document_mark = 0
        self._document_url = ""
        self._had_content = False
        self._reloads: deque[float] = deque(maxlen=LOOP_RELOADS)
        self.tab.on_arrival.append(self._note_arrival)

    @property
    def on_site(self) -> bool:
        return self.document > 0 and self.page.url.startswith(URL)

    async def load(self, url: str = URL) -> None:
        self._reloads.clear()
        self._document_url = ""
        await self.tab.load(url)

    def exchanges(self, name: str = "", after: int = 0) -> list[Exchange]:
        """Requests that the present document made."""
        return self.tab.exchanges(name, max(after, self._document_mark))

    async def look(self, script: str) -> Any:
        """Run a function body over the DOM, with the selectors as `s` and the helpers above."""
        function = (
            f"() => JSON.stringify((() => {{{self._prelude}{script}}})() ?? null)"  # one string is fastest
        )
        for _ in range(3):
            try:
                return parsed(await self.page.evaluate(function))
            except Exception:  # a navigation took the document away; each driver has its own class
                await asyncio.sleep(0.05)
        return parsed(await self.page.evaluate(function))

    def find(self, css: str, within: Locator | None = None) -> Locator:
        return (within or self.page).locator(css).filter(visible=True)

    async def wait(self, condition: Callable[[], Awaitable[T]], seconds: float) -> T | None:
        """Like `until`, but ends early if the site turns us away."""
        return await until(condition, seconds, self.raise_if_stopped)

    async def cookie_account(self) -> str:
        return await self.tab.cookie(URL, "imId_0")

    async def signed_in(self) -> bool:
        try:
            await self.raise_if_stopped()
        except NeedsLogin:
            return False
        return bool((await self.look(_STATUS))["signed_in"])

    async def shows_account(self, seconds: float) -> bool:
        """The header comes late, and until then a visitor's page looks like the owner's."""

        async def greeted() -> bool:
            return bool(await self.look("return !!document.querySelector(s.signed_in);"))

        return bool(await self.wait(greeted, seconds))

    async def await_account(self) -> None:
        if not await self.shows_account(HEADER_SECONDS):
            raise await self.explain_absence("signed_in")

    async def is_empty(self) -> bool:
        return bool((await self.look(_STATUS))["empty"])

    async def raise_if_stopped(self) -> None:
        document = self.document
        status = await self.look(_STATUS)
        url = urlsplit(self.page.url)
        if url.hostname in ("safe.liepin.com", "wow.liepin.com"):  # the second is a login wall or throttling
            raise Challenge(f"{url.hostname}{url.path}")
        if found := wire.BLOCK_WORDS.search(status["foreign_text"]):
            raise Challenge(found[0])
        if url.path.startswith(("/login", "/simple-login")):
            raise NeedsLogin(url.path)
        if status["signed_out"] and not status["signed_in"]:
            raise NeedsLogin("the header offers to sign in")
        if self.document and document == self.document:
            self._raise_if_blanked(status["empty"])
        for exchange in self.exchanges():
            answer = wire.Envelope.model_validate(exchange.body)
            if exchange.path.endswith(wire.OPEN_CHAT) and answer.over_quota:
                continue  # it ends greeting, whatever else its words suggest, and replies go on
            stop = answer.stop
            if stop and not isinstance(stop, wire.Gated):  # a gate matters only on a request that we need
                raise stop

    async def explain_absence(self, key: str) -> PlatformError:
        """Why something that every loaded page has did not appear."""
        status = await self.look(_STATUS)
        if status["empty"] or len(self._reloads) > 2:
            return PageBlanked("the page stays empty or keeps reloading")
        if status["signed_in"]:
            return self.selectors.missing(key)
        return CannotTell("the page did not finish loading")

    def _raise_if_blanked(self, empty: bool) -> None:
        if self.page.url == "about:blank":
            raise PageBlanked("about:blank")
        if empty and self._had_content and not self.tab.leaving:
            raise PageBlanked("the page was emptied")
        if len(self._reloads) == LOOP_RELOADS and time.monotonic() - self._reloads[0] < LOOP_SECONDS:
            raise PageBlanked("the page keeps reloading")
        self._had_content |= not empty

    def _note_arrival(self) -> None:
        if self.page.url == self._document_url:
            self._reloads.append(time.monotonic())
        self.document += 1
        self._document_mark, self._document_url = self.tab.mark, self.page.url
        self._had_content = False
