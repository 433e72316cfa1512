"""The owner's own texts, unmasked, for the checks that must know what to keep in."""

from autoreply.contract import Sender
from autoreply.gate.situation import Situation


def supplied(situation: Situation) -> list[str]:
    """The résumé, each fact after its name, and the owner's messages in this chat."""
    facts = situation.settings.profile.facts
    return [
        situation.resume,
        *(f"{name}: {value}" for name, value in facts.items()),
        *(each.text for each in situation.conversation.messages if each.sender is Sender.OWNER),
    ]
