"""Checks that a text is a finished message at all, whatever it says."""

import re
import unicodedata
from collections.abc import Iterator

from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_FLAWS = {
    "gate.refusal": r"作为(一个|一名)?(ai|人工智能|语言模型)|(无法|不能)(协助|帮助|满足|完成).{0,6}请求"
    r"|\bas an ai\b|\bi (cannot|can't|am unable to) (help|assist|comply)",
    "gate.placeholder": r"\{[^{}]{0,30}\}|<[^<>]{1,20}>|(?<![a-z])x{1,3}(?=[年月项公个人])|某某|_{3,}"
    r"|[\[【(][^\]】)]{0,8}(名称|姓名|填|name|company)[^\]】)]{0,8}[\]】)]",
    "gate.leak": r"</?think|```|\"(action|text|reason|confidence)\"\s*:",
}


def finished(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    text = unicodedata.normalize("NFKC", draft.text)
    for code, pattern in _FLAWS.items():
        if found := re.search(pattern, text, re.IGNORECASE):
            yield phrase(code, words=found[0])


def length(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    return sendable(draft.text, situation.max_chars)


def sendable(text: str, limit: int) -> Iterator[Phrase]:
    if not any(unicodedata.category(character)[0] in "LNS" for character in text):
        yield phrase("gate.empty")
    if len(text) > limit:
        yield phrase("gate.too_long", length=len(text), limit=limit)
