"""The words of a clause that carry its meaning."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

import rjieba

from autoreply.gate import words
from autoreply.gate.numbers import quantities
from autoreply.gate.text import HAN, blanked

_LETTERING = re.compile(r"(?<![a-z])a[/、]b(?:[/、][c-e]){1,3}(?![a-z])")
_LATIN = re.compile(r"[a-zé][a-zé0-9]{0,40}[+#]{0,2}")
_HAN = re.compile(f"[{HAN}]")
_HAN_RUN = re.compile(f"[{HAN}]+")
# jieba's parts of speech
_NAMES = {"ns", "nt", "nz"}
_NOUNS = {"n", "nr", "nrt", "nrfg", "vn", "j", "l", "x"}
_SAYINGS = {"i", "l"}
_GRAMMAR = {"c", "d", "e", "f", "o", "p", "q", "r", "u", "y"}


class Weight(IntEnum):
    EVERYDAY = 0  # claims nothing, but tells what a number is about
    WORD = 1
    NOUN = 2
    NAME = 3  # a product, place, institution, credential or concept


@dataclass(frozen=True)
class Term:
    word: str  # a concept's name starts with "@"
    start: int
    end: int
    weight: Weight

    def found_in(self, wording: str) -> bool:
        if not self.word.isascii():
            return self.word in wording
        is_versioned = len(self.word) > 4 and self.word[0] != "@"  # python3, but not n1 or @project_211
        stem = self.word.rstrip("0123456789") if is_versioned else self.word
        return self.word[:2] in wording and stem in wording and _has_word(wording, stem)


@lru_cache(maxsize=1024)
def _has_word(wording: str, word: str) -> bool:
    return bool(re.search(f"(?<![a-z]){re.escape(word)}s?(?![a-z+#])", wording))


@lru_cache(maxsize=4096)
def terms(plain: str) -> tuple[Term, ...]:
    found = list(concepts(plain))
    found += [
        Term(match[0], *match.span(), Weight.NAME) for match in words.pattern("everyday.rank").finditer(plain)
    ]
    taken = [(each.start, each.end) for each in found]
    taken += [(each.start, each.end) for each in quantities(plain) if not each.idiom]
    taken += [each.span() for each in _LETTERING.finditer(plain)]
    rest = blanked(plain, taken)
    for match in _LATIN.finditer(rest):
        weight = Weight.EVERYDAY if match[0] in _everyday() else Weight.NAME
        found.append(Term(match[0], *match.span(), weight))
    for run in _HAN_RUN.finditer(rest):
        found += _chinese(run[0], run.start())
    for match in words.pattern("everyday.issued").finditer(rest):
        if not is_explained(rest, match.end() - 1, ""):
            found.append(Term(match[0], *match.span(), Weight.NAME))
    return tuple(sorted(found, key=lambda term: term.start))


def specific(plain: str) -> list[Term]:
    return [term for term in terms(plain) if term.weight > Weight.EVERYDAY]


@lru_cache(maxsize=256)
def concepts(plain: str) -> tuple[Term, ...]:
    return tuple(
        Term(f"@{name}", *found.span(), Weight.NAME)
        for name, pattern in words.keyed("concepts").items()
        if pattern.search(plain)  # most are absent, and this is quicker than an empty iterator
        for found in pattern.finditer(plain)
    )


def sayings(plain: str) -> Iterator[tuple[int, int]]:
    """The places of the dictionary's idioms, whose numerals count nothing: 千真万确."""
    start = 0
    for word, tag in rjieba.tag(plain, hmm=False):
        if len(word) > 3 and tag in _SAYINGS:
            yield start, start + len(word)
        start += len(word)


def has_everyday_word(plain: str) -> bool:
    return any(plain[start : start + 2] in _everyday() for start in range(len(plain) - 1))


def unexplained(plain: str, evidence: str) -> set[int]:
    """The places of the Chinese characters that are part of no everyday word and no pair in the evidence.

    Pairs, because a word cutter does not cut a résumé and its paraphrase alike.
    """
    return {at for at in range(len(plain)) if not is_explained(plain, at, evidence)}


def is_explained(plain: str, at: int, evidence: str) -> bool:
    """Whether one place is none of the `unexplained`. It reads only the characters around it."""
    everyday = _everyday()
    if plain[at] in everyday or not _HAN.match(plain, at):
        return True
    for length in (2, 3, 4):
        for start in range(max(at - length + 1, 0), min(at, len(plain) - length) + 1):
            piece = plain[start : start + length]
            if piece in everyday or (length == 2 and piece in evidence):
                return True
    return False


def _chinese(run: str, start: int) -> Iterator[Term]:
    """A trade's own word, such as 带教, is not in the dictionary and comes out as single characters."""
    tagged = rjieba.tag(run, hmm=False)
    for is_stray, group in itertools.groupby(
        tagged, lambda each: len(each[0]) == 1 and each[0] not in _everyday()
    ):
        pieces = list(group)
        for word, tag in [("".join(word for word, _ in pieces), "n")] if is_stray else pieces:
            if len(word) > 1 and (tag not in _GRAMMAR or word in words.table("everyday")["extent"]):
                yield Term(word, start, start + len(word), _weight(word, tag))
            start += len(word)


def _weight(word: str, tag: str) -> Weight:
    if word in _everyday() or (word[:2] in _everyday() and word[2:] in _everyday() and len(word) == 4):
        return Weight.EVERYDAY
    if tag in _NAMES or words.pattern("everyday.credential").search(word):
        return Weight.NAME
    if not unexplained(word, ""):
        return Weight.EVERYDAY
    return Weight.NOUN if tag in _NOUNS else Weight.WORD


@cache
def _everyday() -> frozenset[str]:
    listed = words.table("everyday")
    return frozenset([*f"{listed['chinese']} {listed['english']}".split(), *listed["characters"]])
