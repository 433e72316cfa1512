"""The task of answering one chat."""

import dataclasses
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from autoreply.agent import prompts
from autoreply.agent.loop import Context, Task
from autoreply.clock import CHINA
from autoreply.contract import Job, Sender
from autoreply.gate.masking import masked_facts, masker
from autoreply.gate.situation import Situation

EARLIER_MESSAGES = 20

Words = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]


class Decision(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    action: Literal["reply", "reply_and_send_resume", "skip", "escalate"]
    text: Words = ""
    reason: Words = ""
    question: Words = ""  # what the profile does not answer
    confidence: float = Field(default=0, ge=0, le=100)


def reply_task(situation: Situation) -> Task[Decision]:
    def objection(decision: Decision) -> str | None:
        if decision.action in ("skip", "escalate"):
            return None
        if not decision.text:
            return prompts.objection("empty_text")
        if len(decision.text) > situation.max_chars:
            return prompts.objection("too_long", length=len(decision.text), limit=situation.max_chars)
        return None

    chat, settings, mask = situation.conversation, situation.settings, masker(situation)
    shown = chat.messages[max(situation.answered_count - EARLIER_MESSAGES, 0) :]
    context = shared_context(situation, settings.reply.instructions) | {
        "resume_already_sent": situation.resume_already_sent,
        "messages": [
            {"from": each.sender, "kind": each.kind}
            | {"text": each.text if each.sender is Sender.RECRUITER else mask(each.text)}
            | ({"unanswered": True} if each in situation.unanswered else {})
            for each in shown
        ],
    }
    return Task("reply", context, Decision, objection, with_less_history)


def shared_context(situation: Situation, instructions: str) -> dict[str, object]:
    """What the prompts for a reply and for a greeting both show."""
    chat, mask = situation.conversation, masker(situation)
    return {
        "today": situation.now.astimezone(CHINA).date().isoformat(),
        "resume": mask(situation.resume),
        "facts": masked_facts(situation),
        "instructions": mask(instructions),
        "max_chars": situation.max_chars,
        "recruiter": {"name": chat.recruiter, "company": chat.company},
        "job": job_as_shown(chat.job),
    }


def job_as_shown(job: Job | None) -> Context:
    fields = dataclasses.asdict(job) if job else {}
    return {name: value for name, value in fields.items() if value and name != "id"}


def with_less_history(context: Context) -> Context | None:
    """Drops the older half of what precedes the first unanswered message."""
    messages = context["messages"]
    earlier = next((at for at, each in enumerate(messages) if each.get("unanswered")), 0)
    return {**context, "messages": messages[(earlier + 1) // 2 :]} if earlier else None
