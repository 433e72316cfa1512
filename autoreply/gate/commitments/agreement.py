"""Finds a commitment in a reply, whether it is made in so many words or by a bare yes."""

from collections.abc import Iterator, Mapping, Sequence

from autoreply.contract import Kind
from autoreply.gate import words
from autoreply.gate.commitments import terms
from autoreply.gate.commitments.clauses import Clause, clauses
from autoreply.gate.situation import Situation
from autoreply.gate.text import plain
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_RECENT = 1000  # characters of the recruiter's, counted back from the last, that a bare yes can answer


def none_made(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    facts = situation.settings.profile.facts
    stated = plain("\n".join(facts.values()))
    reply = clauses(draft.text)
    # A card's 是否同意 is about the résumé, which has checks of its own.
    written = (each.text for each in situation.unanswered if each.kind is not Kind.RESUME_REQUEST)
    heard = clauses("\n".join(written)[-_RECENT:])
    for at, clause in enumerate(reply):
        before = [each for each in reply[max(at - 2, 0) : at] if not _is_yes(each)]
        if _is_yes(clause) and not _has("promise", clause.plain):
            code = _by_saying_yes(clause, before, reply, heard, facts)
        else:
            code = None if clause.plain in stated else _in_words(clause, before, reply, heard, facts)
        if code:
            yield phrase(code, words=clause.written)
            return


def _has(key: str, said: str) -> bool:
    return bool(words.pattern(f"terms.{key}").search(said))


def _is(key: str, clause: Clause) -> bool:
    return bool(words.pattern(f"terms.{key}").fullmatch(clause.plain))


def _is_yes(clause: Clause) -> bool:
    return not clause.asks and (_is("firm_yes", clause) or _is("soft_yes", clause))


def _joined(some: Sequence[Clause]) -> str:
    return ",".join(each.plain for each in some)


def _in_words(
    clause: Clause,
    before: Sequence[Clause],
    reply: Sequence[Clause],
    heard: Sequence[Clause],
    facts: Mapping[str, str],
) -> str | None:
    said = clause.plain
    if _sets_a_time(clause, before) and not _time_is_a_fact(said, facts):
        return "conduct.time"
    if clause.asks:
        return None
    if _has("waiver", said):
        return "conduct.waiver"
    if _has("promise", said) and not _has("declines", said.partition("不会")[0].partition("绝不")[0]):
        return "conduct.promise"
    if not terms.agrees(said):
        return None
    if _has("accepts", said) and not terms.named(said):
        # 短期的可以接受 is about a term named earlier, or else about one that we cannot judge.
        said = next((f"{each},{said}" for each in map(_joined, (before, heard)) if terms.named(each)), "")
    return None if said and _all_allowed(said, reply, facts) else "conduct.term"


def _sets_a_time(clause: Clause, before: Sequence[Clause]) -> bool:
    said = clause.plain
    if terms.refuses(said) and not clause.asks:
        return False
    if _has("appointment", said):
        return True
    if clause.asks:  # 周四下午可以吗 proposes one; 周末需要加班吗 does not
        return _has("named_time", said) and _has("proposes", said)
    if _has("past", said):
        return False
    if _has("when", said):
        # 晚上可以值班 is a term, and is judged as one.
        return _has("meets", said) or (terms.agrees(said) and not terms.named(said))
    return bool(before) and _is("only_a_time", before[-1]) and _has("meets", said)


def _time_is_a_fact(said: str, facts: Mapping[str, str]) -> bool:
    times = words.pattern("terms.when").findall(said)
    lines = [plain(f"{name} {value}") for name, value in facts.items()]
    offered = [line for line in lines if _has("meets", line) or _has("contact_time", line)]
    return bool(times) and any(all(time in line for time in times) for line in offered)


def _all_allowed(claim: str, reply: Sequence[Clause], facts: Mapping[str, str]) -> bool:
    return all(terms.allowed(term, claim, _joined(reply), facts) for term in terms.named(claim))


def _by_saying_yes(
    yes: Clause,
    before: Sequence[Clause],
    reply: Sequence[Clause],
    heard: Sequence[Clause],
    facts: Mapping[str, str],
) -> str | None:
    """A bare yes takes its meaning from the words before it: ours, or else the recruiter's."""
    ours = [each for each in before[-1:] if each.sentence == yes.sentence or each.asks]
    ours = [each for each in ours if terms.named(each.plain) or _is("only_a_time", each)]
    subject = ours or _put_to_us(yes, reply, heard)
    claim = _joined(subject)
    if terms.named(claim):
        allowed = _all_allowed(claim, reply, facts)
    elif _has("pardon", yes.plain):
        allowed = True  # 抱歉，今天回晚了
    elif any(_is_a_time_for_us(each.plain) for each in subject):
        allowed = _time_is_a_fact(claim, facts)
    else:
        allowed = not _has("asks_acceptance", claim)  # of something that no list names
    return None if allowed else "conduct.yes"


def _is_a_time_for_us(said: str) -> bool:
    told_of = _has("past", said) or _has("their_errand", said)
    return _has("named_time", said) and (_has("meets", said) or not told_of)


def _put_to_us(yes: Clause, reply: Sequence[Clause], heard: Sequence[Clause]) -> Sequence[Clause]:
    """The recruiter's clauses that this yes would agree to."""
    firm = _is("firm_yes", yes)
    if not firm and _has("declines", _joined(reply)):
        return []  # 好的，不过外包我不考虑
    asked = [at for at, each in enumerate(heard) if _has("asks_consent", each.plain)]
    asked = [
        at for at in asked if not _has("asks_little", heard[at].plain) or _has("named_time", heard[at].plain)
    ]
    if asked:
        own_subject = [heard[at] for at in asked if terms.named(heard[at].plain)]
        return own_subject if len(own_subject) == len(asked) else heard[: asked[-1] + 1]
    alone = all(_is_yes(each) or _is("courtesy", each) for each in reply)
    if (firm or alone) and not _has("asks_little", _joined(heard)):
        return [each for each in heard if not each.asks or _has("named_time", each.plain)]
    return []
