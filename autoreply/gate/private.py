"""The values of `profile.private` never leave, in any spelling."""

from collections.abc import Iterator
from dataclasses import dataclass

from autoreply.gate import private_numbers, private_prose
from autoreply.gate.situation import Situation
from autoreply.gate.text import Span, Text, plain
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase


@dataclass(frozen=True)
class Secrets:
    """The private entries, and the plain texts that decide which words and figures are public anyway."""

    entries: tuple[tuple[str, str], ...]
    resume: str
    facts: tuple[str, ...]

    @staticmethod
    def of(situation: Situation) -> "Secrets":
        profile = situation.settings.profile
        facts = tuple(plain(f"{name}: {value}") for name, value in profile.facts.items())
        return Secrets(tuple(profile.private.items()), plain(situation.resume), facts)

    def found_in(self, text: Text) -> Iterator[tuple[str, Span]]:
        """An entry's name, and a place in the written text that gives it away."""
        for name, written in self.entries:
            value = plain(written)
            for span in private_numbers.spans(text, plain(name), value, self.facts):
                yield name, span
            for span in private_prose.spans(text, value, self.resume, "\n".join(self.facts)):
                yield name, span


def withheld(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    first: dict[str, Span] = {}
    for name, span in Secrets.of(situation).found_in(Text.of(draft.text)):
        first.setdefault(name, span)
    for name, (start, end) in first.items():
        yield phrase("leak.private", words=draft.text[start:end], name=name)
