"""The task of deciding on one job, and of writing its greeting."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from autoreply.agent.loop import Task
from autoreply.agent.reply_task import Words, job_as_shown
from autoreply.clock import CHINA
from autoreply.gate.masking import masked_facts, masker
from autoreply.gate.situation import Situation


class GreetingDecision(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    action: Literal["send", "skip"]
    text: Words = ""
    reason: Words = ""
    confidence: float = Field(default=0, ge=0, le=100)


def greeting_task(situation: Situation) -> Task[GreetingDecision]:
    """It objects to no answer of the right shape: a job is worth one call, and the gate holds a bad text."""
    chat, greet, mask = situation.conversation, situation.settings.greet, masker(situation)
    context = {
        "today": situation.now.astimezone(CHINA).date().isoformat(),
        "resume": mask(situation.resume),
        "facts": masked_facts(situation),
        "instructions": mask(greet.instructions),
        "writes": not greet.text,
        "max_chars": situation.max_chars,
        "recruiter": {"name": chat.recruiter, "company": chat.company},
        "job": job_as_shown(chat.job),
    }
    return Task("greeting", context, GreetingDecision)
