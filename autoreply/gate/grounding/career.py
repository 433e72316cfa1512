"""The numbers in the evidence, each with the words that tell what it is about."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from autoreply.gate import words
from autoreply.gate.grounding.evidence import wording
from autoreply.gate.grounding.terms import Term, Weight, unexplained
from autoreply.gate.numbers import Quantity, quantities
from autoreply.gate.text import blanked, plain

_PHRASE = re.compile(r"(?:[^,。;、|]|(?<=\d),(?=\d{3}))+")
_MONTH = 30  # days, as in `words/units.toml`
_TITLE = 10  # letters beside a period that are enough to name the employer
_HEADLINE = 30  # letters; a longer line lists skills, not a trade
_MAX_JOBS = 12  # whose lengths are added up


@dataclass(frozen=True)
class Figure:
    quantity: Quantity
    beside: str  # its own phrase
    within: tuple[str, ...]  # it is about whatever all of these mention
    computed: bool = False  # from two dates, so a rounded number may stand for it

    def next_to(self, subject: Sequence[Term]) -> set[Term]:
        return {term for term in subject if term.found_in(self.beside)}

    def about(self, subject: Sequence[Term]) -> set[Term]:
        shared = {term for term in subject if all(_covers(each, term) for each in self.within)}
        return shared | self.next_to(subject)


def _covers(wording: str, term: Term) -> bool:
    """A job that has both 机械 and 设计 counts towards the years of 机械设计."""
    is_compound = len(term.word) == 4 and not term.word.isascii() and term.weight < Weight.NAME
    return term.found_in(wording) or (is_compound and term.word[:2] in wording and term.word[2:] in wording)


@dataclass(frozen=True)
class Period:
    months: range
    wording: str
    is_school: bool


@lru_cache(maxsize=256)
def figures(written: str, this_month: int) -> tuple[Figure, ...]:
    """`this_month` counts from the year 0, as dates do."""
    found: list[Figure] = []
    periods: list[Period] = []
    everything = [line for line in plain(written).splitlines() if line.strip()]
    headline = wording(" ".join(line for line in everything[:2] if len(line) < _HEADLINE))
    for lines in _sections(everything, this_month):
        months = _months(lines[0], this_month)
        section = wording("\n".join(lines))
        is_school = bool(words.pattern("figures.schooling").search("\n".join(lines[:2])))
        if months:
            periods.append(Period(months, section, is_school))
            found += _ends(periods[-1])
        for line in lines:
            is_career = words.search("figures.overall", line)  # 工作年限 is about the trade at the top
            found += _stated(line, section if months else f"{line} {headline}" if is_career else None)
    return (*found, *_lengths(periods))


def _sections(lines: list[str], this_month: int) -> list[list[str]]:
    """A heading or a line with a period starts a section. A period alone belongs to the title above it."""
    sections: list[list[str]] = [[""]]
    for line in lines:
        current = sections[-1]
        if not _months(line, this_month):
            if words.pattern("figures.heading").search(line):
                sections.append([])
            sections[-1].append(line)
        elif _is_title_of(current[-1], line) and not _months(current[-1], this_month):
            sections.append([f"{current.pop()} | {line}"])
        else:
            sections.append([line])
    return [section for section in sections if section]


def _is_title_of(above: str, dated: str) -> bool:
    letters = re.findall(r"[^\W\d年月至今]", dated)
    return len(letters) < _TITLE and not words.pattern("figures.body").search(above)


def _months(line: str, this_month: int) -> range | None:
    dates = [each for each in quantities(line) if each.kind == "date"]
    for first, second in itertools.zip_longest(dates, dates[1:]):
        if second and words.pattern("figures.up_to").match(line[first.end : second.start]):
            return range(int(first.low), int(second.low) + 1)
        if words.pattern("figures.open_end").match(line[first.end :]):
            return range(int(first.low), this_month + 1)
    return None


def _stated(line: str, section: str | None) -> Iterator[Figure]:
    before = ""
    for found in _PHRASE.finditer(line):
        numbers = quantities(found[0])
        rest = blanked(found[0], [(each.start, each.end) for each in numbers])
        has_subject = re.search("[a-z]", rest) or unexplained(rest, "")
        subject = found[0] if has_subject else f"{before},{found[0]}"  # 月销60万，现在做到了150万
        before = found[0]
        for quantity in numbers:
            within = section or wording(line[: found.end()] if quantity.kind == "duration" else line)
            yield Figure(quantity, wording(subject), (within,))


def _ends(period: Period) -> Iterator[Figure]:
    meanings = words.table("figures")["ends"]["school" if period.is_school else "work"]
    for month, meaning in zip((period.months[0], period.months[-1]), meanings, strict=True):
        yield Figure(Quantity(0, 0, month, month, "date"), meaning, (period.wording,), computed=True)


def _lengths(periods: Sequence[Period]) -> Iterator[Figure]:
    """Each period, and each run of jobs, which is about what the jobs have in common."""
    jobs = sorted((each for each in periods if not each.is_school), key=lambda each: -each.months.start)
    bounds = itertools.combinations(range(min(len(jobs), _MAX_JOBS) + 1), 2)
    for run in [*(jobs[a:b] for a, b in bounds), *([each] for each in periods if each.is_school)]:
        months = len({month for each in run for month in each.months})
        length = Quantity(0, 0, months, months, "duration", _MONTH)
        yield Figure(length, "", tuple(each.wording for each in run), computed=True)
