"""The interview organiser and the rejection writer. Each takes one call.

Code first runs the tools that read, and the model answers with the arguments of those that write.
"""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import BaseModel

from autoreply.agent.loop import Agent, Answer, NoAnswer, Task
from autoreply.coach.panel.prose import vetted
from autoreply.coach.panel.report import ORGANISER, REJECTER, Step
from autoreply.coach.panel.sitting import Sitting, Stopped
from autoreply.coach.panel.tools import HOURS, CalendarEntry, Email, Tools, particulars, working_days

T = TypeVar("T")


class Invitation(BaseModel):
    calendar_entry: CalendarEntry
    email: Email


class Rejection(BaseModel):
    email: Email


async def organise(sitting: Sitting) -> None:
    report = sitting.report
    with sitting.step(ORGANISER) as (step, agent):
        tools = Tools(sitting, step)
        today, people = tools.today(), tools.interviewers()
        days = working_days(today)
        context = sitting.context(
            "title",
            "request",
            "instructions",
            reviews=report.reviews,
            today=today,
            days=days,
            interviewers=[sitting.mask(f"{each.name} {each.about}".strip()) for each in people],
            rules=[sitting.mask(rule) for rule in sitting.rules],
        )
        answer = await _ask(agent, step, Task("panel_invitation", context, Invitation))
        entry = answer.calendar_entry
        [day] = _chosen("day", [entry.day], days, sitting, step)
        if (hour := entry.hour) not in HOURS:
            step.overruled.append(sitting.say("panel.not_offered_hour", numbers=hour))
            hour = CalendarEntry().hour
        chosen = _chosen("interviewer", entry.interviewers, people, sitting, step)
        report.cited_rules = _chosen("rule", answer.email.rules, sitting.rules, sitting, step)
        message = vetted(answer.email.message, True, sitting, step)

        report.interview = tools.calendar_entry(day, hour, entry.minutes, chosen)
        cited = "\n".join([sitting.say("panel.cites"), *(f"- {rule}" for rule in report.cited_rules)])
        paragraphs = [message, "\n".join(particulars(report.interview, sitting))]
        report.letter = tools.email("invited", [*paragraphs, cited] if report.cited_rules else paragraphs)
        step.summary = sitting.say("panel.wrote_invitation")
        tools.application_status("invited")


async def reject(sitting: Sitting) -> None:
    report = sitting.report
    with sitting.step(REJECTER) as (step, agent):
        tools = Tools(sitting, step)
        context = sitting.context(
            "title", "request", "instructions", reviews=report.reviews, today=tools.today()
        )
        answer = await _ask(agent, step, Task("panel_rejection", context, Rejection))
        report.letter = tools.email("rejected", [vetted(answer.email.message, False, sitting, step)])
        step.summary = sitting.say("panel.wrote_rejection")
        tools.application_status("rejected")


async def _ask(agent: Agent, step: Step, task: Task[Answer]) -> Answer:
    try:
        return await agent.run(task)
    except NoAnswer as failure:
        raise Stopped(step.agent, failure.reasons) from None


def _chosen(what: str, numbers: list[int], offered: Sequence[T], sitting: Sitting, step: Step) -> list[T]:
    """What the numbers pick from a list that starts at 1. If they pick nothing, its first."""
    if wrong := [number for number in numbers if not 1 <= number <= len(offered)]:
        step.overruled.append(sitting.say(f"panel.not_offered_{what}", numbers=", ".join(map(str, wrong))))
    return [each for number, each in enumerate(offered, 1) if number in numbers] or list(offered[:1])
