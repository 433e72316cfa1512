"""Holds a draft that states what the evidence does not, or denies what it does."""

import re
from collections.abc import Iterator, Sequence

from autoreply.gate import words
from autoreply.gate.grounding.clauses import Clause, Mood
from autoreply.gate.grounding.evidence import Evidence, Statement
from autoreply.gate.grounding.review import Review
from autoreply.gate.grounding.terms import Term, Weight, blanked, terms, unexplained
from autoreply.gate.situation import Situation
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_LIST_ITEM = re.compile(r"(?:(?![、/和与及或跟]| and | or ).)+")


def supported(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    if draft.owners_words:
        return
    review = Review(draft, situation)
    for clause in review.clauses:
        if clause.mood is Mood.STATES:
            yield from _statement(clause, review)
        elif clause.mood is Mood.DENIES and _denies_evidence(clause, clause, review.evidence):
            yield phrase("claim.reversed", words=clause.quote())
    yield from _short_answer(review)


def _statement(clause: Clause, review: Review) -> Iterator[Phrase]:
    evidence = review.evidence
    claimed = [term for term in terms(clause.plain) if _is_claim(term, clause, review)]
    missing = [term for term in claimed if not evidence.supports(term, clause.plain)]
    was_denied = any(term.found_in(evidence.denied) for term in missing)
    if was_denied or _accepts_the_refused(clause, evidence) or _finishes(clause, claimed, evidence):
        yield phrase("claim.reversed", words=clause.quote())
    elif missing:
        yield phrase("claim.unsupported", words=clause.quote(missing[0].start, missing[-1].end))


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
    is_framed = clause.says("boast") or clause.says("doing") or clause.says("willing")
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


def _accepts_the_refused(clause: Clause, evidence: Evidence) -> bool:
    """By characters, because one of them can be the whole difference: 运营, 代运营."""
    unsupported = unexplained(clause.plain, evidence.affirmed)
    return clause.says("willing") and bool(unsupported - unexplained(clause.plain, evidence.denied))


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
    named = _specific(item)
    found = [each for each in statements if named and all(term.found_in(each.wording) for term in named)]
    if not found or any(each.denies or each.pending for each in found):
        return False
    verbs = (each.span() for each in words.pattern("moods.never_did").finditer(item))
    rest = blanked(item, [*verbs, *((term.start, term.end) for term in terms(item))])
    return not unexplained(rest, "")  # 导管室 is more than 导管


def _short_answer(review: Review) -> Iterator[Phrase]:
    """ "有的" to "有PMP证书吗" claims the certificate."""
    answer = next((each for each in review.clauses[:2] if each.says("yes") or each.says("no")), None)
    questions = [each for each in review.questions if each.says("about_owner")]
    if not answer or not questions:
        return
    question, evidence = questions[-1], review.evidence
    asked = _specific(question.plain)
    if any(term.found_in(review.wording) for term in asked):
        return  # the draft names its subject, and is judged on that
    if answer.says("no"):
        if _denies_evidence(answer, question, evidence):
            yield phrase("claim.reversed", words=answer.quote())
        return
    explained = any(_specific(each.plain) for each in review.clauses if each.mood is not Mood.ASKS)
    if explained:  # 做过 to a broad question, with a true example
        asked = [term for term in asked if _is_name(term, question, review)]
    missing = [term for term in asked if not evidence.supports(term, question.plain)]
    if missing:
        subject = question.quote(missing[0].start, missing[-1].end)
        yield phrase("claim.unsupported_yes", words=answer.quote(), subject=subject)


def _specific(plain: str) -> list[Term]:
    return [term for term in terms(plain) if term.weight > Weight.EVERYDAY]
