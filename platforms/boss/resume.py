"""Sending the résumé: by accepting a request for it, or from the toolbar."""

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
    PageChanged,
    Refused,
    Sender,
    Sent,
    Unsure,
)

from ..tab import until
from . import wire
from .bubbles import Screen
from .pane import Pane
from .window import ANSWER_SECONDS, REACTION_SECONDS, Window
from .wording import card_kind, find_file

_AGREE = re.compile(r"^\s*同意\s*$")
_OFFER = re.compile(r"^\s*发简历")
_ENABLING_SECONDS = 5  # the site enables 发简历 a moment after both sides have written


class ResumeSender:
    def __init__(self, window: Window, pane: Pane) -> None:
        self._window = window
        self._css = window.css
        self._pane = pane

    async def send(self, chat: Conversation, attachment: str | None, commit: Commit) -> Delivery:
        now, screen = await self._pane.unchanged(chat)
        # 同意 may send at once, with no choice of file.
        agree = None if attachment else await self._pending_request(now, screen)
        try:
            if agree:
                return await self._accept(chat, agree, commit)
            return await self._offer(chat, attachment, commit)
        finally:
            await self._close_dialogs()

    async def _pending_request(self, chat: Conversation, screen: Screen) -> Locator | None:
        """The 同意 of the newest request, on its own card: the bar above the box serves any request."""
        about_resume = [each for each in chat.messages if each.kind in (Kind.RESUME_REQUEST, Kind.RESUME)]
        if not about_resume or (request := about_resume[-1]).sender is not Sender.RECRUITER:
            return None
        wordings = [card_kind(bubble.wording) for bubble in screen.bubbles if bubble.id == request.id]
        card = self._window.page.locator(f':is({self._css.message})[data-mid="{int(request.id)}"]')
        agree = self._enabled(card.locator(self._css.card_button).filter(has_text=_AGREE, visible=True))
        return agree if wordings == [Kind.RESUME_REQUEST] and await agree.count() == 1 else None

    async def _accept(self, chat: Conversation, agree: Locator, commit: Commit) -> Delivery:
        mark = self._window.tab.mark
        before = await self._commit_and_click(chat, agree, commit)

        async def reacted() -> Delivery | bool:
            return await self._verdict(before, mark) or await self._asks()

        reaction = await self._window.wait(reacted, ANSWER_SECONDS)
        if isinstance(reaction, Delivery):
            return reaction
        if not reaction:
            return Unsure("nothing followed the click on 同意")
        try:
            confirm = await self._choose(None)
            await self._pane.current()
        except Obstructed as obstructed:
            return Refused(str(obstructed))  # raised after `commit`, it would count as perhaps sent
        await self._window.tab.click_exactly(confirm)
        return await self._confirmation(before, mark)

    async def _offer(self, chat: Conversation, attachment: str | None, commit: Commit) -> Delivery:
        window = self._window
        button = window.visible(self._css.toolbar_button).filter(has_text=_OFFER)
        if not await window.wait(self._enabled(button).count, _ENABLING_SECONDS):
            if not await button.count():
                raise PageChanged(f"no 发简历 at {self._css.named('toolbar_button')}")
            raise Obstructed(Obstacle.RESUME_UNAVAILABLE, await button.get_attribute("aria-label") or "")
        mark = window.tab.mark
        await window.tab.click(button)

        async def reacted() -> str | bool:
            return self._refusal(mark) or await self._asks()

        if not await window.wait(reacted, ANSWER_SECONDS):
            if self._stored_files() == []:
                raise Obstructed(Obstacle.NO_ATTACHMENT, "the site stores no file")
            raise self._css.missing("popover_confirm", "chooser_file")
        if refusal := self._refusal(mark):
            raise Obstructed(Obstacle.RESUME_UNAVAILABLE, refusal)
        before = await self._commit_and_click(chat, await self._choose(attachment), commit)
        return await self._confirmation(before, mark)

    async def _asks(self) -> bool:
        """Whether one of the site's three résumé dialogs is up, with its files."""
        if not all(each.done for each in self._window.exchanges(wire.ATTACHMENTS)):
            return False
        css = self._css
        asking = [
            self._window.visible(each) for each in (css.popover_confirm, css.chooser_file, css.no_attachment)
        ]
        return any([await each.count() for each in asking])

    async def _choose(self, attachment: str | None) -> Locator:
        """Settle which file goes, and return the button that sends it."""
        stored = self._stored_files() or []
        if await (confirm := self._window.visible(self._css.popover_confirm)).count():
            # The popover does not say which file it means.
            if attachment and (len(stored) != 1 or find_file(attachment, [stored[0].name]) is None):
                raise Obstructed(Obstacle.NO_ATTACHMENT, f"the site does not offer {attachment}")
            return confirm
        files = self._window.visible(self._css.chooser_file)
        full_names = {each.show_name: each.name for each in stored}
        names = [full_names.get(shown.strip(), shown.strip()) for shown in await files.all_text_contents()]
        confirm = self._enabled(self._window.visible(self._css.chooser_confirm))
        if not attachment and names and await confirm.count():
            return confirm  # the site has picked one; how it marks that row is not known
        place = find_file(attachment, names) if attachment else 0 if len(names) == 1 else None
        if place is None:
            raise Obstructed(Obstacle.NO_ATTACHMENT, f"the site offers: {', '.join(names) or 'no file'}")
        for _ in range(2):  # a click on a row that was picked already may unpick it
            await self._window.tab.click_exactly(files.nth(place))
            if await self._window.wait(confirm.count, REACTION_SECONDS):
                return confirm
        raise PageChanged(f"{self._css.named('chooser_confirm')} stays disabled")

    async def _commit_and_click(self, chat: Conversation, control: Locator, commit: Commit) -> Conversation:
        if not await self._window.wait(partial(self._window.tab.reachable, control), REACTION_SECONDS):
            raise Obstructed(Obstacle.COVERED, "something lies over the button")
        before, _ = await self._pane.unchanged(chat)
        if not commit():
            raise Obstructed(Obstacle.CALLED_OFF)
        await self._window.tab.click_exactly(control)
        return before

    async def _confirmation(self, before: Conversation, mark: int) -> Delivery:
        verdict = await self._window.wait(partial(self._verdict, before, mark), ANSWER_SECONDS)
        return verdict or Unsure(f"the résumé was not confirmed in {ANSWER_SECONDS} s")

    async def _verdict(self, before: Conversation, mark: int) -> Delivery | None:
        with contextlib.suppress(Obstructed):  # the pane may be redrawing
            now, _ = await self._pane.current()
            newest = max((int(each.id) for each in before.messages), default=0)
            for message in now.messages:
                if message.kind is Kind.RESUME and int(message.id) > newest:
                    return Sent(message)
        if refusal := self._refusal(mark):
            await self._window.raise_if_stopped()
            return Refused(refusal)
        return None

    def _refusal(self, mark: int) -> str:
        return next(filter(None, map(wire.refusal, self._window.exchanges(after=mark))), "")

    def _stored_files(self) -> list[wire.Attachment] | None:
        answers = [each for each in self._window.exchanges(wire.ATTACHMENTS) if each.done]
        return wire.attachments(wire.payload(answers[-1])) if answers else None

    async def _close_dialogs(self) -> None:
        close = self._window.visible(self._css.resume_dialog_close)

        async def closed() -> bool:
            for control in await close.element_handles():
                with contextlib.suppress(Exception):  # it may be closing by itself
                    await control.click(timeout=REACTION_SECONDS * 1000)
            return not await close.count()

        with contextlib.suppress(Exception):  # the page may be gone, and the first error says more
            await until(closed, REACTION_SECONDS)

    def _enabled(self, control: Locator) -> Locator:
        """The site disables by class, of which Playwright's own check knows nothing."""
        disabled = self._css.disabled
        return control.and_(self._window.page.locator(f":not({disabled}, :is({disabled}) *)"))
