"""Finds the one JSON object in a model's answer, leaving its reasoning behind."""

import contextlib
import json
import re
from typing import Any

import json_repair

_REASONING = r"(?:think|thinking|thought|reasoning|reflection)"
CLOSED = re.compile(rf"</{_REASONING}>|◁/think▷", re.IGNORECASE)
OPENED = re.compile(rf"<{_REASONING}>|◁think▷", re.IGNORECASE)
_FENCE = re.compile(r"\A```[a-zA-Z]*|```\Z")


class Malformed(Exception):
    """The argument is a code in `prompts/_objection.md`."""


def extract_object(answer: str) -> Any:
    # Tags inside a whole object are part of a field's text. They stay there, for the gate to hold.
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(_FENCE.sub("", answer.strip()), strict=False)
    visible = CLOSED.split(answer)[-1]
    if OPENED.search(visible):
        raise Malformed("cut_off")
    start, end = visible.find("{"), visible.rfind("}")
    if start < 0:
        raise Malformed("not_json")
    # json_repair would also close a truncated text, turning "25K" into "2".
    if end < start or visible.count("{") != visible.count("}"):
        raise Malformed("cut_off")
    if len(re.findall(r"\}[^{}]*\{", visible)) and not _is_json(visible[start : end + 1]):
        raise Malformed("not_json")  # several objects: we cannot tell which is meant
    return json_repair.loads(visible[start : end + 1])


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except ValueError:
        return False
    return True
