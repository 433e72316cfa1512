"""Which terms of a job a text names, and whether the owner's facts already agree to them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from autoreply.gate import words
from autoreply.gate.commitments.clauses import clauses
from autoreply.gate.text import plain

Term = re.Pattern[str]


def has(key: str, said: str) -> bool:
    return bool(words.search(f"terms.{key}", said))


@lru_cache(maxsize=256)
def named(said: str) -> tuple[Term, ...]:
    said = words.pattern("terms.not_a_term").sub("", said)
    listed = (*words.patterns("terms.allowable"), *words.patterns("terms.weighty"))
    return tuple(term for term in listed if term.search(said))


def agrees(said: str) -> bool:
    undoes = words.pattern("terms.undoes")
    return any(
        not undoes.search(said[max(found.start() - 30, 0) : found.start()])
        for found in words.pattern("terms.agrees").finditer(said)
    )


def refuses(said: str) -> bool:
    return not agrees(said) and has("refuses", said)


def allowed(term: Term, claim: str, reply: str, facts: Mapping[str, str]) -> bool:
    """A fact agrees to the term, and `claim` goes no further. What the fact limits, `reply` limits too."""
    stated = [
        each for name, value in facts.items() for each in _statements(name, value) if term.search(each[0])
    ]
    granted = " ".join(said for said, refused in stated if not refused)
    if not granted or (term in words.patterns("terms.weighty") and not _repeats(claim, granted)):
        return False
    if any(each not in granted for each in words.pattern("terms.goes_further").findall(claim)):
        return False
    only_so_far = has("limited", granted) and any(refused for _, refused in stated)
    return not only_so_far or has("limited", claim) or has("limited", reply) or has("declines", reply)


def _repeats(claim: str, granted: str) -> bool:
    return agrees(granted) and set(re.findall("[0-9.]+", claim)) <= set(re.findall("[0-9.]+", granted))


@lru_cache(maxsize=256)
def _statements(name: str, value: str) -> list[tuple[str, bool]]:
    """A fact's clauses, and whether each refuses. One that names none of its name's terms is about them."""
    subjects = set(named(plain(name)))
    return [
        (
            each.plain if subjects & set(named(each.plain)) else f"{plain(name)} {each.plain}",
            refuses(each.plain),
        )
        for each in clauses(value)
    ]
