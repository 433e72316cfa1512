"""After the owner writes in a chat, the next word there is theirs for a while."""

from datetime import datetime, timedelta

from autoreply.clock import CHINA
from autoreply.decide import screened
from autoreply.gate.situation import Situation
from autoreply.outcomes import Deferred, Held, Skipped
from autoreply.phrases import phrase
from autoreply.settings import Settings
from autoreply.store.tables import Chat


def until(chat: Chat | Situation, settings: Settings, now: datetime) -> datetime | None:
    """None if we are not standing back."""
    minutes, sent_for_owner = settings.reply.stand_back_minutes, chat.sent_for_owner
    for message in reversed(chat.conversation.messages):
        if message.id == chat.handed_back_through:
            break
        if message.is_owner_speaking or message.id in sent_for_owner:
            end = message.at + timedelta(minutes=minutes)
            return end if minutes and end > now else None
    return None


def outcome(situation: Situation) -> Held | Skipped | Deferred | None:
    """What the screen finds is not put off: an interview or a scam cannot wait."""
    if situation.waiting or (end := until(situation, situation.settings, situation.now)) is None:
        return None
    why = phrase("decision.standing_back", until=f"{end.astimezone(CHINA):%m-%d %H:%M}")
    return screened(situation) or Deferred((why,))
