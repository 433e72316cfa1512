"""Checks on sending the résumé, and on saying that it is sent."""

import re
from collections.abc import Iterator

from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_RESUME = r"(简历|附件|履历|\bcv\b|\br[eé]sum[eé])"
_HANDING_OVER = r"(发|给您|给你|查收|附上|奉上|传|投递|这是|\bhere\b|\battach|\bsen[dt]|\bshar)"
_PROMISE = re.compile(
    f"{_RESUME}.{{0,12}}{_HANDING_OVER}|{_HANDING_OVER}.{{0,16}}{_RESUME}|请查收", re.IGNORECASE
)
_PAST = re.compile("已|之前|刚才|发过|already|earlier", re.IGNORECASE)


def promise_of_resume(text: str) -> str | None:
    found = _PROMISE.search(text.replace("开发", ""))
    return found[0] if found else None


def resume(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    reply = situation.settings.reply
    if not draft.with_resume:
        words = promise_of_resume(draft.text)
        if words and not (situation.resume_already_sent and _PAST.search(draft.text)):
            yield phrase("gate.resume_promised", words=words)
    elif not reply.send_resume:
        yield phrase("gate.resume_off")
    elif situation.resume_already_sent:
        yield phrase("gate.resume_again")
    elif draft.confidence < reply.resume_min_confidence:
        yield phrase("gate.resume_unsure", confidence=draft.confidence, needed=reply.resume_min_confidence)
