"""Everything that the screen, the prompt and the gate may know about one chat at one moment."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from autoreply.contract import Conversation, Kind, Message, Sender
from autoreply.gate.silence import is_rejection
from autoreply.phrases import Phrase
from autoreply.settings import Settings


@dataclass(frozen=True)
class Situation:
    conversation: Conversation
    settings: Settings
    resume: str
    now: datetime
    site_limit: int = 800  # characters in one message
    settled_through: str | None = None
    waiting: tuple[Phrase, ...] = ()  # why the chat already needs the owner
    taken_over: bool = False  # the owner answers this chat themselves
    handed_back_through: str | None = None  # the last message when the owner last handed the chat back
    sent_for_owner: frozenset[str] = frozenset()  # ids of messages that the owner wrote through autoreply
    recent_batches: int = 0  # sent to this chat in the last 24 hours
    resume_clicked: bool = False  # even if the site never confirmed it

    @cached_property
    def answered_count(self) -> int:
        """How many messages lie behind us.

        Our own reply settles only what it had seen: a question that crossed it is still open.
        """
        ends = (
            count
            for count, message in enumerate(self.conversation.messages, 1)
            if message.id == self.settled_through or message.is_owner_speaking
        )
        return max(ends, default=0)

    @property
    def span(self) -> tuple[str | None, str | None]:
        """A batch made now answers the messages after the first of these ids, up to the second."""
        ids = [None, *(message.id for message in self.conversation.messages)]
        return ids[self.answered_count], ids[-1]

    @cached_property
    def unsettled(self) -> tuple[Message, ...]:
        """The recruiter's messages that neither we nor the owner have dealt with."""
        waiting: list[Message] = []
        for message in self.conversation.messages[self.answered_count :]:
            if message.kind is Kind.RESUME:
                waiting = [each for each in waiting if each.kind is not Kind.RESUME_REQUEST]
            elif message.sender is Sender.RECRUITER and message.kind is not Kind.RECALLED:
                waiting.append(message)
        return tuple(waiting)

    @cached_property
    def unanswered(self) -> tuple[Message, ...]:
        """The unsettled messages from the last rejection on: it makes those before it moot."""
        rejections = (place for place, message in enumerate(self.unsettled) if is_rejection(message))
        return self.unsettled[max(rejections, default=0) :]

    @property
    def since_handed_back(self) -> tuple[Message, ...]:
        messages = self.conversation.messages
        ends = (count for count, each in enumerate(messages, 1) if each.id == self.handed_back_through)
        return messages[max(ends, default=0) :]

    @property
    def our_last_text(self) -> str | None:
        """What the owner or autoreply said last, if either has spoken."""
        ours = (Sender.OWNER, Sender.AUTOREPLY)
        return next((each.text for each in reversed(self.conversation.messages) if each.sender in ours), None)

    @property
    def resume_requested_by_card(self) -> bool:
        return any(message.kind is Kind.RESUME_REQUEST for message in self.unanswered)

    @property
    def resume_already_sent(self) -> bool:
        return self.resume_clicked or any(each.kind is Kind.RESUME for each in self.conversation.messages)

    @property
    def may_send_resume(self) -> bool:
        return self.settings.reply.send_resume and not self.resume_already_sent

    @property
    def max_chars(self) -> int:
        return min(self.settings.reply.max_chars, self.site_limit)
