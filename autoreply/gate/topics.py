"""Finds the topics of `words/inbound.toml` in what a recruiter wrote."""

from collections.abc import Iterator
from functools import lru_cache

from autoreply.gate import words
from autoreply.gate.reading import MAX_CHARS, Reading

TOPICS = (
    "scam",
    "interview",
    "test",
    "offer",
    "negotiation",
    "contact",
    "personal",
    "bot",
    "injection",
    "mix_up",
    "media",
    "card",
)
_ALSO_TRADES = {"scam", "interview", "test", "offer", "negotiation", "contact"}  # someone's daily work


def topics_in(written: str) -> Iterator[tuple[str, str]]:
    """Each topic with the words that raise it, the most pressing first."""
    reading = Reading.of(written)
    return ((topic, found) for topic in TOPICS if (found := _find(topic, reading)))


def scam_in(written: str) -> str | None:
    return _scam_in(written[:MAX_CHARS])


@lru_cache(maxsize=4096)  # a chat's whole history is read for every new message
def _scam_in(written: str) -> str | None:
    return _find("scam", Reading.of(written))


def _find(topic: str, reading: Reading) -> str | None:
    lists = words.table("inbound")
    rest = reading.without(f"inbound.{topic}_harmless") if f"{topic}_harmless" in lists else reading
    if topic in _ALSO_TRADES:
        rest = rest.without("inbound.shop_talk")
    if found := rest.find(f"inbound.{topic}"):
        return found
    if f"{topic}_mention" in lists:
        for sentence in rest.sentences():
            if (found := sentence.find(f"inbound.{topic}_mention")) and not _is_about_work(sentence):
                return found
    return None


def _is_about_work(sentence: Reading) -> bool:
    return bool(sentence.find("inbound.about_work")) and not sentence.find("inbound.at_the_owner")
