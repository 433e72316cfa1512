"""Finds the words of a private value in a text: verbatim, reordered, or on the same delicate subject."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache

from autoreply.gate import words
from autoreply.gate.numbers import quantities
from autoreply.gate.spelling import any_spelling
from autoreply.gate.text import HAN, Span, Text

_CLAUSE = re.compile(r"(?:[^,。!?;|()\n ]|(?<=[a-z]) (?=[a-z]))+")
_SENTENCE = re.compile(r"[^。!?\n]{1,200}[?]?")
_MEANINGFUL = ("n", "v", "j", "l", "i", "x")  # how the segmenter's tags for nouns and verbs begin


def spans(text: Text, value: str, resume: str, facts: str) -> Iterator[Span]:
    """Places in the written text. `value`, `resume` and `facts` are plain."""
    wording = _wording(value)
    if len(wording) > 1 and wording not in _wording(facts):
        yield from (text.written_span(*found.span()) for found in any_spelling(value).finditer(text.plain))
    clauses = list(_CLAUSE.finditer(text.plain))
    for start, end in (
        *_on_its_subjects(text, value, resume, facts),
        *_in_its_words(text, value, resume + facts),
    ):
        first = clauses[bisect_right(clauses, start, key=re.Match.end)]
        last = clauses[bisect_left(clauses, end, key=re.Match.start) - 1]
        yield text.written_span(first.start(), last.end())


@lru_cache(maxsize=256)
def telling_words(source: str) -> dict[str, str]:
    """The words that carry a text's meaning, each with its part of speech."""
    if not re.search(f"[a-z{HAN}]{{2}}", source := _without_figures(source)):
        return {}
    import rjieba  # takes a quarter of a second, which most commands need not spend

    common = words.pattern("private.common")
    # A name that the dictionary lacks falls apart into single characters.
    loose = "".join(word if len(word) == 1 else "," for word in rjieba.cut(source, False))
    names = re.findall(f"(?=([{HAN}]{{2}}))", words.pattern("private.particle").sub(",", loose))
    return {
        word: tag
        for word, tag in (*rjieba.tag(source), *((name, "nz") for name in names))
        if re.fullmatch(f"[{HAN}]{{2,}}|[a-z][a-z0-9]{{2,}}", word) and not common.fullmatch(word)
    }


@lru_cache(maxsize=256)
def _wording(source: str) -> str:
    return "".join(filter(str.isalnum, _without_figures(source)))


def _without_figures(source: str) -> str:
    for each in reversed(quantities(source)):
        if not each.idiom:
            source = f"{source[: each.start]},{source[each.end :]}"
    return source


@lru_cache(maxsize=256)
def _subjects(value: str) -> tuple[re.Pattern[str], ...]:
    """The delicate subjects that a value touches, each with the value's own word for it."""
    touched = filter(None, (subject.search(value) for subject in words.patterns("private.subjects")))
    return tuple(pattern for own in touched for pattern in (own.re, any_spelling(own[0])))


def _on_its_subjects(text: Text, value: str, resume: str, facts: str) -> Iterator[Span]:
    for subject in _subjects(value):
        for found in subject.finditer(text.plain):
            near = text.plain[max(found.start() - 12, 0) : found.end() + 12]
            at_work = found[0] in resume and words.pattern("private.work").search(near)
            if not at_work and found[0] not in facts:
                yield found.span()


def _in_its_words(text: Text, value: str, public: str) -> Iterator[Span]:
    tags = telling_words(value)
    distinctive = {word for word in tags if word not in public}
    if not distinctive:
        return
    clauses = [{word for word in tags if word in clause} for clause in _CLAUSE.findall(value)]
    ordinary = words.pattern("private.ordinary")
    patterns = {word: any_spelling(word) for word in tags}
    for sentence in _SENTENCE.finditer(text.plain):
        places = {
            word: found.span()
            for word, pattern in patterns.items()
            if (found := pattern.search(text.plain, *sentence.span()))
        }
        told = distinctive & places.keys()
        unmistakable = any(
            tags[word].startswith(_MEANINGFUL) and not ordinary.fullmatch(word) for word in told
        )
        most_of_a_clause = any(told & each and len(each & places.keys()) > len(each) / 2 for each in clauses)
        asks = len(told) == 1 and sentence[0].endswith(("?", "吗"))  # 请问有夜班吗
        if len(told) > 1 or ((unmistakable or most_of_a_clause) and not asks):
            yield from (places[word] for word in sorted(told))
