"""The one loop: render, call, validate, ask again, fall back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import structlog
from pydantic import BaseModel, ValidationError

from autoreply.agent import prompts, provider
from autoreply.agent.parsing import Malformed, extract_object
from autoreply.agent.prompts import Turn
from autoreply.agent.provider import Completion, ProviderError
from autoreply.phrases import Phrase, phrase
from autoreply.settings import ModelSettings

log = structlog.get_logger(__name__)

ASKS_PER_MODEL = 3

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Task(Generic[Answer]):
    name: str  # of its template in `prompts/`
    context: Mapping[str, Any]
    answer: type[Answer]
    objection: Callable[[Answer], str | None] = lambda _: None  # to an answer of the right shape


@dataclass(frozen=True)
class Call:
    task: str
    model: str
    prompt: list[Turn]
    completion: Completion
    error: str


class NoAnswer(Exception):
    def __init__(self) -> None:
        self.reasons: list[Phrase] = []  # one per model
        self.nearest: Any = None  # the last answer that had the right shape, though the task objected


@dataclass(frozen=True)
class Agent:
    models: Sequence[ModelSettings]
    record: Callable[[Call], None] = lambda _: None

    async def run(self, task: Task[Answer]) -> Answer:
        failure = NoAnswer()
        for model in self.models:
            if (answer := await self._ask(model, task, failure)) is not None:
                return answer
        raise failure

    async def _ask(self, model: ModelSettings, task: Task[Answer], failure: NoAnswer) -> Answer | None:
        turns = opening = prompts.opening_turns(task.name, task.context)
        for _ in range(ASKS_PER_MODEL):
            try:
                completion = await provider.complete(model, turns)
            except ProviderError as error:
                log.warning("model failed", step=task.name, model=model.model, exc_info=True)
                self.record(Call(task.name, model.model, turns, Completion(), str(error)))
                failure.reasons.append(error.phrase)
                return None
            answer, objection = _judge(task, completion)
            self.record(Call(task.name, model.model, turns, completion, objection or ""))
            if objection is None:
                return answer
            failure.nearest = answer or failure.nearest
            said = {"role": "assistant", "content": completion.text.strip() or "…"}
            turns = [*opening, said, {"role": "user", "content": objection}]
        log.warning("no acceptable answer", step=task.name, model=model.model, objection=objection)
        failure.reasons.append(phrase("model.unusable", model=model.model, times=ASKS_PER_MODEL))
        return None


def _judge(task: Task[Answer], completion: Completion) -> tuple[Answer | None, str | None]:
    if not completion.whole:
        return None, prompts.objection("cut_off")
    try:
        answer = task.answer.model_validate(extract_object(completion.text))
    except Malformed as error:
        return None, prompts.objection(str(error))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
        return None, prompts.objection("fields", faults=faults)
    return answer, task.objection(answer)
