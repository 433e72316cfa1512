"""Sending a picture through the composer's file input."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.async_api import FilePayload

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

from . import wire
from .bubbles import Screen
from .pane import Pane
from .window import ANSWER_SECONDS, Window

_UPLOAD_SECONDS = 60
_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}


class ImageSender:
    def __init__(self, window: Window, pane: Pane) -> None:
        self._window = window
        self._pane = pane

    async def send(self, chat: Conversation, image: Path, commit: Commit) -> Delivery:
        window = self._window
        file = await asyncio.to_thread(_read, image)
        chooser = window.page.locator(window.css.image_input).first
        if not await chooser.count():
            raise window.css.missing("image_input")
        before, screen = await self._pane.unchanged(chat)
        if screen.box:
            raise Obstructed(Obstacle.BOX_OCCUPIED)
        mark = window.tab.mark
        if not commit():
            raise Obstructed(Obstacle.CALLED_OFF)
        await chooser.set_input_files(file, timeout=ANSWER_SECONDS * 1000)

        async def uploaded() -> bool:
            return all(each.done for each in window.exchanges(*wire.UPLOADS, after=mark))

        verdict = partial(self._verdict, before, screen, mark)
        delivery = await window.wait(verdict, ANSWER_SECONDS)
        if not delivery and not await uploaded() and await window.wait(uploaded, _UPLOAD_SECONDS):
            delivery = await window.wait(verdict, ANSWER_SECONDS)
        return delivery or Unsure("the picture was not confirmed")

    async def _verdict(self, before: Conversation, screen_before: Screen, mark: int) -> Delivery | None:
        try:
            now, screen = await self._pane.current()
        except Obstructed:
            return None  # the pane may be redrawing
        old = {each.id for each in before.messages}
        for message in now.messages:
            wordless = message.kind in (Kind.IMAGE, Kind.UNKNOWN)  # a picture's markup is not known for sure
            if message.sender is Sender.OWNER and wordless and message.id not in old:
                return Sent(replace(message, kind=Kind.IMAGE))
        if _failures(screen) > _failures(screen_before):
            return Refused("the page marks the picture as failed")
        for upload in self._window.exchanges(*wire.UPLOADS, after=mark)[-1:]:
            if (answer := wire.Answer.of(upload.body)).code:
                await self._window.raise_if_stopped()
                return Refused(f"code {answer.code} {answer.message}")
        return None


def _read(image: Path) -> FilePayload:
    try:
        content = image.read_bytes()
    except OSError as error:
        raise Obstructed(Obstacle.NO_ATTACHMENT, f"{image.name}: {error.strerror}") from error
    for signature, mime_type in _SIGNATURES.items():
        if content.startswith(signature):
            return FilePayload(name=image.name, mimeType=mime_type, buffer=content)
    raise Obstructed(Obstacle.NO_ATTACHMENT, f"{image.name} is neither PNG nor JPEG")


def _failures(screen: Screen) -> int:
    return sum(bubble.own and bubble.failed and not bubble.text for bubble in screen.bubbles)
