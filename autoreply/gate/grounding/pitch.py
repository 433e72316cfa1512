"""Tells what a greeting says about the owner from what it says about the job, often in the same clause."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autoreply.contract import Conversation
from autoreply.gate import words
from autoreply.gate.grounding.career import figures
from autoreply.gate.grounding.clauses import Clause, Mood, mood_of
from autoreply.gate.grounding.evidence import Evidence
from autoreply.gate.grounding.terms import Weight, terms
from autoreply.gate.numbers import quantities
from autoreply.gate.text import Span, blanked, plain


class _Boast(Clause):
    """Words about the job that the owner goes on to claim."""

    def says(self, name: str) -> bool:
        return name == "boast" or super().says(name)


def told_apart(clauses: Sequence[Clause], chat: Conversation, longest_days: float) -> list[Clause]:
    """The owner's parts come first, so that no number of theirs takes its subject from the job's."""
    ours: list[Clause] = []
    theirs: list[Clause] = []
    unclaimed: list[Clause] = []  # what was last said about the job
    before = ""  # what the previous clause said about the job
    for clause in clauses:
        spans = list(_about_the_job(clause.plain, chat, "" if _opens_sentence(clause) else before))
        rest = blanked(clause.plain, [*spans, *_spans("polish", clause.plain)])
        job = replace(clause, plain=blanked(clause.plain, _between(spans, len(clause.plain))))
        if spans:
            theirs.append(job if job.mood is Mood.ASKS else replace(job, mood=Mood.ASIDE))
            unclaimed.append(job)
        own = replace(clause, plain=rest, mood=mood_of(rest) if spans else clause.mood)
        speaks_of_owner = _has("own", rest) or own.says("boast")
        if speaks_of_owner or not spans:
            ours.append(own)
        if _vouches(clause, own, unclaimed):
            ours += [claim for each in unclaimed for claim in _as_claim(each, longest_days)]
            unclaimed = []
        if speaks_of_owner:
            unclaimed = []
        before = job.plain if spans else ""
    return ours + theirs


def longest_span(evidence: Evidence, this_month: int) -> float:
    """In days: the most experience that the résumé shows."""
    known = (figure.quantity for figure in figures(evidence.resume, this_month))
    return max((each.bounds[0] for each in known if each.kind == "duration"), default=0)


def _about_the_job(said: str, chat: Conversation, before: str) -> Iterator[Span]:
    yield from _spans("about_job", said)
    yield from (each.span() for each in _their_names(chat).finditer(said))
    if before:
        sequels = ("elaborates",) if _has("keen", before) else ("elaborates", "more_about_job")
        yield from (span for key in sequels for span in _spans(key, said) if span[0] == 0)


def _their_names(chat: Conversation) -> re.Pattern[str]:
    """The company where it opens a clause or is admired, and the recruiter by their own surname."""
    names = (chat.company, chat.job.company if chat.job else "")
    short = (words.pattern("pitch.place").sub("", plain(name)) for name in names)
    companies = "|".join(re.escape(name[:2]) for name in short if len(name) > 1) or "(?!)"
    person = "|".join(map(re.escape, filter(None, [*plain(chat.recruiter).split(), chat.recruiter[:1]])))
    source = (
        f"^<place>?(?:{companies})(?=<company_goes_on>)<scope>|<admires><place>?(?:{companies})<scope>"
        f"|<salutation>(?:{person or '(?!)'})<title>?"
    )
    return re.compile(words.expand(source, "pitch"), re.ASCII)


def _vouches(whole: Clause, own: Clause, about_job: Sequence[Clause]) -> bool:
    if _has("vouches", whole.plain):
        return own.mood is not Mood.DENIES
    if own.mood is not Mood.STATES or any(term.weight >= Weight.NOUN for term in terms(own.plain)):
        return False
    answers_a_demand = _has("own", own.plain) and any(_has("demand", each.plain) for each in about_job)
    return _has("vouches_for_it", whole.plain) or (answers_a_demand and not _has("mild", whole.plain))


def _as_claim(about_job: Clause, longest_days: float) -> Iterator[Clause]:
    """To say that one meets the requirements is to claim them. Having more years than asked will do."""
    if about_job.mood is Mood.ASKS or not _has("requirement", about_job.plain):
        return
    years = (each for each in quantities(about_job.plain) if each.kind == "duration")
    met = [(each.start, each.end) for each in years if each.bounds[0] <= longest_days]
    framing = _spans("framing", about_job.plain)
    yield _Boast(about_job.text, about_job.start, blanked(about_job.plain, [*met, *framing]), Mood.STATES)


def _between(spans: Sequence[Span], length: int) -> Iterator[Span]:
    done = 0
    for start, end in [*sorted(spans), (length, length)]:
        if start > done:
            yield done, start
        done = max(done, end)


def _opens_sentence(clause: Clause) -> bool:
    return bool(
        words.search("moods.sentence_end", clause.text.plain[max(clause.start - 1, 0) : clause.start])
    )


def _spans(key: str, said: str) -> list[Span]:
    return [each.span() for each in words.pattern(f"pitch.{key}").finditer(said)]


def _has(key: str, said: str) -> bool:
    return bool(words.search(f"pitch.{key}", said))
