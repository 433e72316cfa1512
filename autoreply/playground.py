"""A message, stored chat or job through the real decision, step by step. Only the model's cost is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autoreply import usage
from autoreply.agent.ledger import Call
from autoreply.agent.loop import Agent
from autoreply.contract import Conversation, Job, Kind, Message, Sender
from autoreply.gate.situation import Situation
from autoreply.models import StoredLedger
from autoreply.outcomes import Outcome
from autoreply.phrases import BadInput
from autoreply.steps import Step, verdict_of
from autoreply.store.tables import Chat
from autoreply.trial import attempt
from autoreply.workspace import Workspace


@dataclass(frozen=True)
class Trace:
    situation: Situation
    steps: Sequence[Step]
    calls: Sequence[Call]
    outcome: Outcome

    @property
    def verdict(self) -> str:
        return verdict_of(self.outcome)


def made_up(workspace: Workspace, text: str, title: str = "", company: str = "") -> Situation:
    if not text:
        raise BadInput("console_playground.empty")
    job = Job(title, company) if title else None
    chat = Conversation("playground", "", company, job, (_just_written(workspace, text),))
    return Situation(chat, workspace.settings, workspace.resume(), workspace.clock.now())


def found(workspace: Workspace, job: Job) -> Situation:
    if not job.title:
        raise BadInput("console_playground.no_title")
    chat = Conversation("playground", "", job.company, job)
    return Situation(chat, workspace.settings, workspace.resume(), workspace.clock.now())


def stored(workspace: Workspace, chat_id: int, text: str = "") -> Situation:
    """The chat as if the recruiter's last message, or else `text`, had just come and nothing were waiting."""
    with workspace.store.reading() as db:
        if (chat := db.get(Chat, chat_id)) is None:
            raise BadInput("console_playground.no_such_chat")
        today = workspace.situation(chat)
    messages = [*today.conversation.messages, *([_just_written(workspace, text)] if text else [])]
    while messages and (messages[-1].sender is not Sender.RECRUITER or messages[-1].kind is Kind.RECALLED):
        messages.pop()
    if not messages:
        raise BadInput("console_playground.nothing_said")
    messages[-1] = replace(messages[-1], at=today.now)
    settled = [
        each.id
        for each in messages[:-1]
        if each.sender is Sender.AUTOREPLY or each.id == today.settled_through
    ]
    return replace(
        today,
        conversation=replace(today.conversation, messages=tuple(messages)),
        settled_through=settled[-1] if settled else None,
        waiting=(),
        taken_over=False,
        recent_batches=0,
        resume_clicked=False,
    )


async def trace(workspace: Workspace, situation: Situation, *, greet: bool = False) -> Trace:
    steps: list[Step] = []
    calls: list[Call] = []

    def record(call: Call) -> None:
        calls.append(call)
        if call.completion.answered:
            with workspace.store.transaction() as db:
                usage.add(db, call.model, call.completion, situation.settings.budget, workspace.clock.now())

    agent = Agent(situation.settings.models, record, StoredLedger(workspace), workspace.clock)
    outcome = await attempt(situation, agent, steps.append, greet=greet)
    return Trace(situation, steps, calls, outcome)


def _just_written(workspace: Workspace, text: str) -> Message:
    return Message("playground", Sender.RECRUITER, Kind.TEXT, text, workspace.clock.now())
