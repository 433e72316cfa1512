"""The dialogs that can lie over the chat, and how to get rid of those that we know."""

import re

from playwright.async_api import Locator

from .portal import Portal

CLOSE_SECONDS = 3

# The purchase dialog's wrappers are not known, so climb from its close control to its wording.
_PROMOTION = """
    return all(s.promotion_close).filter(shown).findIndex(node => {
        while ((node = node.parentElement) && !node.querySelector([s.window, s.drawer, s.entry].join()))
            if (node.textContent.includes("优先沟通")) return true;
    });
"""
_ANY_DIALOG = """
    const others = all(s.dialog).filter(node => !node.matches(s.window) && !node.querySelector(s.window));
    return !!one(s.promotion_close) || others.some(shown);
"""


def labelled(*labels: str) -> re.Pattern[str]:
    """Two-character buttons are drawn with a space in the middle."""
    return re.compile("|".join(r"^\s*" + r"\s*".join(label) + r"\s*$" for label in labels))


class Dialogs:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        window = portal.selectors.window
        # The chat window is a dialog too, and a recruiter can write anything in it.
        self.others = portal.find(portal.selectors.dialog).and_(
            portal.page.locator(f":not({window}, :has({window}))")
        )
        self.chooser = self.others.filter(has_text="选择附件简历").first
        self.confirmation = self.others.filter(has_text=re.compile("确定.*发送简历")).first

    def button(self, dialog: Locator, *labels: str) -> Locator:
        buttons = self._portal.find(self._portal.selectors.dialog_button, dialog)
        return buttons.filter(has_text=labelled(*labels)).first

    async def close_promotion(self) -> None:
        if (index := await self._portal.look(_PROMOTION)) >= 0:
            await self._portal.tab.click(self._portal.find(self._portal.selectors.promotion_close).nth(index))

            async def gone() -> bool:
                return bool(await self._portal.look(_PROMOTION) < 0)

            await self._portal.wait(gone, CLOSE_SECONDS)

    async def uncover(self, control: Locator) -> bool:
        """Whether a control can be clicked, once any offer to subscribe is out of its way."""
        tab = self._portal.tab
        if await tab.reachable(control):
            return True
        if await tab.reachable(close := self._portal.find(self._portal.selectors.subscription_close).first):
            await tab.click(close)
        return await tab.reachable(control)

    async def close_known(self) -> None:
        if not await self._portal.look(_ANY_DIALOG):
            return
        await self.close_promotion()
        for dialog in (self.confirmation, self.chooser):
            if await dialog.count():
                await self._cancel(dialog)

    async def _cancel(self, dialog: Locator) -> None:
        if await self._portal.wait(dialog.is_hidden, 0.5):
            return  # it was already fading out
        control = self.button(dialog, "取消").or_(
            self._portal.find(self._portal.selectors.dialog_close, dialog)
        )
        if await control.count():
            await self._portal.tab.click_exactly(control.first)  # its neighbour sends
        else:
            await self._portal.page.keyboard.press("Escape")
        await self._portal.wait(dialog.is_hidden, CLOSE_SECONDS)
