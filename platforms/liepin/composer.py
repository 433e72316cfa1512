"""Types one text into the open chat and sends it."""

import asyncio
import contextlib
import time
from datetime import UTC, datetime

from autoreply.contract import (
    Commit,
    Delivery,
    Kind,
    Message,
    Obstacle,
    Obstructed,
    Refused,
    Sender,
    Sent,
    Unsure,
)

from ..tab import Exchange
from . import wire
from .dialogs import Dialogs
from .portal import Portal
from .window import MOUNT_SECONDS, Window

SETTLE_SECONDS = 3
CONFIRM_SECONDS = 10

_FOCUS = "([box]) => { box?.focus(); return document.activeElement === box; }"
# A line break that is typed or inserted may count as Enter, which would send half the text unchecked.
_SET_VALUE = """(box, text) => {
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, text);
    box.dispatchEvent(new Event("input", {bubbles: true}));
}"""


class Composer:
    def __init__(self, portal: Portal, window: Window, dialogs: Dialogs) -> None:
        self._portal = portal
        self._window = window
        self._dialogs = dialogs
        self._box = window.find(portal.selectors.box).first

    async def send(self, chat_id: str, text: str, commit: Commit) -> Delivery | None:
        """None, with nothing sent or committed, if the window changed before the last check."""
        if not await self._portal.wait(self._box.count, MOUNT_SECONDS):
            raise self._portal.selectors.missing("box")
        await self._dialogs.close_known()
        if not (sight := await self._window.unchanged()):
            return None
        if sight.draft and sight.draft.strip() and sight.draft != text:
            raise Obstructed(Obstacle.BOX_OCCUPIED)
        typed = text
        try:
            typed = await self._type(text)
            await self._uncover()
            await self._focus()
            await self._portal.raise_if_stopped()
            if not (sight := await self._window.unchanged()):
                return None
            if sight.draft != text:
                raise Obstructed(Obstacle.TEXT_ALTERED)
            if not commit():
                raise Obstructed(Obstacle.CALLED_OFF)
            mark = self._portal.tab.mark
            await self._box.press("Enter", timeout=MOUNT_SECONDS * 1000)
            return await confirm_delivery(self._portal, self._window, chat_id, Kind.TEXT, text, mark)
        finally:
            await self._take_out(typed)

    async def _type(self, text: str) -> str:
        """Return what the box made of the text."""

        async def taken() -> str | None:
            await self._focus()
            if "\n" in text or "\r" in text:
                await self._box.evaluate(_SET_VALUE, text, timeout=MOUNT_SECONDS * 1000)
            else:
                await self._box.fill(text, timeout=MOUNT_SECONDS * 1000)
            return await self._box.input_value(timeout=MOUNT_SECONDS * 1000)

        return await self._portal.wait(taken, SETTLE_SECONDS) or ""

    async def _focus(self) -> None:
        """While the window is still opening the box refuses the focus, and keys go elsewhere."""
        if not await self._portal.wait(lambda: self._box.evaluate_all(_FOCUS), SETTLE_SECONDS):
            raise Obstructed(Obstacle.COVERED, "the box does not take the focus")

    async def _take_out(self, typed: str) -> None:
        with contextlib.suppress(Exception):  # the outcome of the send matters more
            if typed and (sight := await self._window.look()) and sight.draft == typed:
                await self._box.fill("", timeout=MOUNT_SECONDS * 1000)
                await self._dialogs.close_promotion()

    async def _uncover(self) -> None:
        button = self._window.find(self._portal.selectors.send).first

        async def clear() -> bool:
            await self._dialogs.close_known()
            controls = [self._box, button] if await button.count() else [self._box]
            return all(await asyncio.gather(*map(self._portal.tab.reachable, controls)))

        if not await self._portal.wait(clear, SETTLE_SECONDS):
            raise Obstructed(Obstacle.COVERED)


async def confirm_delivery(
    portal: Portal, window: Window, chat_id: str, kind: Kind, text: str, mark: int
) -> Delivery:
    """What became of the message that the page sent after `mark`."""

    async def answered() -> Exchange | None:
        return next((each for each in portal.tab.exchanges(wire.SEND_TEXT, mark) if each.done), None)

    deadline = time.monotonic() + CONFIRM_SECONDS
    delivery = _verdict(await portal.wait(answered, CONFIRM_SECONDS), chat_id, kind, text)
    if not isinstance(delivery, Sent):
        window.distrust()
    elif not await window.shows_own(delivery.message, deadline - time.monotonic()):
        return Unsure("accepted, but not shown in the chat")
    return delivery


def _verdict(exchange: Exchange | None, chat_id: str, kind: Kind, text: str) -> Delivery:
    """The box empties and a bubble can appear whether or not the text arrives, so the answer comes first."""
    if exchange is None:
        return Unsure(f"no answer in {CONFIRM_SECONDS} s")
    answer = wire.Envelope.model_validate(exchange.body)
    if answer.refused:
        return Refused(answer.detail)
    if exchange.fields.get(wire.RECIPIENT, chat_id) != chat_id:
        return Unsure("the page addressed another chat")
    receipt = wire.Receipt.model_validate(answer.data)
    if not receipt.msg_id:
        return Unsure("the answer names no message")
    return Sent(Message(receipt.msg_id, Sender.OWNER, kind, text, receipt.msg_time or datetime.now(UTC)))
