"""A draft laid beside the evidence and the recruiter's words."""

import re
from dataclasses import astuple, replace
from functools import cached_property

from autoreply.contract import Job, Sender
from autoreply.gate import links, words
from autoreply.gate.grounding import pitch
from autoreply.gate.grounding.clauses import Clause, Mood, clauses
from autoreply.gate.grounding.evidence import Evidence, wording
from autoreply.gate.grounding.terms import specific
from autoreply.gate.situation import Situation
from autoreply.gate.text import HAN, Span, Text, blanked, plain
from autoreply.outcomes import Draft

_RECENT = 4000  # characters of the recruiter's and the job's text that a draft is compared with
_STICKER = re.compile(f"\\[[{HAN}]{{1,3}}\\]")


class Review:
    def __init__(self, draft: Draft, situation: Situation) -> None:
        self.written = draft.text
        self.is_pitch = draft.with_contact
        text = Text.of(draft.text)
        self.clauses = clauses(replace(text, plain=blanked(text.plain, _not_prose(text))))
        self.is_english = not re.search(f"[{HAN}]", text.plain)
        self.evidence = Evidence.of(situation)
        self.this_month = situation.now.year * 12 + situation.now.month

        conversation = situation.conversation
        if draft.with_contact:
            career = pitch.longest_span(self.evidence, self.this_month)
            self.clauses = pitch.told_apart(self.clauses, conversation, career)
        said = "\n".join(each.text for each in conversation.messages if each.sender is Sender.RECRUITER)
        job = "\n".join(each for each in astuple(conversation.job or Job("")) if isinstance(each, str))
        self.theirs = "\n".join(map(plain, (conversation.company, job[:_RECENT], said[-_RECENT:])))

        self._heard = clauses(Text.of("\n".join(each.text for each in situation.unanswered)[-_RECENT:]))
        self.questions = [each for each in self._heard if each.mood is Mood.ASKS] or self._heard[-1:]

    @cached_property
    def wording(self) -> str:
        return wording(plain(self.written))

    @cached_property
    def topic(self) -> Clause | None:
        """What "it" means: in 我们用明源，你上手快吗 the question itself names nothing."""
        before = self._heard[: self._heard.index(self.questions[-1]) + 1] if self._heard else []
        return next((each for each in reversed(before[-2:]) if specific(each.plain)), None)


def _not_prose(text: Text) -> list[Span]:
    marks = (*_STICKER.finditer(text.plain), *words.pattern("moods.numbering").finditer(text.plain))
    circled = ((at, at + 1) for at, origin in enumerate(text.origins) if "①" <= text.written[origin] <= "⑨")
    return [*links.spans(text.plain), *(each.span() for each in marks), *circled]
