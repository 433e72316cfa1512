"""What a greeting may make up in words too common to look up: a feat, a perfect fit, or another job."""

import re
from collections.abc import Iterator

from autoreply.gate import words
from autoreply.gate.grounding.review import Review
from autoreply.gate.grounding.terms import specific, unexplained
from autoreply.gate.text import HAN, Text, plain
from autoreply.phrases import Phrase, phrase


def unsupported(review: Review) -> Iterator[Phrase]:
    text = Text.of(review.written).squeezed()
    known = plain("\n".join((review.evidence.resume, *review.evidence.fact_lines)))
    claims = [each for each in review.clauses if not each.says("aside")]
    for feat in words.patterns("pitch.feats"):
        clause = next((each for each in claims if feat.search(each.plain)), None)
        if clause and not feat.search(known):
            yield phrase("claim.unsupported", words=clause.quote())
    found = words.search("pitch.sweeping", text.plain)
    if found and not _names_anything(text.plain[: found.end()]):
        yield phrase("claim.unsupported", words=text.quote(*found.span()))
    yield from _other_job(text, review.theirs, known)


def _other_job(text: Text, theirs: str, known: str) -> Iterator[Phrase]:
    if not re.search(f"[{HAN}]", theirs):
        return  # the greeting may translate the job's names
    # A trade has several names, so the job may also go by one from the résumé.
    for key, source in (("names_post", f"{theirs}\n{known}"), ("names_company", theirs)):
        for found in words.pattern(f"pitch.{key}").finditer(text.plain):
            if len(unexplained(found["name"], source)) > 1:
                yield phrase("greeting.other_job", words=text.quote(*found.span("name")))


def _names_anything(said: str) -> bool:
    """Whether its last sentence names requirements, which are then judged one by one."""
    sentence = words.pattern("moods.sentence_end").split(said)[-1]
    rest = words.pattern("pitch.wrapping").sub(" ", sentence)
    return bool(specific(rest)) or any(map(str.isdigit, rest))
