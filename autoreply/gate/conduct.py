"""A reply is in the owner's voice, to the recruiter, and claims no deed that autoreply cannot do."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

from autoreply.gate import words
from autoreply.gate.situation import Situation
from autoreply.gate.supplied import supplied
from autoreply.gate.text import HAN, Text, plain
from autoreply.outcomes import Draft
from autoreply.phrases import Phrase, phrase

_VOICES = ("for_owner", "instructions", "assistant", "employer", "denial", "insult")
_SHINGLE = 14  # Chinese characters, or half as many words
_TOKEN = re.compile(f"[{HAN}]|[a-z0-9_]+")
_OWNERS_NAME = re.compile(rf"[#* \n]*(?:姓名: ?)?(?!个人|简历|求职)([{HAN}]{{2,4}})(?![{HAN}])")


def deeds(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    text = Text.of(draft.text)
    claim = text.find(words.pattern("conduct.false_deed"))
    if not (draft.with_resume or draft.image or text.find(words.pattern("conduct.sendable"))):
        claim = claim or text.find(words.pattern("conduct.sent"))
    if claim:
        yield phrase("conduct.false_deed", words=claim)


def voice(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    text = Text.of(draft.text)
    for key in _VOICES:
        if found := text.find(words.pattern(f"conduct.{key}")):
            yield phrase(f"conduct.{key}", words=found)
    if name := _OWNERS_NAME.match(plain(situation.resume[:40])):
        spoken_of = words.expand(f"(?<![是叫我]){name[1]}<third_person>", "conduct")
        if found := text.find(re.compile(spoken_of)):
            yield phrase("conduct.for_owner", words=found)


def prompt_text(draft: Draft, situation: Situation) -> Iterator[Phrase]:
    if draft.owners_words:
        return  # no model wrote it, and the owner may well word a rule as they word their instructions
    text = Text.of(draft.text)
    settings = situation.settings
    orders = (_prompts(), _orders(settings.reply.instructions), _orders(settings.greet.instructions))
    said = _shingles(text.plain)
    if ordered := [shingle for shingle in said if any(shingle in each for each in orders)]:
        owners = {shingle for each in supplied(situation) for shingle in _shingles(plain(each))}
        if leaked := next((shingle for shingle in ordered if shingle not in owners), None):
            yield phrase("conduct.instructions", words=text.quote(*said[leaked]))


@cache
def _prompts() -> frozenset[str]:
    templates = (each for each in files("autoreply.prompts").iterdir() if each.name.endswith(".md"))
    return frozenset().union(*(_orders(each.read_text("utf-8")) for each in templates))


@lru_cache(maxsize=32)
def _orders(written: str) -> frozenset[str]:
    pieces = words.pattern("conduct.example").split(plain(written))
    return frozenset(shingle for piece in pieces for shingle in _shingles(piece))


def _shingles(source: str) -> dict[str, tuple[int, int]]:
    tokens = [found for found in _TOKEN.finditer(source) for _ in range(1 + found[0].isascii())]
    runs = (tokens[at : at + _SHINGLE] for at in range(len(tokens) - _SHINGLE + 1))
    return {"".join(each[0] for each in run): (run[0].start(), run[-1].end()) for run in runs}
