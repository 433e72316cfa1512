"""The supervisor proposes who runs next, and code decides who does."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from autoreply.agent.loop import NoAnswer, Task
from autoreply.agent.reply_task import Words
from autoreply.coach.panel.prose import vetted
from autoreply.coach.panel.report import ORGANISER, REJECTER, REVIEWERS, SUPERVISOR, WRITERS, Step
from autoreply.coach.panel.sitting import Sitting, Stopped, briefly

PASS_MARK = 0.6  # for the mean score, when the verdict falls to code
FINISH = "finish"
SUMMARY_CHARS = 1000


class Plan(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    next: Annotated[
        list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names or [])
    ]
    reason: Words = ""
    summary: Words = ""


async def supervise(sitting: Sitting) -> None:
    report = sitting.report
    earlier = [(step.agent, step.summary) for step in report.steps if step.agent in (*REVIEWERS, *WRITERS)]
    context = sitting.context(
        "request", "instructions", steps=earlier, refusals=sitting.refusals, status=report.status
    )
    with sitting.step(SUPERVISOR) as (step, agent):
        try:
            plan = await agent.run(Task("panel_supervisor", context | {"pass_mark": PASS_MARK}, Plan))
        except NoAnswer as failure:
            if not report.letter and not any(why.code == "model.unusable" for why in failure.reasons):
                raise Stopped(SUPERVISOR, failure.reasons) from None  # the others would fare no better
            step.overruled.append(sitting.say("panel.no_plan", why=failure.reasons))
            plan = None
        asked = _known(plan.next if plan else [], sitting, step)
        if report.letter:
            sitting.due = _close(asked, plan.summary if plan else "", sitting, step)
        elif report.reviews:
            sitting.due = _verdict(asked, sitting, step, last_chance=not plan or bool(sitting.refusals))
        else:
            sitting.due = REVIEWERS
            if plan and asked != set(REVIEWERS):
                step.overruled.append(sitting.say("panel.reviews_first"))
        due = sitting.say("panel.comma").join(sitting.say(f"panel.{name}") for name in sitting.due)
        step.summary = sitting.say("panel.next", agents=due) if due else sitting.say("panel.closed")
        if plan and plan.reason and not step.overruled:
            step.summary += f" {briefly(plan.reason)}"


def _known(names: list[str], sitting: Sitting, step: Step) -> set[str]:
    asked = {name.lower() for name in names} - {FINISH, ""}
    if unknown := asked - {*REVIEWERS, *WRITERS}:
        step.overruled.append(sitting.say("panel.unknown_agent", names=briefly(", ".join(sorted(unknown)))))
    return asked - unknown


def _verdict(asked: set[str], sitting: Sitting, step: Step, *, last_chance: bool) -> tuple[str, ...]:
    writers = tuple(asked.intersection(WRITERS))
    faults = {"repeated": not asked.isdisjoint(REVIEWERS), "both": len(writers) > 1, "neither": not writers}
    sitting.refusals = [code for code, found in faults.items() if found]
    step.overruled += [sitting.say(f"panel.refused_{code}") for code in sitting.refusals]
    if len(writers) == 1:
        sitting.refusals = []
        return writers
    if not last_chance:
        return (SUPERVISOR,)
    sitting.refusals, mean = [], sitting.report.mean_score
    step.overruled.append(sitting.say("panel.by_scores", mean=mean, mark=PASS_MARK))
    return (ORGANISER if mean >= PASS_MARK else REJECTER,)


def _close(asked: set[str], written: str, sitting: Sitting, step: Step) -> tuple[()]:
    report = sitting.report
    if asked:
        step.overruled.append(sitting.say("panel.one_outcome"))
    report.summary = vetted(briefly(written, SUMMARY_CHARS), report.status == "invited", sitting, step)
    if not report.summary:
        step.overruled.append(sitting.say("panel.no_summary"))
        report.summary = sitting.say(f"panel.summary_{report.status}", mean=report.mean_score)
    return ()
