"""An interview whose time the owner has confirmed. Only this becomes a calendar file."""

from datetime import datetime, timedelta
from uuid import uuid4

from pydantic import BaseModel

from autoreply.clock import CHINA
from autoreply.coach import results
from autoreply.coach.ics import calendar_entry
from autoreply.coach.material import Material
from autoreply.coach.when.chat import Reading, read_chat, read_words
from autoreply.contract import Job
from autoreply.phrases import BadInput, Phrase, phrase
from autoreply.store.tables import Preparation
from autoreply.workspace import Workspace

KIND = "calendar"
USUAL_MINUTES = 60
FURTHEST = timedelta(days=366)


class Appointment(BaseModel):
    uid: str
    title: str
    start: datetime
    end: datetime
    location: str
    description: str

    @property
    def span(self) -> Phrase:
        return phrase("calendar.span", start=spelled(self.start), end=f"{self.end.astimezone(CHINA):%H:%M}")

    def ics(self, written_at: datetime) -> bytes:
        return calendar_entry(**self.model_dump(), written_at=written_at)


def proposal(material: Material) -> Reading:
    return read_chat(material.situation.conversation.messages)


def typed_time(words: str, now: datetime) -> datetime:
    """The owner's words are read as strictly as a recruiter's."""
    reading = read_words(words, now)
    if start := reading.certain(now):
        return start
    raise BadInput("calendar.unclear_answer", why=reading.doubts(now) if reading.day or reading.hour else "")


def confirm(
    workspace: Workspace, material: Material, start: datetime, minutes: int | None = None, location: str = ""
) -> Preparation:
    now, chat, job = material.situation.now, material.situation.conversation, material.job or Job("")
    if not now <= start <= now + FURTHEST:
        raise BadInput("calendar.out_of_range")
    reading = proposal(material)
    names = (chat.company or job.company, job.title, chat.recruiter)
    title = phrase("calendar.title", who=" · ".join(filter(None, names))).say(material.language)
    quoted = (
        phrase("calendar.quoted", at=spelled(each.at), who=phrase(f"sender.{each.sender}"), text=each.text)
        for each in reading.messages
    )
    appointment = Appointment(
        uid=str(uuid4()),
        title=title.rstrip(":： "),
        start=start,
        end=start + timedelta(minutes=minutes or reading.minutes or USUAL_MINUTES),
        location=location.strip(),
        description="\n".join(each.say(material.language) for each in quoted),
    )
    return results.keep(workspace, KIND, material, appointment)


def spelled(moment: datetime) -> Phrase:
    """With its weekday, by which a wrong date is noticed."""
    moment = moment.astimezone(CHINA)
    weekday = phrase(f"calendar.weekday_{moment.isoweekday()}")
    return phrase("calendar.moment", date=f"{moment:%Y-%m-%d}", weekday=weekday, time=f"{moment:%H:%M}")
