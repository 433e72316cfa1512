"""Cuts a message into the clauses that each say or ask one thing."""

import re
from dataclasses import dataclass

from autoreply.gate import words
from autoreply.gate.text import GAP, HAN, Text

# A space ends a clause between Chinese characters, a full stop only before a space, a comma not in 15,000.
_END = re.compile(
    rf"(?:[。!?;~…\n]|\.(?= |$)|,(?![0-9]{{3}})"
    rf"|(?<=[{HAN}\]]) (?=[{HAN}]{{2}})|(?=但|不过| but )|(?<=[{HAN}])(?=\[))"
)


@dataclass(frozen=True)
class Clause:
    plain: str
    written: str
    sentence: int
    asks: bool


def clauses(written: str) -> list[Clause]:
    text = Text.of(written)
    found: list[Clause] = []
    start = sentence = 0
    for end in _END.finditer(text.plain + "\n"):
        if said := text.plain[start : end.start()].strip():
            said = GAP.sub("", said)
            asks = end[0] == "?" or bool(words.pattern("terms.question").search(said))
            found.append(Clause(said, text.quote(start, end.start()), sentence, asks))
        start = end.end()
        sentence += end[0] not in ("", ",", " ")
    return found
