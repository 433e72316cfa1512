"""One chat in order: what was said, and each decision that left no message."""

from collections import defaultdict
from dataclasses import dataclass

from autoreply.contract import Sender
from autoreply.phrases import phrase
from autoreply.store.tables import LIVE, Batch, BatchState, Chat, StoredMessage


@dataclass(frozen=True)
class Entry:
    """A message, a decision, or a message with the decision that sent it."""

    message: StoredMessage | None
    batch: Batch | None

    @property
    def author(self) -> Sender:
        if self.batch and self.batch.by_owner:
            return Sender.OWNER
        return self.message.sender if self.message else Sender.AUTOREPLY


def timeline(chat: Chat) -> list[Entry]:
    """A closed decision follows the last message that it saw. The live one comes last."""
    sent_by = {part.message_id: part.batch for part in chat.parts if part.message_id}
    ids = {message.id for message in chat.messages}
    closed_after: dict[str | None, list[Entry]] = defaultdict(list)
    for batch in chat.batches:
        shown = any(part.message_id in ids for part in batch.parts)
        needless = batch.verdict == (phrase("screen.nothing_to_answer"),)  # as after the owner writes
        if batch.state not in LIVE and not needless and not (shown and batch.state is BatchState.SENT):
            closed_after[batch.last_seen if batch.last_seen in ids else None].append(Entry(None, batch))
    entries = closed_after[None]
    for message in chat.messages:
        entries += [Entry(message, sent_by.get(message.id)), *closed_after[message.id]]
    return [*entries, Entry(None, live)] if (live := chat.live_batch) else entries
