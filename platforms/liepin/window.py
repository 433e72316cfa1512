"""The chat window: opening a chat, proving which one it is, and keeping its transcript true.

Nothing in the window carries an id. The proof is the page's own request for the history, and it holds
until the page asks about another chat or the window changes in a way that we did not cause.
"""

from collections.abc import Set
from dataclasses import dataclass, replace

from playwright.async_api import JSHandle, Locator

from autoreply.contract import CannotTell, Conversation, Job, Kind, Message, Obstacle, Obstructed, Sender

from ..tab import Exchange
from . import wire
from .dialogs import Dialogs
from .drawer import Drawer
from .portal import Portal, squeezed
from .transcript import Bubble, Pane, Transcript

REQUEST_SECONDS = 3
REPEAT_REQUEST_SECONDS = 1  # a chat that was open before may come from the page's cache
JOB_REQUEST_SECONDS = 0.3
ANSWER_SECONDS = 15
DRAW_SECONDS = 2
MOUNT_SECONDS = 5

_LOOK = """
    const chat = one(s.window);
    if (!chat) return null;
    const rows = all(s.message, chat).map(row => [row, row.querySelector(s.message_body)]);
    return {
        name: words(chat.querySelector(s.name)),
        draft: one(s.box, chat)?.value ?? null,
        notices: rows.filter(([row, body]) => !body && words(row, s.message_time)).length,
        bubbles: rows
            .filter(([row, body]) => body && !one(s.message_unsent, row))
            .map(([row, body]) => [!!one(s.message_own, row), words(body, s.receipt, s.message_time)]),
    };
"""
_LAST_RECEIPT = """
    const own = all(s.message, one(s.window) ?? null).filter(row => one(s.message_own, row));
    return words(own.flatMap(row => all(s.receipt, row)).at(-1));
"""
_TO_OLDEST = """
    const list = scroller(one(s.message, one(s.window) ?? null));
    list?.scrollBy({top: 1, behavior: "instant"});
    list?.scrollBy({top: -list.scrollHeight, behavior: "instant"});
"""


@dataclass(frozen=True)
class Sight:
    pane: Pane
    draft: str | None  # None if there is no box


class Window:
    def __init__(self, portal: Portal, drawer: Drawer, dialogs: Dialogs) -> None:
        self._portal = portal
        self._drawer = drawer
        self._dialogs = dialogs
        self._transcript: Transcript | None = None
        self._anchor: JSHandle | None = None  # a message's node, which a switch of chats would replace
        self._kept_draft: str | None = None  # what the box held when we opened it, so the site keeps it

    def find(self, css: str) -> Locator:
        return self._portal.find(css, self._portal.find(self._portal.selectors.window))

    async def look(self) -> Sight | None:
        if not (drawn := await self._portal.look(_LOOK)):
            return None
        bubbles = tuple(Bubble(own, squeezed(text)) for own, text in drawn["bubbles"])
        return Sight(Pane(drawn["name"], bubbles, drawn["notices"]), drawn["draft"])

    async def unchanged(self) -> Sight | None:
        """The window, if it provably still shows the chat that was last read, and nothing new."""
        if not (transcript := self._transcript) or transcript.document != self._portal.document:
            return None
        if self._anchor and not await self._anchor.evaluate("node => node?.isConnected ?? true"):
            return None
        sight = await self.look()
        return sight if sight and sight.pane == transcript.pane and not self._strayed(transcript) else None

    async def same_chat(self) -> bool:
        """Whether the window is still on the chat that was last read, whatever has been added to it."""
        transcript, sight = self._transcript, await self.look()
        if not (transcript and transcript.pane and sight) or transcript.document != self._portal.document:
            return False
        return sight.pane.name == transcript.pane.name and not self._strayed(transcript)

    async def read(self, chat_id: str, known: Set[str]) -> Conversation | None:
        """None if this document gives no proof of the chat, or no fresh history."""
        transcript = self._transcript
        if transcript and transcript.chat_id == chat_id and await self._still_true(transcript, known):
            return await self._conversation(transcript)
        earlier = None
        for _ in range(3):
            if not (transcript := await self._open(chat_id)):
                return None
            await self._go_back(transcript, known)
            # If two fetches agree, nothing was pushed: the page just draws this chat in a way of its own.
            if sight := await self._pin(transcript, trusting=transcript.messages == earlier):
                self._kept_draft = sight.draft
                return await self._conversation(transcript)
            earlier = transcript.messages
        raise Obstructed(Obstacle.STALE, "messages keep arriving")

    async def shows_own(self, message: Message, seconds: float) -> bool:
        """Wait for our own message to be drawn. If nothing else came, the next read needs no request."""
        if not (transcript := self._transcript) or not (before := transcript.pane):
            return False

        def own(pane: Pane) -> int:
            return sum(bubble.own for bubble in pane.bubbles)

        async def drawn() -> Pane | None:
            sight = await self.look()
            return sight.pane if sight and own(sight.pane) > own(before) else None

        transcript.pane = None
        if not (pane := await self._portal.wait(drawn, seconds)):
            return False
        only_ours = Pane(before.name, (*before.bubbles, pane.bubbles[-1]), before.notices)
        if pane == only_ours and squeezed(message.text) in pane.bubbles[-1].text:
            transcript.entries[message.id] = wire.Entry(message, plain=message.kind is Kind.TEXT)
            await self._keep(transcript, pane)
        return True

    def distrust(self) -> None:
        """Make the next read fetch the history again."""
        if self._transcript:
            self._transcript.pane = None

    async def report(self) -> None:
        """Tell the list about the open chat, which gets no badge."""
        if transcript := self._transcript:
            await self._drawer.view()  # first: if the window is unchanged after this, the row held no news
            if await self.unchanged():
                self._drawer.roster.take_reading(
                    transcript.chat_id, next(reversed(transcript.messages), None)
                )
            elif transcript.document == self._portal.document and not await self._left_quietly(transcript):
                self._drawer.flagged.add(transcript.chat_id)

    async def release(self) -> bool:
        """Give up the open chat, before its window or the whole page goes. False if none is open."""
        await self.report()
        sight = await self.look()
        if sight and (sight.draft or "").strip() and sight.draft != self._kept_draft:
            raise Obstructed(Obstacle.BOX_OCCUPIED, "closing the window might lose what the owner is writing")
        self._transcript = None
        return sight is not None

    async def close(self) -> None:
        await self._dialogs.close_known()
        if not await self.release():
            return
        selectors = self._portal.selectors
        control = self.find(selectors.window_close).first
        if not await control.count():
            raise selectors.missing("window_close")
        await self._portal.tab.click(control)
        if not await self._portal.wait(self._portal.find(selectors.window).first.is_hidden, MOUNT_SECONDS):
            raise Obstructed(Obstacle.COVERED, "the chat window does not close")

    async def _left_quietly(self, transcript: Transcript) -> bool:
        """Whether the window was closed, or redrawn as it was."""
        sight = await self.look()
        return sight is None or sight.pane == transcript.pane

    def _strayed(self, transcript: Transcript) -> bool:
        named = {each.fields.get(wire.RECIPIENT) for each in self._portal.exchanges(after=transcript.cursor)}
        return bool(named - {None, transcript.chat_id})

    def _requests(self, name: str, chat_id: str, after: int = 0) -> list[Exchange]:
        return [
            each for each in self._portal.exchanges(name, after) if each.fields.get(wire.RECIPIENT) == chat_id
        ]

    async def _still_true(self, transcript: Transcript, known: Set[str]) -> bool:
        if transcript.document != self._portal.document or self._strayed(transcript):
            return False
        refetched = await self._take_history(transcript, 0)  # some pages do so after a push or a send
        if not refetched and not await self.unchanged():
            return False
        await self._go_back(transcript, known)
        return bool(transcript.pane or await self._pin(transcript))

    async def _open(self, chat_id: str) -> Transcript | None:
        await self.close()
        patience = REPEAT_REQUEST_SECONDS if self._requests(wire.HISTORY, chat_id) else REQUEST_SECONDS
        mark = self._portal.tab.mark
        if not await self._drawer.click_row(chat_id):
            return None
        transcript = Transcript(chat_id, self._portal.document, mark)
        self._drawer.flagged.add(chat_id)  # its badge is gone, whether or not we get to read it
        proven = await self._take_history(transcript, patience)
        # The list can reorder under the pointer, and a chat opened by mistake loses its badge too.
        opened = {each.fields.get(wire.RECIPIENT, "") for each in self._portal.exchanges(wire.HISTORY, mark)}
        self._drawer.flagged |= opened - {""}
        return transcript if proven and not self._strayed(transcript) else None

    async def _take_history(self, transcript: Transcript, seconds: float) -> bool:
        """Take in further answers about this chat. False if the page asks for none in that time."""

        async def requests() -> list[Exchange]:
            return self._requests(wire.HISTORY, transcript.chat_id, transcript.cursor)

        if not (found := await self._portal.wait(requests, seconds)):
            return False
        self._transcript, transcript.pane = None, None  # if an answer is an error, start afresh next time
        for exchange in found:
            await self._answer(exchange)
            transcript.take_answer(exchange)
        return True

    async def _answer(self, exchange: Exchange) -> None:
        async def done() -> bool:
            return exchange.done

        if not await self._portal.wait(done, ANSWER_SECONDS):
            raise CannotTell(f"{exchange.path}: no answer")

    async def _go_back(self, transcript: Transcript, known: Set[str]) -> None:
        while not transcript.reaches(known):
            await self._drawn(transcript)
            await self._portal.look(_TO_OLDEST)
            if not await self._take_history(transcript, REQUEST_SECONDS):
                transcript.at_start = True

    async def _drawn(self, transcript: Transcript) -> Sight | None:
        async def explained() -> Sight | None:
            sight = await self.look()
            return sight if sight and transcript.explains(sight.pane.bubbles) else None

        return await self._portal.wait(explained, DRAW_SECONDS)

    async def _pin(self, transcript: Transcript, *, trusting: bool = False) -> Sight | None:
        """Remember how the window looks with this history, so that any later change shows."""
        if not (sight := await self._drawn(transcript)):
            selectors = self._portal.selectors
            if not (sight := await self._portal.wait(self.look, MOUNT_SECONDS)):
                raise selectors.missing("window")
            if not trusting:
                return None
            if not sight.pane.bubbles:
                raise selectors.missing("message", "message_body")
            row = self._drawer.roster.listed.get(transcript.chat_id)
            misnamed = row and sight.pane.name and squeezed(row.recruiter) not in squeezed(sight.pane.name)
            if misnamed or transcript.contradicts(sight.pane.bubbles):
                raise Obstructed(Obstacle.UNPROVEN, "the window does not show the history that was fetched")
        await self._keep(transcript, sight.pane)
        return sight

    async def _keep(self, transcript: Transcript, pane: Pane) -> None:
        anchor, self._anchor = self._anchor, None
        if anchor:
            await anchor.dispose()
        # A namesake's chat can look the same, and can come from the cache without a request.
        if self._drawer.roster.has_namesake(transcript.chat_id):
            self._anchor = await self._portal.page.evaluate_handle(
                "([window, message]) => document.querySelector(window)?.querySelector(message)",
                [self._portal.selectors.window, self._portal.selectors.message],
            )
        self._transcript, transcript.pane = transcript, pane

    async def _conversation(self, transcript: Transcript) -> Conversation:
        job, was_read = await self._job(transcript), await self._was_read(transcript)
        if not (row := self._drawer.roster.listed.get(transcript.chat_id)):
            raise CannotTell("the page reloaded")
        self._drawer.flagged.discard(row.id)
        if job and job.headhunter is None:
            job = replace(job, headhunter=self._drawer.roster.headhunters.get(row.id))
        presets = tuple(key for key, entry in transcript.entries.items() if entry.preset)
        return Conversation(row.id, row.recruiter, row.company, job, transcript.messages, was_read, presets)

    async def _was_read(self, transcript: Transcript) -> bool | None:
        """The receipt in the window may be newer than the history."""
        own = [
            entry
            for entry in transcript.entries.values()
            if entry.message.sender is Sender.OWNER and entry.message.kind is not Kind.RECALLED
        ]
        if not own:
            return None
        return own[-1].read or {"已读": True, "未读": False}.get(
            await self._portal.look(_LAST_RECEIPT), own[-1].read
        )

    async def _job(self, transcript: Transcript) -> Job | None:
        async def previews() -> list[Exchange]:
            return self._requests(wire.JOB_PREVIEW, transcript.chat_id)

        found = await self._portal.wait(previews, 0 if transcript.job_awaited else JOB_REQUEST_SECONDS)
        transcript.job_awaited = True
        if found:
            await self._answer(found[-1])
            if job := wire.previewed_job(found[-1].body):
                return job
        return next((entry.job for entry in reversed(transcript.entries.values()) if entry.job), None)
