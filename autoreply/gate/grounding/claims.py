"""Holds a draft that states what the evidence does not, or denies what it does."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache

from autoreply.gate import words
from autoreply.gate.grounding.clauses import Clause, Mood
from autoreply.gate.grounding.evidence import Evidence, Statement
from autoreply.gate.grounding.review import Review
from autoreply.gate.grounding.terms import (
    Term,
    Weight,
    has_everyday_word,
    specific,
    terms,
    unexplained,
)
from autoreply.gate.text import blanked
from autoreply.phrases import Phrase, phrase

_LIST_ITEM = re.compile(r"(?:(?![、/和与及或跟]| and | or ).)+")
_MANNERS = ("all_of_them", "no", "narrowing", "refusal", "lack")  # all that `_answer` asks of an answer


def unsupported(review: Review) -> Iterator[Phrase]:
    for clause in review.clauses:
        if clause.mood is Mood.STATES:
            yield from _statement(clause, review)
        elif clause.mood is Mood.DENIES and _denies_evidence(clause, clause, review.evidence):
            yield phrase("claim.reversed", words=clause.quote())
    yield from itertools.islice(_short_answer(review), 1)


def _statement(clause: Clause, review: Review) -> Iterator[Phrase]:
    evidence = review.evidence
    claimed = [term for term in terms(clause.plain) if _is_claim(term, clause, review)]
    missing = [
        term
        for term in claimed
        if not evidence.supports(term, clause.plain, borrowed=term.found_in(review.theirs))
        and not (clause.says("pending") and _is_pending(term, evidence))
    ]
    missing = missing or _misranked(clause, review) or _unknown_employer(clause, evidence)
    missing = missing or _stretched(clause, review)
    was_denied = any(term.found_in(evidence.denied) for term in missing)
    if was_denied or _accepts_the_refused(clause, evidence) or _finishes(clause, claimed, evidence):
        yield phrase("claim.reversed", words=clause.quote())
    elif missing:
        yield phrase("claim.unsupported", words=clause.quote(missing[0].start, missing[-1].end))


def _is_pending(term: Term, evidence: Evidence) -> bool:
    return any(each.pending and term.found_in(each.wording) for each in evidence.statements)


def _is_claim(term: Term, clause: Clause, review: Review) -> bool:
    """The likeliest invention is a word taken from the job or the question, so any such word counts."""
    if term.weight is Weight.EVERYDAY:
        return False
    borrowed = term.found_in(review.theirs)
    if _is_name(term, clause, review):
        return True
    if review.is_english:
        return borrowed and clause.says("boast")
    if term.found_in(review.evidence.denied):
        return True
    if clause.says("opinion") or clause.plain.endswith("不", 0, term.start):
        return False
    # Nobody has asked anything yet, so all that a greeting states is there to recommend the owner.
    is_framed = review.is_pitch or clause.says("boast") or clause.says("doing") or clause.says("willing")
    if term.weight is Weight.WORD:
        return borrowed and is_framed
    is_paraphrase = not set(term.word).isdisjoint(review.evidence.affirmed)  # 图纸 for 出图
    return borrowed or clause.says("boast") or (is_framed and not is_paraphrase)


def _is_name(term: Term, clause: Clause, review: Review) -> bool:
    """In Chinese every Latin word is a name. In English only capitals tell."""
    if not review.is_english or term.word.startswith("@"):
        return term.weight is Weight.NAME
    opens_clause = not clause.plain[: term.start].strip()
    written = clause.quote(term.start, term.end)[opens_clause:]
    return written != written.lower()


def _misranked(clause: Clause, review: Review) -> list[Term]:
    """A rank goes with its own credential: 二级建造师 and 一级造价师 are no evidence for 一级建造师."""
    named = specific(clause.plain)
    ranks = [term for term in named if _is_rank(term)]
    if not ranks:
        return []
    others = [term for term in named if not _is_rank(term) and not term.word.startswith("@")]
    # Reversed, so that the first of two terms in one place stays.
    starting = {term.start: term for term in reversed(others)}
    ending = {term.end: term for term in reversed(others)}
    topic = specific(review.topic.plain) if len(named) == 1 and review.topic else []
    asked = (term for term in topic if words.search("everyday.credential", term.word))
    items = _LIST_ITEM.findall(review.evidence.affirmed)
    for rank in ranks:
        ends = (end for end in range(rank.start - 2, rank.start + 1) if end in ending)
        before = (ending[end] for end in ends if clause.plain[end : rank.start] in "是(")
        beside = starting.get(rank.end) or next(before, None)
        credential = beside or next(asked, None)
        if credential and not any(rank.found_in(item) and credential.word[:2] in item for item in items):
            return sorted([rank, beside] if beside else [rank], key=lambda term: term.start)
    return []


def _is_rank(term: Term) -> bool:
    return bool(words.pattern("everyday.rank").fullmatch(term.word))


def _stretched(clause: Clause, review: Review) -> list[Term]:
    """One character of the job's can turn a word of the résumé into another skill: 前端, 微前端."""
    said, known = clause.plain, review.evidence.affirmed
    for at in sorted(unexplained(said, known)) if review.is_pitch else ():
        for start, pair in ((at, said[at + 1 : at + 3]), (at - 2, said[max(at - 2, 0) : at])):
            word = said[start : start + 3]
            is_ours = len(pair) == 2 and pair.isalpha() and pair in known and not has_everyday_word(pair)
            is_licence = word[2:] == "证" and any(rank + pair in known for rank in ("执业", "注册"))
            if is_ours and word in review.theirs and not is_licence:
                return [Term(word, start, start + 3, Weight.NOUN)]
    return []


def _unknown_employer(clause: Clause, evidence: Evidence) -> list[Term]:
    for found in words.pattern("moods.employer").finditer(clause.plain):
        group = found.lastgroup or 0
        name = found[group]
        term = Term(name, *found.span(group), Weight.NAME)
        is_known = any(name[at : at + 2] in evidence.affirmed for at in range(len(name) - 1))
        if not is_known and not has_everyday_word(name) and not evidence.abbreviates(term):
            return [term]
    return []


def _accepts_the_refused(clause: Clause, evidence: Evidence) -> bool:
    """By characters, because one of them can be the whole difference: 运营, 代运营."""
    return clause.says("willing") and bool(
        unexplained(clause.plain, evidence.affirmed) - unexplained(clause.plain, evidence.denied)
    )


def _finishes(clause: Clause, claimed: Sequence[Term], evidence: Evidence) -> bool:
    """Whether it claims to hold what the owner is still working towards."""
    if clause.says("pending") or not clause.says("finished"):
        return False
    names = (term for term in claimed if term.weight is Weight.NAME)
    sources = ([each for each in evidence.statements if term.found_in(each.wording)] for term in names)
    return any(found and all(each.pending or each.denies for each in found) for found in sources)


def _denies_evidence(denial: Clause, subject: Clause, evidence: Evidence) -> bool:
    if denial.says("narrowing") or not (denial.says("refusal") or denial.says("lack")):
        return False
    # Having done something is no promise to do it again.
    known = [each for each in evidence.statements if each.is_fact or not denial.says("refusal")]
    return any(_only_affirmed(item, known) for item in _LIST_ITEM.findall(subject.plain))


def _only_affirmed(item: str, statements: Sequence[Statement]) -> bool:
    verbs = [each.span() for each in words.pattern("moods.never_did").finditer(item)]
    named = [term for term in terms(item) if term.word.startswith("@")]  # 没带过团队
    item = blanked(item, [*verbs, *((term.start, term.end) for term in named)])
    named += specific(item)
    found = [each for each in statements if named and all(term.found_in(each.wording) for term in named)]
    if not found or any(each.denies or each.pending for each in found):
        return False
    rest = blanked(item, [(term.start, term.end) for term in terms(item)])
    known = "\n".join(each.wording for each in found)
    return not unexplained(rest, "") & unexplained(item, known)  # 导管室 is more than 导管


def _short_answer(review: Review) -> Iterator[Phrase]:
    """ "有的" to "有PMP证书吗" claims the certificate, and so does "早就考下来了"."""
    asked = [each for each in review.questions if each.says("about_owner")]
    judged: set[tuple[bool, ...]] = set()  # `_answer` reads the whole question, so once for each manner
    is_refused = cache(lambda: review.topic is not None and _is_refused(review.topic, review))
    for place, answer in enumerate(review.clauses):
        if _says_only("vouches", answer) and review.topic:
            if (manner := tuple(map(answer.says, _MANNERS))) not in judged:
                judged.add(manner)
                yield from _answer(answer, review.topic, review)
        elif asked and place < 2 and (answer.says("yes") or answer.says("no")):
            yield from _answer(answer, asked[-1], review)
        elif _says_only("willing", answer) and is_refused():
            yield phrase("claim.reversed", words=answer.quote())
        if answer.mood in (Mood.STATES, Mood.DENIES) and specific(answer.plain):
            return  # from here on, "it" is what the draft named


def _answer(answer: Clause, question: Clause, review: Review) -> Iterator[Phrase]:
    evidence, asked = review.evidence, specific(question.plain)
    unnamed = [term for term in asked if not term.found_in(review.wording)]
    if unnamed != asked and not answer.says("all_of_them"):
        return  # the draft names its subject, and is judged on that
    if answer.says("no"):
        if _denies_evidence(answer, question, evidence):
            yield phrase("claim.reversed", words=answer.quote())
        return
    told = (term for each in review.clauses if each.mood is not Mood.ASKS for term in specific(each.plain))
    if any(term.found_in(evidence.affirmed) for term in told):
        # 做过 to a broad question, with a true example
        unnamed = [term for term in unnamed if _is_name(term, question, review)]
    missing = [term for term in unnamed if not evidence.supports(term, question.plain, borrowed=True)]
    if missing:
        subject = question.quote(missing[0].start, missing[-1].end)
        yield phrase("claim.unsupported_yes", words=answer.quote(), subject=subject)


def _is_refused(topic: Clause, review: Review) -> bool:
    """As "这边要上夜班" may be, and then "我没意见" reverses a fact."""
    evidence = review.evidence
    unnamed = (term for term in specific(topic.plain) if not term.found_in(review.wording))
    refused = (term.found_in(evidence.denied) and not term.found_in(evidence.affirmed) for term in unnamed)
    return topic.mood is not Mood.DENIES and any(refused)


def _says_only(name: str, clause: Clause) -> bool:
    rest = words.pattern(f"moods.{name}").sub(" ", clause.plain)
    return clause.mood is Mood.STATES and rest != clause.plain and not specific(rest)
