"""The tab as a whole: which document it holds, what that has fetched, and whether the site has stopped us."""

import asyncio
import json
import re
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any, TypeVar
from urllib.parse import urlsplit

from playwright.async_api import Frame, Locator, Page

from autoreply.contract import Challenge, NeedsLogin, PageBlanked, PageChanged

from ..tab import POLL_SECONDS, Exchange, Tab, parsed, until
from . import wire
from .selectors import Selectors

T = TypeVar("T")

ORIGIN = "https://www.zhipin.com"
CHAT_PATH = "/web/geek/chat"
SEARCH_PATH = "/web/geek/jobs"
JOB_PATH = "/job_detail/"
CHAT_URL = f"{ORIGIN}{CHAT_PATH}"
LOAD_SECONDS = 18
REACTION_SECONDS = 3  # for the page to answer a click or a scroll by itself
ANSWER_SECONDS = 10  # for the server

_WATCHED = (
    *(f"/wapi/{service}/" for service in ("zprelation", "zpchat", "zpmsg", "zpuser", "zpupload")),
    *(f"/wapi/zpgeek/{part}/" for part in ("resume", "search", "job", "friend")),
)
_CHALLENGE_PATH = re.compile(r"/verify(\.html|-slider)|/403\.html|/common/error\.html")
_CHALLENGE_TEXT = re.compile(
    "安全验证|访问受限|异常访问行为|存在异常行为|暂时被禁止使用|请勿频繁提交刷新请求"
)
# A job's title or the keyword can be on a job page before the rest, so there a mere mention is not enough.
_CHALLENGE_IN_PLACE = re.compile(
    r"\A(安全验证|访问受限)$|完成验证后即可正常使用|暂时被(限制访问|禁止使用)|IP存在异常行为|请勿频繁提交刷新请求",
    re.MULTILINE,
)
_FORWARDING_PATH = re.compile(r"/security(-check)?\.html")  # these move on by themselves
_LOOP_LOADS, _LOOP_SECONDS = 3, 15

_HELPERS = """
    const shown = element => element.checkVisibility({opacityProperty: true, visibilityProperty: true});
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const showing = (selector, root) => all(selector, root).find(shown);
    const words = (node, without) => {
        if (!node || without && node.matches?.(without)) return "";
        if (node.nodeType === Node.TEXT_NODE) return node.data;
        if (node.nodeName === "BR") return "\\n";
        if (node.nodeName === "IMG") return node.alt || node.title;
        const inside = [...node.childNodes].map(child => words(child, without)).join("");
        return /^(DIV|P)$/.test(node.nodeName) ? "\\n" + inside : inside;
    };
    const text = (selector, root = document) => words(root.querySelector(selector)).trim();
"""

_STATE = """
    const content = !!document.querySelector(`${css.chat_page}, ${css.job_content}`);
    return {
        url: location.href,
        content,
        // Only away from chats and jobs, where no recruiter's words can pass for the site's.
        text: content ? "" : (document.title + "\\n" + (document.body?.innerText ?? "")).slice(0, 2000),
        empty: !content && document.readyState !== "loading" && !document.body?.innerText.trim(),
        bare: !document.body?.childElementCount,
        login_dialog: !!showing(css.login_dialog),
        signed_out: !!showing(css.signed_out),
        signed_in: !!showing(css.signed_in),
    };
"""


class Window:
    def __init__(self, page: Page, selectors: Selectors) -> None:
        self.page = page
        self.css = selectors
        self._prelude = f"const css = {json.dumps(asdict(selectors))};{_HELPERS}"
        self.tab = Tab(page, lambda path: path.startswith(_WATCHED))
        self.on_new_document: list[Callable[[], None]] = []
        self._document_mark = 0
        self._taken: dict[str, set[int]] = {}
        self._visited = False  # a fresh tab is at about:blank too
        self._rendered = False
        self._loading = False
        self._own_reloads: deque[float] = deque(maxlen=_LOOP_LOADS)
        self.tab.on_leaving.append(self._note_leaving)
        # Again on arrival: the old document went on making requests, which will never be answered.
        self.tab.on_arrival.append(self._start_afresh)
        page.on("framenavigated", self._note_address)

    @property
    def at_chat(self) -> bool:
        return self._path == CHAT_PATH

    @property
    def at_search(self) -> bool:
        return self._path == SEARCH_PATH

    @property
    def _at_jobs(self) -> bool:
        return self.at_search or self._path.startswith(JOB_PATH)

    @property
    def _path(self) -> str:
        return urlsplit(self.page.url).path.rstrip("/")

    async def load(self, url: str = CHAT_URL) -> int | None:
        self._own_reloads.clear()
        self._loading = True
        try:
            async with asyncio.timeout(LOAD_SECONDS):
                return await self.tab.load(url)
        finally:
            self._loading = False

    def exchanges(self, *paths: str, after: int = 0) -> list[Exchange]:
        """The present document's requests to these paths, or to any."""
        made = self.tab.exchanges(after=max(after, self._document_mark))
        return [each for each in made if each.path.endswith(paths or "")]

    def take(self, path: str) -> list[Exchange]:
        """Finished requests that have not been handed out before."""
        done = [each for each in self.exchanges(path) if each.done]
        taken, self._taken[path] = self._taken.get(path, set()), {each.number for each in done}
        return [each for each in done if each.number not in taken]

    async def look(self, script: str, argument: object = None) -> Any:
        """Run a function body on the DOM. It sees `css`, `argument` and the helpers above."""
        body = f"const argument = {json.dumps(argument)};{self._prelude}{script}"
        function = f"() => JSON.stringify((() => {{{body}}})() ?? null)"  # one string is fastest
        deadline = time.monotonic() + REACTION_SECONDS
        while True:
            try:
                return parsed(await self.page.evaluate(function))
            except Exception:  # a navigation interrupts it, and each driver has its own class for that
                if self.page.is_closed() or time.monotonic() > deadline:
                    raise
                await asyncio.sleep(POLL_SECONDS)

    def visible(self, selector: str) -> Locator:
        """Closed dialogs linger in the page."""
        live = f":is({selector}):not(:is({self.css.closed_dialog}) *)"
        return self.page.locator(live).filter(visible=True)

    async def wait(self, condition: Callable[[], Awaitable[T]], seconds: float) -> T | None:
        """Like `until`, but ends early if the site stops us."""
        return await until(condition, seconds, self.raise_if_stopped)

    async def close_harmless_dialog(self) -> None:
        close = self.visible(self.css.harmless_dialog_close).first
        if await close.count() and await self.tab.reachable(close):
            await self.tab.click(close)

    async def signed_in(self) -> bool:
        try:
            await self.raise_if_stopped()
        except NeedsLogin:
            return False
        if self.at_chat:  # which renders for anybody before it redirects
            answers = self.exchanges(wire.USER, wire.ROSTER, wire.FRIENDS)
            return any(wire.Answer.of(each.body).code == 0 for each in answers)
        return bool((await self.look(_STATE))["signed_in"])

    async def raise_if_stopped(self) -> None:
        state = await self.look(_STATE)
        path = urlsplit(state["url"]).path
        self._rendered |= state["content"]
        if state["url"] == "about:blank" and self._visited:
            raise PageBlanked("the tab went to about:blank")
        if _FORWARDING_PATH.search(path):
            return
        if _CHALLENGE_PATH.search(path):
            raise Challenge(f"the tab is at {path}")
        if path.startswith("/web/user") or state["login_dialog"]:
            raise NeedsLogin("the page asks to sign in")
        wording = _CHALLENGE_IN_PLACE if path.startswith((SEARCH_PATH, JOB_PATH)) else _CHALLENGE_TEXT
        if found := wording.search(state["text"]):
            raise Challenge(f"the page says {found[0]}")
        await self._raise_for_codes()
        if state["empty"] and self._rendered:
            raise PageBlanked("the page emptied itself")
        if len(self._own_reloads) == _LOOP_LOADS and time.monotonic() - self._own_reloads[0] < _LOOP_SECONDS:
            raise PageBlanked("the page keeps reloading itself")

    async def raise_if_never_loaded(self) -> None:
        """Signs that mean nothing while a page is still loading."""
        state = await self.look(_STATE)
        if state["signed_out"] and not state["signed_in"]:
            raise NeedsLogin("the header offers to sign in")
        if state["empty"] and state["bare"] and (self.at_chat or self._at_jobs):
            raise PageBlanked("the page is empty")
        if urlsplit(state["url"]).path.startswith("/web/geek/guide"):
            raise PageChanged("the site wants the profile completed first")

    async def raise_if_signed_out(self) -> None:
        """`raise_if_stopped` for a job page, which anybody may see: only its header tells."""

        async def no_offer() -> bool:
            state = await self.look(_STATE)
            return bool(state["signed_in"] or not state["signed_out"])

        await self.raise_if_stopped()
        if not await self.wait(no_offer, REACTION_SECONDS):
            raise NeedsLogin("the header offers to sign in")

    async def _raise_for_codes(self) -> None:
        async def token_renewed() -> bool:
            return wire.TOKEN_REJECTED not in self._stop_codes()

        # The page may renew its token by itself. If it does not, asking again earns a captcha.
        await until(token_renewed, REACTION_SECONDS)
        for code, path in self._stop_codes().items():
            raise wire.STOPS[code](f"{path} answered with code {code}")

    def _stop_codes(self) -> dict[int, str]:
        latest = {each.path: each.body for each in self.exchanges() if each.done}
        codes = {wire.Answer.of(body).code: path for path, body in latest.items()}
        return {code: path for code, path in codes.items() if code in wire.STOPS}

    def _note_leaving(self, url: str) -> None:
        again = (self.at_chat or self._at_jobs) and urlsplit(url).path == self._path
        if again and not self._loading:
            self._own_reloads.append(time.monotonic())
        self._start_afresh()

    def _note_address(self, frame: Frame) -> None:
        if frame == self.page.main_frame:
            self._visited |= frame.url.startswith("http")
            self._rendered = False

    def _start_afresh(self) -> None:
        self._document_mark = self.tab.mark
        for forget in self.on_new_document:
            forget()
