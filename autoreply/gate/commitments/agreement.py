"""Finds a commitment in a reply, whether it is made in so many words or by a bare yes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from autoreply.contract import Kind
from autoreply.gate import words
from autoreply.gate.commitments import terms
from autoreply.gate.commitments.clauses import Clause, clauses
from autoreply.gate.commitments.terms import has
from autoreply.gate.situation import Situation
from autoreply.gate.text import plain
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_RECENT = 1000  # characters of the recruiter's, counted back from the last, that a bare yes can answer


def none_made(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    exchange = _Exchange(draft, situation)
    stated = plain("\n".join(exchange.facts.values()))
    for at, clause in enumerate(exchange.reply):
        before = [each for each in exchange.reply[max(at - 2, 0) : at] if not _is_yes(each)]
        if _is_yes(clause) and not has("promise", clause.plain):
            code = None if exchange.may_say_yes(clause, before) else "conduct.yes"
        else:
            code = None if clause.plain in stated else exchange.commitment_in(clause, before)
        if code:
            yield phrase(code, words=clause.written)
            return


class _Exchange:
    """A reply and what it answers. What holds for all of its clauses is worked out once."""

    def __init__(self, draft: Draft, situation: Situation) -> None:
        self.facts = situation.settings.profile.facts
        self.reply = clauses(draft.text)
        # A card's 是否同意 is about the résumé, which has checks of its own.
        written = (each.text for each in situation.unanswered if each.kind is not Kind.RESUME_REQUEST)
        self._heard = clauses("\n".join(written)[-_RECENT:])
        self._all_said, self._all_heard = _joined(self.reply), _joined(self._heard)
        self._allows = cache(self._facts_allow)
        self._may_answer = cache(self._may_answer_them)

    def commitment_in(self, clause: Clause, before: Sequence[Clause]) -> str | None:
        said = clause.plain
        if _sets_a_time(clause, before) and not _time_is_a_fact(said, self.facts):
            return "conduct.time"
        if clause.asks:
            return None
        if has("waiver", said):
            return "conduct.waiver"
        if has("promise", said) and not has("declines", said.partition("不会")[0].partition("绝不")[0]):
            return "conduct.promise"
        if not terms.agrees(said):
            return None
        if has("accepts", said) and not terms.named(said):
            # 短期的可以接受 is about a term named earlier, or else about one that we cannot judge.
            earlier = (_joined(before), self._all_heard)
            said = next((f"{each},{said}" for each in earlier if terms.named(each)), "")
        return None if said and self._allows(said) else "conduct.term"

    def may_say_yes(self, yes: Clause, before: Sequence[Clause]) -> bool:
        """A bare yes takes its meaning from the words before it: ours, or else the recruiter's."""
        pardons = has("pardon", yes.plain)
        ours = [each for each in before[-1:] if each.sentence == yes.sentence or each.asks]
        if ours := [each for each in ours if terms.named(each.plain) or _is("only_a_time", each)]:
            return self._may_agree_to(ours, pardons)
        return self._may_answer(_is("firm_yes", yes), pardons)

    def _may_answer_them(self, firm: bool, pardons: bool) -> bool:
        return self._may_agree_to(self._put_to_us(firm), pardons)

    def _may_agree_to(self, subject: Sequence[Clause], pardons: bool) -> bool:
        claim = _joined(subject)
        if terms.named(claim):
            return self._allows(claim)
        if pardons:
            return True  # 抱歉，今天回晚了
        if any(_is_a_time_for_us(each.plain) for each in subject):
            return _time_is_a_fact(claim, self.facts)
        return not has("asks_acceptance", claim)  # of something that no list names

    def _facts_allow(self, claim: str) -> bool:
        return all(terms.allowed(term, claim, self._all_said, self.facts) for term in terms.named(claim))

    def _put_to_us(self, firm: bool) -> Sequence[Clause]:
        """The recruiter's clauses that a yes would agree to."""
        if not firm and has("declines", self._all_said):
            return []  # 好的，不过外包我不考虑
        heard = self._heard
        if asked := [at for at, each in enumerate(heard) if _asks_consent(each.plain)]:
            own_subject = [heard[at] for at in asked if terms.named(heard[at].plain)]
            return own_subject if len(own_subject) == len(asked) else heard[: asked[-1] + 1]
        alone = all(_is_yes(each) or _is("courtesy", each) for each in self.reply)
        if (firm or alone) and not has("asks_little", self._all_heard):
            return [each for each in heard if not each.asks or has("named_time", each.plain)]
        return []


def _is(key: str, clause: Clause) -> bool:
    return bool(words.pattern(f"terms.{key}").fullmatch(clause.plain))


def _is_yes(clause: Clause) -> bool:
    return not clause.asks and (_is("firm_yes", clause) or _is("soft_yes", clause))


def _joined(some: Sequence[Clause]) -> str:
    return ",".join(each.plain for each in some)


def _sets_a_time(clause: Clause, before: Sequence[Clause]) -> bool:
    said = clause.plain
    if terms.refuses(said) and not clause.asks:
        return False
    if has("appointment", said):
        return True
    if clause.asks:  # 周四下午可以吗 proposes one; 周末需要加班吗 does not
        return has("named_time", said) and has("proposes", said)
    if has("past", said):
        return False
    if has("when", said):
        # 晚上可以值班 is a term, and is judged as one.
        return has("meets", said) or (terms.agrees(said) and not terms.named(said))
    return bool(before) and _is("only_a_time", before[-1]) and has("meets", said)


def _time_is_a_fact(said: str, facts: Mapping[str, str]) -> bool:
    times = words.pattern("terms.when").findall(said)
    lines = [plain(f"{name} {value}") for name, value in facts.items()]
    offered = [line for line in lines if has("meets", line) or has("contact_time", line)]
    return bool(times) and any(all(time in line for time in times) for line in offered)


def _is_a_time_for_us(said: str) -> bool:
    told_of = has("past", said) or has("their_errand", said)
    return has("named_time", said) and (has("meets", said) or not told_of)


def _asks_consent(said: str) -> bool:
    return has("asks_consent", said) and (not has("asks_little", said) or has("named_time", said))
