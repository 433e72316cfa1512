"""A greeting asks the recruiter for the job. It neither turns the job down nor reports on it to the owner."""

from collections.abc import Iterator
from itertools import islice

from autoreply.contract import Conversation, Kind, Message, Sender
from autoreply.gate.reading import MAX_CHARS, Reading
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_SLIPS = ("other_voice", "acquainted", "unbecoming", "cut_off")


def wants_the_job(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    if not draft.with_contact:
        return  # a reply may decline
    reading = Reading.of(draft.text)
    if words := refusal_in(draft.text):
        yield phrase("greeting.declines", words=words)
    elif words := reading.find("greeting.note"):
        yield phrase("greeting.note", words=words)
    elif draft.text and not draft.owners_words:
        yield from islice(_misshapen(reading), 1)


def _misshapen(reading: Reading) -> Iterator[Phrase]:
    """No list has every wrong text, but a right one has a shape: one hello, a pitch, and a request."""
    written = reading.text.written
    if words := reading.find("greeting.drafting"):
        yield phrase("greeting.note", words=words)
    if reading.without("greeting.opening").find("greeting.hello"):
        yield phrase("greeting.wrapped")
    if not reading.find("greeting.addressed"):
        yield phrase("greeting.note", words=written)
    for slip in _SLIPS:
        if words := reading.find(f"greeting.{slip}"):
            yield phrase(f"greeting.{slip}", words=words)
    if not _asks(reading.without("greeting.harmless")) and not reading.find("greeting.pursues"):
        yield phrase("greeting.asks_nothing")


def _asks(reading: Reading) -> bool:
    return bool(reading.without("greeting.not_keen").find("greeting.keen"))


def refusal_in(text: str) -> str | None:
    """There are endless ways to say no, so any reservation counts unless the text also asks for the job."""
    reading = Reading.of(text[:MAX_CHARS]).without("greeting.harmless")
    if _asks(reading):
        last_words = reading.after("greeting.keen", unless="greeting.not_keen")
        declines = reading.without("greeting.conceded").find("greeting.declines")
        return declines or last_words.find("greeting.second_thoughts")
    # A reservation may be a lone 不, which explains nothing without its text.
    return reading.find("greeting.declines") or (reading.find("greeting.reservation") and text)


def rules_out_follow_up(chat: Conversation) -> bool:
    """Somebody but autoreply has spoken, or the site says that it is over."""
    return any(map(_breaks_the_silence, chat.messages))


def _breaks_the_silence(message: Message) -> bool:
    if message.sender is not Sender.PLATFORM:
        return message.sender is not Sender.AUTOREPLY
    if message.kind in (Kind.JOB_CARD, Kind.ADVERT):
        return False
    notice = Reading.of(message.text[:MAX_CHARS])
    return message.kind is Kind.SITE_AI or any(map(notice.find, ("silence.rejection", "greeting.closed")))
