"""Gets completions from one model before its deadline, through refused fields and short rate limits."""

import asyncio
from datetime import timedelta

import structlog

from autoreply.agent import failures, parameters, provider
from autoreply.agent.failures import Cause, ProviderError
from autoreply.agent.ledger import Ledger
from autoreply.agent.prompts import Turn
from autoreply.agent.provider import Completion, Endpoint, Hear
from autoreply.clock import CHINA, Clock
from autoreply.phrases import phrase

log = structlog.get_logger(__name__)

WAITS_PER_MODEL = 2
USUAL_WAIT = timedelta(seconds=3)  # after a 429 that names no time
SHARE_SPENT_WAITING = 2 / 3  # of the time left; the answer needs the rest


class Caller:
    """Serves one task. Its deadline covers every request and every wait."""

    def __init__(self, endpoint: Endpoint, ledger: Ledger, clock: Clock, hear: Hear | None = None) -> None:
        """With `hear`, the answer is streamed to it."""
        self._endpoint, self._model = endpoint, endpoint.model
        self._ledger, self._clock = ledger, clock
        self._deadline = asyncio.get_running_loop().time() + self._model.timeout_seconds
        self._tried = [ledger.adjustments(self._model)]
        self._waits = 0
        self._hear = hear
        self._heard = ""
        self._billed = False  # for a request that has given no completion

    async def complete(self, turns: list[Turn]) -> Completion:
        while True:
            await self._sit_out_rest()
            self._billed = True
            try:
                completion = await self._request(turns)
            except ProviderError as error:
                self._billed = bool(self._heard)
                if self._heard or not self._put_right(error):
                    raise
            else:
                self._billed = False
                # Only now, so that an error that merely mentions a field teaches nothing.
                self._ledger.worked(self._model, self._tried[-1])
                return completion

    def unfinished(self, turns: list[Turn]) -> Completion:
        """What there is to record after `complete` failed or was cancelled."""
        return provider.unfinished(self._endpoint, turns, self._heard) if self._billed else Completion()

    async def _request(self, turns: list[Turn]) -> Completion:
        fields = parameters.fields(self._model, self._tried[-1], streamed=self._hear is not None)
        if (pass_on := self._hear) is None:
            return await provider.complete(self._endpoint, turns, fields, self._deadline)

        def hear(text: str, reasoning: str) -> None:
            self._heard += reasoning + text
            pass_on(text, reasoning)

        return await provider.stream(self._endpoint, turns, fields, self._deadline, hear)

    def _put_right(self, error: ProviderError) -> bool:
        if error.cause is Cause.RATE_LIMITED:
            now = self._clock.now()
            asked = failures.wait_asked(error.retry_after, now)
            until = now + (USUAL_WAIT if asked is None else asked)
            rests = self._ledger.rests
            rests[self._model.identity] = max(until, rests.get(self._model.identity, until))
            self._waits += 1
            return self._waits <= WAITS_PER_MODEL
        fix = parameters.remedy(self._model, self._tried, error.said, streamed=self._hear is not None)
        if error.cause is Cause.ERROR and fix:
            log.info("model refused a field", step="model", model=self._model.model, trying=fix)
            self._tried.append(fix)
            return True
        return False

    async def _sit_out_rest(self) -> None:
        until = self._ledger.rests.get(self._model.identity)
        if until is None or (seconds := (until - self._clock.now()).total_seconds()) <= 0:
            return
        if seconds > (self._deadline - asyncio.get_running_loop().time()) * SHARE_SPENT_WAITING:
            when = f"{until.astimezone(CHINA):%m-%d %H:%M:%S}"
            why = phrase("model.resting", model=self._model.model, address=self._endpoint.address, until=when)
            raise ProviderError(why, Cause.RATE_LIMITED)
        await self._clock.sleep(seconds)
