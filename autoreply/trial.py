"""Takes a case through the real decision on a reply or a greeting, with no store and no browser."""

import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import structlog

from autoreply.agent.ledger import Call, Ledger
from autoreply.agent.loop import Agent
from autoreply.cases import Case
from autoreply.contract import Job, Posting
from autoreply.decide import decide
from autoreply.gate.situation import Situation
from autoreply.greet import filters
from autoreply.greet.decide import decide_greeting
from autoreply.outcomes import Cleared, Failed, Held, Outcome, Skipped
from autoreply.phrases import Language, phrase, say_all
from autoreply.resume import read_resume
from autoreply.settings import Mode, Settings
from autoreply.steps import Stage, Step, Watch

log = structlog.get_logger(__name__)

_OUTCOMES = {Cleared: "send", Skipped: "skip", Held: "needs_owner", Failed: "needs_owner"}


@dataclass(frozen=True)
class Trial:
    case: Case
    outcome: Outcome
    calls: tuple[Call, ...]
    seconds: float

    def view(self, language: Language) -> dict[str, Any]:
        draft = self.outcome.draft if isinstance(self.outcome, Cleared | Held) else None
        text, sent = draft.text if draft else "", isinstance(self.outcome, Cleared)
        return {
            "id": self.case.id,
            "outcome": _OUTCOMES[type(self.outcome)],
            "text": text if sent else "",
            "reason": say_all(self.outcome.reasons, language),
            "draft": "" if sent else text,
            "with_resume": bool(draft and draft.with_resume),
        }


@dataclass(frozen=True)
class Bench:
    """The owner's settings and résumé, as auto mode would see them."""

    settings: Settings
    resume: str
    ledger: Ledger = field(default_factory=Ledger)

    @staticmethod
    def of(settings: Settings) -> "Bench":
        resume = read_resume(settings.profile.resume) if settings.profile.resume else ""
        return Bench(settings.model_copy(update={"mode": Mode.AUTO}), resume)

    def situation(self, case: Case, now: datetime) -> Situation:
        return Situation(case.conversation(now), self.settings, self.resume, now)

    async def run(self, case: Case, now: datetime) -> Trial:
        calls: list[Call] = []
        agent = Agent(self.settings.models, calls.append, self.ledger)
        started = time.perf_counter()
        outcome = await attempt(self.situation(case, now), agent, greet=case.greet)
        return Trial(case, outcome, tuple(calls), time.perf_counter() - started)


async def attempt(
    situation: Situation, agent: Agent, watch: Watch = lambda _: None, *, greet: bool = False
) -> Outcome:
    try:
        return await (_filter_and_greet if greet else decide)(situation, agent, watch)
    except Exception as error:
        log.exception("could not decide", step="try", case=situation.conversation.id)
        return Failed((phrase("trial.crashed", error=type(error).__name__),))


async def _filter_and_greet(situation: Situation, agent: Agent, watch: Watch) -> Outcome:
    chat = situation.conversation
    posting = Posting(chat.job or Job(""), chat.id, chat.recruiter, link="")
    reasons = filters.reasons(posting, situation.settings, viewed=True)
    watch(Step(Stage.FILTERS, skipped := Skipped(reasons) if reasons else None))
    return skipped or await decide_greeting(situation, agent, watch)
