"""Finds the figures of a private value in a text: 22K as 2.2万, 2 2 K, 20-22K or 26.4万 a year."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from autoreply.gate import words
from autoreply.gate.numbers import CHINESE_DIGITS, LOOSE, Quantity, quantities
from autoreply.gate.private_prose import telling_words
from autoreply.gate.spelling import FILLER, in_digits, rewritten, without_spoken_numerals
from autoreply.gate.text import Span, Text

_DIGIT = f"[0-9{''.join(CHINESE_DIGITS)}]"
_NUMERAL = f"[0-9{''.join(CHINESE_DIGITS)}十拾百佰千仟万点.]"
_BETWEEN_NUMERALS = re.compile(rf"(?<={_NUMERAL})(?:(?!\.){FILLER}){{1,4}}(?={_NUMERAL}|[kw])|个(?=[kw]\b)")
_DIGIT_BY_DIGIT = re.compile(f"{_DIGIT}{{3,12}}|{_DIGIT}{{2}}(?=k)")
_DOTTED = re.compile(r"[0-9](?:\.[0-9]){2,9}")
_PAYS_A_YEAR = range(12, 17)
_NEAR = 14  # characters


def spans(text: Text, name: str, value: str, facts: Sequence[str]) -> Iterator[Span]:
    """Places in the written text. `name`, `value` and `facts` are plain."""
    secrets = [each for each in quantities(value) if not each.idiom]
    if not secrets:
        return
    allowed: set[int] = set()
    for reading in _readings(text):
        for said in quantities(reading.plain):
            span = reading.written_span(said.start, said.end)
            near = reading.plain[max(said.start - _NEAR, 0) : said.end + _NEAR]
            if _is_a_fact(said, near, facts):
                allowed.update(range(*span))
            elif allowed.isdisjoint(range(*span)) and any(
                _gives(said, near, each, name, value) for each in secrets
            ):
                yield span


@lru_cache(maxsize=16)
def _readings(text: Text) -> list[Text]:
    joined = rewritten(without_spoken_numerals(text), _BETWEEN_NUMERALS, lambda _: "")
    joined = rewritten(joined, _DOTTED, lambda digits: digits.replace(".", ""))
    joined = rewritten(joined, _DIGIT_BY_DIGIT, lambda digits: in_digits(Text.of(digits)).plain)
    return [text] if joined.plain == text.plain else [text, joined]


def _is_a_fact(said: Quantity, near: str, facts: Sequence[str]) -> bool:
    """The whole of a fact's figure, and not dressed up as the floor or the present pay."""
    confides = words.pattern("private.confides")
    confided = said.low == said.high and confides.search(near)
    return any(
        said.bounds == stated.bounds and (not confided or confides.search(fact))
        for fact in facts
        for stated in quantities(fact)
    )


def _gives(said: Quantity, near: str, secret: Quantity, name: str, value: str) -> bool:
    if said.idiom:
        return False
    if secret.kind in ("", "money") and secret.high >= 100:
        return said.kind in ("", "money") and any(
            set(said.bounds) & _spellings(amount, near, f"{name} {value}") for amount in secret.bounds
        )
    if said.bounds != secret.bounds or said.kind not in (secret.kind, ""):
        return False
    # A small figure is everywhere. It tells only with a rare unit, or beside its subject.
    rare = said.kind in ("age", "pay_months") or (said.kind not in LOOSE and not telling_words(value))
    return rare or any(word in near for word in telling_words(f"{name},{value}"))


def _spellings(amount: float, near: str, entry: str) -> set[float]:
    amounts = {amount}
    yearly = words.pattern("private.yearly")
    if words.pattern("private.pay").search(near) or not re.search("[^0-9. ,。]{5}", near):
        amounts |= {amount / 1000, amount / 10_000} if amount >= 1000 else set()  # 最低22
        amounts.add(amount / 12 if yearly.search(entry) else amount * 12)
    if yearly.search(near) and not yearly.search(entry):
        amounts |= {amount * pays for pays in _PAYS_A_YEAR}
    return {round(each, 6) for each in amounts}
