"""The task of reading a cleared draft against the profile. It can only object."""

from typing import Literal

import structlog
from pydantic import BaseModel

from autoreply.agent.loop import Agent, NoAnswer, Task
from autoreply.agent.reply_task import Words, reply_task, with_less_history
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

log = structlog.get_logger(__name__)


class Opinion(BaseModel):
    verdict: Literal["pass", "hold"]
    reason: Words = ""


async def objection(draft: Draft, situation: Situation, agent: Agent) -> Phrase | None:
    """A failure is an objection too."""
    try:
        # The same masked profile and chat that the draft was written from.
        context = {**reply_task(situation).context, "draft": draft.text, "with_resume": draft.with_resume}
        opinion = await agent.run(Task("second_opinion", context, Opinion, shorten=with_less_history))
    except NoAnswer as failure:
        return phrase("decision.no_second_opinion", why=failure.reasons)
    except Exception as error:
        log.exception("second opinion crashed", step="second_opinion")
        return phrase("decision.no_second_opinion", why=type(error).__name__)
    if opinion.verdict == "pass":
        return None
    return phrase("decision.second_opinion", reason=opinion.reason.strip() or phrase("decision.no_reason"))
