"""Proves that one model works, by the path that a real reply takes."""

from pydantic import BaseModel

from autoreply.agent.loop import Agent, NoAnswer, Task
from autoreply.phrases import Phrase
from autoreply.settings import ModelSettings


class AnyObject(BaseModel):
    pass


async def check(model: ModelSettings) -> Phrase | None:
    """What is wrong, or None. The prompt holds nothing about the owner."""
    try:
        await Agent([model]).run(Task("check", {}, AnyObject))
    except NoAnswer as failure:
        return failure.reasons[0]
    return None
