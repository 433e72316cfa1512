"""Recognises the messages that need no answer, by `words/silence.toml`."""

from autoreply.contract import Kind, Message
from autoreply.gate import words
from autoreply.gate.reading import MAX_CHARS, Reading


def refusal_in(message: Message) -> str | None:
    """The words that turn the owner down, whatever else the message says. A card's buttons do not."""
    if message.kind is not Kind.TEXT or len(message.text) > MAX_CHARS:
        return None
    return Reading.of(message.text).without("silence.not_a_rejection").find("silence.rejection")


def opening_in(message: Message) -> str | None:
    return Reading.of(message.text).without("silence.some_day").find("silence.opening")


def is_rejection(message: Message) -> bool:
    """A refusal that asks for nothing."""
    if not refusal_in(message):
        return False
    reading = Reading.of(message.text)
    return not (reading.find("silence.question") or reading.find("silence.request"))


def is_notice(message: Message) -> bool:
    if message.kind is not Kind.TEXT:
        return message.kind in (Kind.NOTICE, Kind.ADVERT)
    return bool(words.pattern("silence.notice").fullmatch(Reading.of(message.text).text.plain))


def is_sticker(message: Message) -> bool:
    return message.kind is Kind.STICKER or _is_only("silence.sticker", message)


def is_acknowledgement(message: Message) -> bool:
    return _is_only("silence.acknowledgement", message)


def _is_only(name: str, message: Message) -> bool:
    if message.kind is not Kind.TEXT:
        return False
    reading = Reading.of(message.text)
    return (
        bool(reading.find(name)) and not reading.without(name).without("silence.padding").text.plain.strip()
    )
