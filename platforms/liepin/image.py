"""Sends a picture to the open chat. Some pages send it once it is uploaded; others want a further click."""

import re
from pathlib import Path

from playwright.async_api import Locator

from autoreply.contract import Commit, Delivery, Kind, Obstacle, Obstructed, Unsure

from . import wire
from .composer import SETTLE_SECONDS, confirm_delivery
from .dialogs import Dialogs
from .portal import Portal
from .window import MOUNT_SECONDS, Window

UPLOAD_SECONDS = 30
SUFFIXES = (".png", ".jpg", ".jpeg")

_OTHER_BUSINESS = re.compile(f"{wire.CONTACT_WORDS.pattern}|发送简历|附件简历|优先沟通|购买|开通")


def _raise_unless_picture(image: Path) -> None:
    if image.suffix.lower() not in SUFFIXES or not image.is_file():
        raise Obstructed(Obstacle.NO_ATTACHMENT, f"{image.name} is not a PNG or JPEG file")


class ImageSender:
    def __init__(self, portal: Portal, window: Window, dialogs: Dialogs) -> None:
        self._portal = portal
        self._window = window
        self._dialogs = dialogs
        enabled = portal.page.locator(f":not({portal.selectors.disabled})")
        self._send = window.find(portal.selectors.send).and_(enabled).first
        self._confirm = dialogs.button(dialogs.others, "确定", "发送").and_(enabled)

    async def send(self, chat_id: str, image: Path, commit: Commit) -> Delivery | None:
        """None, with nothing sent or committed, if the window changed before the last check."""
        portal = self._portal
        _raise_unless_picture(image)
        picker = portal.page.locator(portal.selectors.image_input).first
        if not await portal.wait(picker.count, MOUNT_SECONDS):
            raise portal.selectors.missing("image_input")
        if not await portal.wait(self._uncovered, SETTLE_SECONDS):
            raise Obstructed(Obstacle.COVERED)
        await portal.raise_if_stopped()
        send_was_off = not await self._send.count()
        if not (sight := await self._window.unchanged()):
            return None
        if (sight.draft or "").strip():  # 发送 would take it along
            raise Obstructed(Obstacle.BOX_OCCUPIED)
        if not commit():
            raise Obstructed(Obstacle.CALLED_OFF)
        mark = portal.tab.mark
        await picker.set_input_files(image, timeout=MOUNT_SECONDS * 1000)

        async def next_step() -> Locator | bool:
            button = await self._further_button(image.name, send_was_off=send_was_off)
            return bool(portal.exchanges(wire.SEND_TEXT, mark)) or button or False

        if not (step := await portal.wait(next_step, UPLOAD_SECONDS)):
            return Unsure("the upload led to no message")
        if step is not True:
            if not await self._window.same_chat():
                return Unsure("the window left the chat during the upload")
            await portal.tab.click_exactly(step)
        return await confirm_delivery(portal, self._window, chat_id, Kind.IMAGE, "", mark)

    async def _uncovered(self) -> bool:
        await self._dialogs.close_known()
        box = self._window.find(self._portal.selectors.box).first
        return not await self._confirm.count() and await self._portal.tab.reachable(box)

    async def _further_button(self, file_name: str, *, send_was_off: bool) -> Locator | None:
        await self._dialogs.close_promotion()
        if await self._confirm.count():
            wording = "".join(await self._dialogs.others.all_inner_texts()).replace(file_name, "")
            return None if _OTHER_BUSINESS.search(wording) else self._confirm
        if send_was_off and await self._send.count() and (sight := await self._window.look()):
            return None if sight.draft else self._send
        return None
