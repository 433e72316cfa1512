"""The one loop: render, call, validate, ask again, fall back. It can also stream."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import structlog
from pydantic import BaseModel, ValidationError

from autoreply.agent import prompts, provider
from autoreply.agent.caller import Caller
from autoreply.agent.curtain import Cues, Curtain, Mistaken
from autoreply.agent.failures import Cause, ProviderError
from autoreply.agent.ledger import Call, Ledger
from autoreply.agent.parsing import Malformed, extract_object
from autoreply.agent.prompts import Turn
from autoreply.agent.provider import Completion
from autoreply.clock import Clock
from autoreply.logs import redact
from autoreply.phrases import Phrase, phrase
from autoreply.settings import ModelSettings

log = structlog.get_logger(__name__)

ASKS_PER_MODEL = 3
LONGEST_ECHO = 2000  # characters of a refused answer that are shown back to the model
KEYRING_SECONDS = 60

Answer = TypeVar("Answer", bound=BaseModel)
Result = TypeVar("Result")
Context = Mapping[str, Any]


@dataclass(frozen=True)
class Task(Generic[Answer]):
    name: str  # of its template in `prompts/`
    context: Context
    answer: type[Answer]
    objection: Callable[[Answer], str | None] = lambda _: None  # to an answer of the right shape
    shorten: Callable[[Context], Context | None] = lambda _: None  # None when nothing more can be spared
    patience: int = 1  # times the model's timeout


@dataclass(frozen=True)
class Speech:
    """A task whose answer is plain text, shown as it is written."""

    name: str
    context: Context
    cues: Cues


class NoAnswer(Exception):
    def __init__(self) -> None:
        self.reasons: list[Phrase] = []  # one per model
        self.nearest: Any = None  # the last answer that had the right shape, though the task objected
        self.shown = ""  # of a stream that then broke


@dataclass(frozen=True)
class Agent:
    """Get the owner's from `autoreply.models.agent_for`."""

    models: Sequence[ModelSettings]
    record: Callable[[Call], None] = lambda _: None
    ledger: Ledger = field(default_factory=Ledger)
    clock: Clock = field(default_factory=Clock)

    async def run(self, task: Task[Answer]) -> Answer:
        return await self._in_turn(task.name, partial(self._ask, task))

    async def stream(self, speech: Speech, show: Callable[[str], None]) -> str:
        """One round: no model is asked twice, and none follows one whose words have been shown."""
        return await self._in_turn(speech.name, partial(self._listen, speech, show))

    async def _in_turn(
        self, name: str, attempt: Callable[[ModelSettings, NoAnswer], Awaitable[Result]]
    ) -> Result:
        failure = NoAnswer()
        for model in self.models:
            self._obey_cap(failure)
            try:
                return await attempt(model, failure)
            except ProviderError as error:
                # Not exc_info: structlog's default prints local variables, the key among them.
                causes = redact("".join(traceback.format_exception(error)))
                log.warning("model failed", step=name, model=model.model, exception=causes)
                self.ledger.failed(model, error.phrase)
                failure.reasons.append(error.phrase)
            if failure.shown:
                break
        raise failure

    async def _ask(self, task: Task[Answer], model: ModelSettings, failure: NoAnswer) -> Answer:
        model = model.model_copy(update={"timeout_seconds": model.timeout_seconds * task.patience})
        caller = Caller(await locate(model), self.ledger, self.clock)
        context, correction, asks = task.context, list[Turn](), 0
        while asks < ASKS_PER_MODEL:
            self._obey_cap(failure)
            turns = [*prompts.opening_turns(task.name, context), *correction]
            try:
                completion = await self._call(task.name, model, caller, turns)
            except ProviderError as error:
                if error.cause is not Cause.OVERFLOW or (shorter := task.shorten(context)) is None:
                    raise
                context = shorter
                continue
            answer, objection = _judge(task, completion)
            self.record(Call(task.name, model, turns, completion, objection or ""))
            if answer is not None and objection is None:
                return answer
            failure.nearest = answer or failure.nearest
            said = completion.text.strip()[-LONGEST_ECHO:] or "…"
            correction = [
                {"role": "assistant", "content": said},
                {"role": "user", "content": objection or ""},
            ]
            asks += 1
        raise ProviderError(phrase("model.unusable", model=model.model, times=ASKS_PER_MODEL))

    async def _listen(
        self, speech: Speech, show: Callable[[str], None], model: ModelSettings, failure: NoAnswer
    ) -> str:
        curtain = Curtain(speech.cues, show)
        caller = Caller(await locate(model), self.ledger, self.clock, curtain.hear)
        turns = prompts.opening_turns(speech.name, speech.context)
        try:
            completion = await self._call(speech.name, model, caller, turns)
        except Mistaken:
            raise ProviderError(phrase("model.mistaken", model=model.model)) from None
        finally:
            failure.shown = curtain.shown
        if completion.whole:
            curtain.finish()
        usable = completion.whole and curtain.shown
        fault = None if usable else ProviderError(phrase("model.cut_short", model=model.model))
        self.record(Call(speech.name, model, turns, completion, str(fault or "")))
        if fault:
            raise fault
        return curtain.shown.rstrip()

    async def _call(self, name: str, model: ModelSettings, caller: Caller, turns: list[Turn]) -> Completion:
        """Records a call that gives no completion, even a cancelled one."""
        try:
            return await caller.complete(turns)
        except BaseException as error:
            why = str(error) or type(error).__name__
            try:
                self.record(Call(name, model, turns, caller.unfinished(turns), why))
            except Exception:  # it must not take the place of a cancellation
                log.exception("a failed call was not recorded", step=name)
            raise

    def _obey_cap(self, failure: NoAnswer) -> None:
        if reached := self.ledger.cap_reached():
            failure.reasons.append(reached)
            raise failure


async def locate(model: ModelSettings) -> provider.Endpoint:
    await asyncio.to_thread(provider.load_litellm)
    try:
        return await asyncio.wait_for(asyncio.to_thread(provider.locate, model), KEYRING_SECONDS)
    except TimeoutError:
        raise ProviderError(phrase("model.keyring_stuck", model=model.model)) from None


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
