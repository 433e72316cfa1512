"""Looks for a word list in a text, leaving out the passages that another list explains."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from autoreply.gate import words
from autoreply.gate.text import Text

MAX_CHARS = 4000  # of unanswered text; more than this goes to the owner unread
_SENTENCE = re.compile(r"[^。!?\n]+[。!?]?")


@dataclass(frozen=True)
class Reading:
    text: Text

    @staticmethod
    @lru_cache(maxsize=64)
    def of(written: str) -> "Reading":
        return Reading(Text.of(written.strip()).squeezed())

    def without(self, name: str) -> "Reading":
        """Line breaks take the place of what the list matches, so no other match can reach across."""
        if not words.search(name, self.text.plain):
            return self
        plain = words.pattern(name).sub(lambda found: "\n" * len(found[0]), self.text.plain)
        return Reading(replace(self.text, plain=plain))

    def after(self, name: str, unless: str) -> "Reading":
        """What follows the last match of a list, not counting those that the other list explains."""
        ends = (found.end() for found in words.pattern(name).finditer(self.without(unless).text.plain))
        return self._part(slice(max(ends, default=0), None))

    def find(self, name: str) -> str | None:
        found = words.search(name, self.text.plain)
        return self.text.quote(*found.span()) if found else None

    def sentences(self) -> list["Reading"]:
        return [self._part(slice(*found.span())) for found in _SENTENCE.finditer(self.text.plain)]

    def _part(self, at: slice) -> "Reading":
        return Reading(replace(self.text, plain=self.text.plain[at], origins=self.text.origins[at]))
