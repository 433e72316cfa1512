"""Writing in the box, and hearing back that the message went."""

import contextlib
import re
from functools import partial

from playwright.async_api import Locator

from autoreply.contract import (
    Commit,
    Conversation,
    Delivery,
    Kind,
    Obstacle,
    Obstructed,
    Refused,
    Sender,
    Sent,
    Unsure,
)

from .bubbles import Screen, look_at_chat
from .pane import Pane
from .window import ANSWER_SECONDS, REACTION_SECONDS, Window
from .wording import squash

_EMOJI_CODE = re.compile(r"\[\w{1,6}\]")  # drawn as a picture, which may not name it


class Composer:
    def __init__(self, window: Window, pane: Pane) -> None:
        self._window = window
        self._pane = pane

    @property
    def _box(self) -> Locator:
        return self._window.page.locator(self._window.css.box)

    async def send(self, chat: Conversation, text: str, commit: Commit) -> Delivery:
        await self.uncover()
        _, screen = await self._pane.unchanged(chat)
        if squash(screen.box or "") not in ("", squash(text)):
            raise Obstructed(Obstacle.BOX_OCCUPIED)
        ours = {squash(text)}
        try:
            await self._box.fill(text, timeout=ANSWER_SECONDS * 1000)  # key presses would send each line
            await self._box.press("End", timeout=ANSWER_SECONDS * 1000)  # some builds wait for a key to rise
            ours.add(squash((await look_at_chat(self._window)).box or ""))
            await self.uncover()
            before, screen = await self._pane.unchanged(chat)
            if squash(screen.box or "") != squash(text):
                raise Obstructed(Obstacle.TEXT_ALTERED)
            if not commit():
                raise Obstructed(Obstacle.CALLED_OFF)
            await self._box.press("Enter", timeout=ANSWER_SECONDS * 1000)
            verdict = await self._window.wait(partial(self._verdict, text, before, screen), ANSWER_SECONDS)
            return verdict or Unsure(f"the message was not confirmed in {ANSWER_SECONDS} s")
        finally:
            await self._take_out(ours)

    async def uncover(self) -> None:
        """Wait until the box is there with nothing over it."""
        window = self._window

        async def clear() -> bool:
            await window.close_harmless_dialog()
            if await window.look("return !showing(css.box) || !!showing(css.modal);"):
                return False
            return await window.tab.reachable(self._box)

        if not await window.wait(clear, REACTION_SECONDS):
            if not await self._box.count():
                raise window.css.missing("box")
            raise Obstructed(Obstacle.COVERED, "something lies over the box")

    async def _verdict(self, text: str, before: Conversation, screen_before: Screen) -> Delivery | None:
        try:
            now, screen = await self._pane.current()
        except Obstructed:
            return None  # the pane may be redrawing
        old = {each.id for each in before.messages}
        for message in now.messages:
            own_text = (message.sender, message.kind) == (Sender.OWNER, Kind.TEXT)
            if own_text and message.id not in old and _same(message.text, text):
                return Sent(message)
        if _failures(screen, text) > _failures(screen_before, text):
            return Refused("the page marks the message as failed")
        return None

    async def _take_out(self, ours: set[str]) -> None:
        """Left in the box, our text would pass for the owner's draft."""
        with contextlib.suppress(Exception):  # the page may be gone, and the first error says more
            if (left := squash((await look_at_chat(self._window)).box or "")) and left in ours:
                await self._box.fill("", timeout=REACTION_SECONDS * 1000)


def _same(shown: str, sent: str) -> bool:
    return squash(_EMOJI_CODE.sub("", shown)) == squash(_EMOJI_CODE.sub("", sent))


def _failures(screen: Screen, text: str) -> int:
    return sum(bubble.own and bubble.failed and _same(bubble.text, text) for bubble in screen.bubbles)
