"""Sends the résumé to the open chat, by a request card or by the toolbar."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from playwright.async_api import Locator

from autoreply.contract import Commit, Conversation, Kind, Obstacle, Obstructed, Refused

from ..tab import Exchange
from . import wire
from .composer import CONFIRM_SECONDS
from .dialogs import Dialogs
from .portal import Portal
from .window import DRAW_SECONDS, MOUNT_SECONDS, Window

DIALOG_SECONDS = 8

_EXTENSION = r"\.(?:pdf|docx?|wps|rtf|txt|html?|pptx?|jpe?g|png)"
_FILES = """(labels, [chosen, radio]) => labels.map(label => {
    const texts = [], walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) texts.push(walker.currentNode.data);
    return [texts, label.matches(chosen), !label.querySelector(radio).disabled];
})"""
_ENABLED = """(control, disabled) =>
    !control.matches(disabled) && getComputedStyle(control).pointerEvents !== "none"
"""


@dataclass(frozen=True)
class StoredFile:
    texts: Sequence[str]  # name, upload time and 预览, in markup that is not known
    chosen: bool = False
    usable: bool = True

    @property
    def name(self) -> str:
        texts = [text.strip() for text in self.texts if text.strip()]
        for text in texts:
            if found := re.match(rf".+{_EXTENSION}(?=\s|$)", text, re.IGNORECASE):
                return found[0]
        return texts[0] if texts else ""


def pick(files: Sequence[StoredFile], attachment: str | None) -> StoredFile | None:
    """The one file that may go, if there is exactly one."""

    def stem(name: str) -> str:
        return re.sub(f"{_EXTENSION}$", "", name, flags=re.IGNORECASE)

    if attachment is None:
        found = [file for file in files if file.chosen or len(files) == 1]
    else:
        found = [file for file in files if file.name == attachment] or [
            file for file in files if stem(file.name) == attachment or file.name == stem(attachment)
        ]
    return found[0] if len(found) == 1 and found[0].usable else None


class ResumeSender:
    def __init__(self, portal: Portal, window: Window, dialogs: Dialogs) -> None:
        self._portal = portal
        self._window = window
        self._dialogs = dialogs

    async def send(self, chat: Conversation, attachment: str | None, commit: Commit) -> Refused | bool:
        """True once it was clicked: only the history can tell more. False if the window changed first."""
        await self._dialogs.close_known()
        mark = self._portal.tab.mark
        try:
            card = None if attachment else await self._pending_card(chat)  # a card gives no choice of file
            control = card or await self._through_toolbar(attachment)
            await self._dialogs.close_promotion()
            if not await self._portal.wait(lambda: self._portal.tab.reachable(control), MOUNT_SECONDS):
                raise Obstructed(Obstacle.COVERED)
            await self._portal.raise_if_stopped()
            if not await self._window.unchanged():
                return False
            if not commit():
                raise Obstructed(Obstacle.CALLED_OFF)
            steps = [self._dialogs.chooser, self._dialogs.confirmation]
            follow_ups = [dialog for dialog in steps if not await dialog.count()]
            await self._portal.tab.click_exactly(control)
            return await self._see_through(follow_ups, attachment, mark) or True
        finally:
            with contextlib.suppress(Exception):  # the outcome of the send matters more
                await self._dialogs.close_known()

    async def _pending_card(self, chat: Conversation) -> Locator | None:
        """Other requests have the same button, so the card must carry a résumé request's own words."""
        selectors = self._portal.selectors
        cards = self._window.find(selectors.card).filter(has_not_text=wire.CONTACT_WORDS)
        for message in reversed(chat.messages):
            if message.kind is Kind.RESUME_REQUEST and message.text:
                buttons = self._portal.find(selectors.card_accept, cards.filter(has_text=message.text))
                enabled = buttons.and_(self._portal.page.locator(f":not({selectors.disabled})"))
                if await enabled.count():
                    return enabled.last
        return None

    async def _through_toolbar(self, attachment: str | None) -> Locator:
        """Go as far as the control that may send, and return it."""
        portal, dialogs = self._portal, self._dialogs
        # An override may be loose enough to fit the buttons that give away contact details.
        button = self._window.find(portal.selectors.resume).filter(has_not_text=wire.CONTACT_WORDS).first
        if not await portal.wait(button.count, MOUNT_SECONDS):
            raise portal.selectors.missing("resume")
        if not await portal.wait(lambda: button.evaluate(_ENABLED, portal.selectors.disabled), MOUNT_SECONDS):
            raise Obstructed(Obstacle.RESUME_UNAVAILABLE)
        if not await portal.wait(lambda: portal.tab.reachable(button), MOUNT_SECONDS):
            raise Obstructed(Obstacle.COVERED)
        await portal.tab.click_exactly(button)  # its neighbours give away contact details
        if not await portal.wait(dialogs.chooser.or_(dialogs.confirmation).count, DIALOG_SECONDS):
            raise Obstructed(Obstacle.RESUME_UNAVAILABLE, "no dialog opened")
        if await dialogs.chooser.count():
            await self._choose(attachment)
            return await self._go_ahead(dialogs.chooser)
        if attachment:
            raise Obstructed(Obstacle.NO_ATTACHMENT, "the site offers no choice of file")
        return await self._go_ahead(dialogs.confirmation)

    async def _go_ahead(self, dialog: Locator) -> Locator:
        button = self._dialogs.button(dialog, "立即投递", "确定")
        if not await self._portal.wait(button.count, MOUNT_SECONDS):
            raise self._portal.selectors.missing("dialog_button")
        return button

    async def _choose(self, attachment: str | None) -> None:
        portal, selectors = self._portal, self._portal.selectors
        labels = portal.find(selectors.file, self._dialogs.chooser)

        async def stored() -> list[StoredFile]:
            drawn = await labels.evaluate_all(_FILES, [selectors.file_chosen, selectors.file_radio])
            return [StoredFile(*file) for file in drawn]

        async def chosen_alone() -> bool:
            return [file.name for file in await stored() if file.chosen] == [name]

        files = await portal.wait(stored, MOUNT_SECONDS) or []
        if not (wanted := pick(files, attachment)):
            raise Obstructed(Obstacle.NO_ATTACHMENT, ", ".join(file.name for file in files))
        name = wanted.name
        if not wanted.chosen:
            label = labels.nth(files.index(wanted))
            # Not the label's middle, where 预览 may be.
            radio = portal.find(selectors.file_radio, label)
            await portal.tab.click_exactly(radio if await radio.count() else label.get_by_text(name).first)
        if not await portal.wait(chosen_alone, DRAW_SECONDS):
            raise Obstructed(Obstacle.NO_ATTACHMENT, f"{name} cannot be selected")

    async def _see_through(
        self, follow_ups: list[Locator], attachment: str | None, mark: int
    ) -> Refused | None:
        """Answer each dialog that follows the click, once, and wait for the site's verdict."""
        portal = self._portal

        def requests() -> list[Exchange]:
            return [each for name in wire.SEND_RESUME for each in portal.tab.exchanges(name, mark)]

        async def next_step() -> Locator | Exchange | None:
            if sent := requests():
                return sent[-1] if sent[-1].done else None
            return next(iter([dialog for dialog in follow_ups if await dialog.count()]), None)

        async def card_drawn() -> bool:
            return not await self._window.unchanged()

        while (step := await portal.wait(next_step, CONFIRM_SECONDS)) and not isinstance(step, Exchange):
            follow_ups = follow_ups[follow_ups.index(step) + 1 :]
            if step is self._dialogs.chooser:
                await self._choose(attachment)
            await portal.tab.click_exactly(await self._go_ahead(step))
        if isinstance(step, Exchange):
            if (answer := wire.Envelope.model_validate(step.body)).refused:
                return Refused(answer.detail)
            await portal.wait(card_drawn, MOUNT_SECONDS)
        return None
