"""Which terms of a job a text names, and whether the owner's facts already agree to them."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from autoreply.gate import words
from autoreply.gate.commitments.clauses import clauses
from autoreply.gate.text import plain

Term = re.Pattern[str]


def named(said: str) -> list[Term]:
    said = words.pattern("terms.not_a_term").sub("", said)
    return [term for term in (*_listed("allowable"), *_listed("weighty")) if term.search(said)]


def agrees(said: str) -> bool:
    undoes = words.pattern("terms.undoes")
    return any(
        not undoes.search(said[max(found.start() - 30, 0) : found.start()])
        for found in words.pattern("terms.agrees").finditer(said)
    )


def refuses(said: str) -> bool:
    return not agrees(said) and bool(words.pattern("terms.refuses").search(said))


def allowed(term: Term, claim: str, reply: str, facts: Mapping[str, str]) -> bool:
    """A fact agrees to the term, and `claim` goes no further. What the fact limits, `reply` limits too."""
    stated = [
        each for name, value in facts.items() for each in _statements(name, value) if term.search(each[0])
    ]
    granted = " ".join(said for said, refused in stated if not refused)
    if not granted or (term in _listed("weighty") and not _repeats(claim, granted)):
        return False
    if any(each not in granted for each in words.pattern("terms.goes_further").findall(claim)):
        return False
    limited = words.pattern("terms.limited")
    only_so_far = limited.search(granted) and any(refused for _, refused in stated)
    return not only_so_far or bool(
        limited.search(f"{claim},{reply}") or words.pattern("terms.declines").search(reply)
    )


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


@cache
def _listed(key: str) -> list[Term]:
    return [re.compile(words.expand(each, "terms"), re.ASCII) for each in words.table("terms")[key]]
