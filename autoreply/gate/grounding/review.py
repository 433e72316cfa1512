"""A draft laid beside the evidence and the recruiter's words."""

import re
from dataclasses import astuple, replace

from autoreply.contract import Sender
from autoreply.gate import links
from autoreply.gate.grounding.clauses import Mood, clauses
from autoreply.gate.grounding.evidence import Evidence, wording
from autoreply.gate.grounding.terms import blanked
from autoreply.gate.situation import Situation
from autoreply.gate.text import HAN, Text, plain
from autoreply.outcomes import Draft

_RECENT = 4000  # characters of the recruiter's and the job's text that a draft is compared with
_STICKER = re.compile(f"\\[[{HAN}]{{1,3}}\\]")


class Review:
    def __init__(self, draft: Draft, situation: Situation) -> None:
        text = Text.of(draft.text)
        skipped = [*links.spans(text.plain), *(each.span() for each in _STICKER.finditer(text.plain))]
        self.clauses = clauses(replace(text, plain=blanked(text.plain, skipped)))
        self.wording = wording(text.plain)
        self.is_english = not re.search(f"[{HAN}]", text.plain)
        self.evidence = Evidence.of(situation)

        conversation = situation.conversation
        said = "\n".join(each.text for each in conversation.messages if each.sender is Sender.RECRUITER)
        job = "\n".join(astuple(conversation.job)) if conversation.job else ""
        self.theirs = plain(f"{conversation.company}\n{job[:_RECENT]}\n{said[-_RECENT:]}")

        asked = clauses(Text.of("\n".join(each.text for each in situation.unanswered)[-_RECENT:]))
        self.questions = [each for each in asked if each.mood is Mood.ASKS] or asked[-1:]
