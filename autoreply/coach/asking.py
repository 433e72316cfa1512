"""Puts a task to the owner's models, and says what to set or what failed."""

from autoreply.agent.loop import Agent, Answer, NoAnswer, Task
from autoreply.models import agent_for
from autoreply.phrases import BadInput, Problem
from autoreply.workspace import Workspace


def coach_agent(workspace: Workspace) -> Agent:
    if not workspace.settings.models:
        raise BadInput("coach.no_model")
    return agent_for(workspace)  # with a chat's id, the calls would pass for those of its next reply


async def ask(workspace: Workspace, task: Task[Answer], *, or_nearest: bool = False) -> Answer:
    """`or_nearest` takes an answer that the task objected to, for a caller that can mend it."""
    try:
        return await coach_agent(workspace).run(task)
    except NoAnswer as failure:
        if or_nearest and isinstance(failure.nearest, task.answer):
            return failure.nearest
        raise Problem("coach.no_answer", why=failure.reasons) from None
