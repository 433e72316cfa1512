"""What the owner has said about themselves: the résumé, the facts, and their own messages in this chat."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from anyascii import anyascii

from autoreply.contract import Sender
from autoreply.gate import words
from autoreply.gate.grounding.clauses import Clause, Mood, clauses
from autoreply.gate.grounding.terms import Term, Weight, concepts, is_explained, specific
from autoreply.gate.masking import masker
from autoreply.gate.situation import Situation
from autoreply.gate.text import Text, plain

_OPPOSITES = {"@part_time_study": "@full_time_study", "@employed": "@left_job", "@left_job": "@employed"}


@dataclass(frozen=True)
class Statement:
    wording: str  # plain, followed by its concepts and what it implies
    denies: bool
    is_fact: bool  # the owner's position, as opposed to their past
    pending: bool  # about something unfinished


@dataclass(frozen=True)
class Evidence:
    resume: str
    facts: tuple[tuple[str, str], ...]
    messages: tuple[str, ...]

    @staticmethod
    def of(situation: Situation) -> "Evidence":
        facts = situation.settings.profile.facts.items()
        written = (each.text for each in situation.conversation.messages if each.sender is Sender.OWNER)
        mask = masker(situation)
        return _shared(
            Evidence(
                mask(situation.resume),
                tuple((name, mask(value)) for name, value in facts),
                tuple(map(mask, written)),
            )
        )

    @cached_property
    def fact_lines(self) -> tuple[str, ...]:
        return (*(_fact_line(*fact) for fact in self.facts), *self.messages)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        past = _statements(self.resume, is_fact=False)
        return past + tuple(each for line in self.fact_lines for each in _statements(line, is_fact=True))

    @cached_property
    def affirmed(self) -> str:
        return "\n".join(each.wording for each in self.statements if not each.denies)

    @cached_property
    def denied(self) -> str:
        return "\n".join(each.wording for each in self.statements if each.denies)

    def supports(self, term: Term, plain: str, *, borrowed: bool) -> bool:
        """`plain` is the term's clause. A term `borrowed` from the recruiter is no paraphrase of ours."""
        if term.found_in(self.affirmed):
            return True
        if term.word.isascii():
            return len(term.word) > 4 and term.word in _respelled(self.affirmed)
        if term.found_in(self.denied):
            return False
        if term.weight is Weight.NAME:
            return len(term.word) > 2 and (
                self.abbreviates(term) or term.word.rstrip("市省区人") in self.affirmed
            )
        left = [at for at in range(term.start, term.end) if not is_explained(plain, at, self.affirmed)]
        is_new = borrowed and any(plain[at] not in self.affirmed for at in left)
        return (len(left) < 2 and not is_new) or self.abbreviates(term)

    def abbreviates(self, term: Term) -> bool:
        """单测 for 单元测试, 心内科 for 心血管内科."""
        if any(character not in self.affirmed for character in term.word):
            return False
        return bool(re.search(r"[^\W\d]{0,2}".join(map(re.escape, term.word)), self.affirmed))


@lru_cache(maxsize=16)
def _shared(evidence: Evidence) -> Evidence:
    """The first of equals, which has worked out its statements already."""
    return evidence


@lru_cache(maxsize=64)
def wording(text: str) -> str:
    """Plain text with everything else that it says, so that a term can be looked up in it."""
    implied = (name for name, pattern in words.keyed("implied").items() if pattern.search(text))
    named = (f"@{name}" if name in words.table("concepts") else name for name in implied)
    return " ".join([text, *(each.word for each in concepts(text)), *named])


def _fact_line(name: str, value: str) -> str:
    """The name is the subject of the value's first clause: 夜班 = 不接受."""
    subject = words.pattern("moods.interrogative").sub("", plain(name))
    return f"{subject}·{value}"


@lru_cache(maxsize=256)
def _statements(written: str, is_fact: bool) -> tuple[Statement, ...]:
    lines = (clauses(Text.of(line)) for line in written.splitlines())
    return tuple(statement for line in lines for statement in _of_line(line, is_fact))


def _of_line(line: Iterable[Clause], is_fact: bool) -> Iterator[Statement]:
    line = [clause for clause in line if clause.mood is not Mood.ASKS or not is_fact]
    for clause, following in zip(line, [*line[1:], None], strict=False):
        pending = clause.says("pending") or bool(following and _only_says_pending(following))
        yield Statement(wording(clause.plain), clause.mood is Mood.DENIES, is_fact, pending)
        for concept in concepts(clause.plain):
            if clause.mood is not Mood.DENIES and (opposite := _OPPOSITES.get(concept.word)):
                yield Statement(opposite, True, is_fact, False)


def _only_says_pending(clause: Clause) -> bool:
    """Then it is about the clause before: CPA，已通过3科."""
    rest = words.pattern("moods.pending").sub(" ", clause.plain)
    return rest != clause.plain and not any(term.weight is Weight.NAME for term in specific(rest))


@lru_cache(maxsize=8)
def _respelled(text: str) -> str:
    """Where "hangzhou" is found in 杭州, and "en581" in "en 581"."""
    coded = re.findall(r"(?<![a-z])[a-z]+[ -]\d+", text)
    return anyascii(re.sub("[a-z]", " ", text)).lower() + " ".join(re.sub("[ -]", "", each) for each in coded)
