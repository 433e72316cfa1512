"""No text can hang a word list, because no repeat in one is open-ended."""

import re
from importlib.resources import files
from re import _parser

import pytest

from autoreply.gate import words

TOPICS = sorted(
    file.name.removesuffix(".toml") for file in files(words).iterdir() if file.name.endswith(".toml")
)
REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)


def is_bounded(node):
    if not isinstance(node, _parser.SubPattern | list | tuple):
        return True
    if len(node) == 2 and any(node[0] is repeat for repeat in REPEATS) and node[1][1] is _parser.MAXREPEAT:
        return False
    return all(map(is_bounded, node))


def sources(entries):
    """A list's alternatives, or the keys of a table such as those of the units, with any lists in it."""
    if isinstance(entries, dict):
        yield from entries
        entries = list(entries.values())
    if isinstance(entries, list):
        for entry in entries:
            yield from sources(entry)
    elif isinstance(entries, str):
        yield entries


@pytest.mark.parametrize("topic", TOPICS)
def test_every_repeat_is_bounded(topic):
    patterns = list(sources(list(words.table(topic).values())))
    assert patterns
    assert [each for each in patterns if not is_bounded(_parser.parse(words.expand(each, topic), re.A))] == []


@pytest.mark.parametrize("source", ["a*", "a+?", "a++", "a{2,}", "x|(?:b(?=c+)){1,3}", "(?>(a|b*))"])
def test_an_open_repeat_is_noticed_at_any_depth(source):
    assert not is_bounded(_parser.parse(source))
    assert is_bounded(_parser.parse(re.escape(source) + "[*+]{0,3}"))
