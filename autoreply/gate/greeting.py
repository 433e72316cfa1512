"""A greeting asks the recruiter for the job. It neither turns the job down nor reports on it to the owner."""

from collections.abc import Iterator

from autoreply.contract import Conversation, Kind, Message, Sender
from autoreply.gate.reading import MAX_CHARS, Reading
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase


def wants_the_job(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    if not draft.with_contact:
        return  # a reply may decline
    reading = Reading.of(draft.text)
    if words := refusal_in(draft.text):
        yield phrase("greeting.declines", words=words)
    elif words := reading.find("greeting.note"):
        yield phrase("greeting.note", words=words)
    elif draft.text and not draft.owners_words and not reading.find("greeting.addressed"):
        yield phrase("greeting.note", words=draft.text)


def refusal_in(text: str) -> str | None:
    """There are endless ways to say no, so any reservation counts unless the text also asks for the job."""
    reading = Reading.of(text[:MAX_CHARS]).without("greeting.harmless")
    if reading.without("greeting.not_keen").find("greeting.keen"):
        return reading.without("greeting.conceded").find("greeting.declines")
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
