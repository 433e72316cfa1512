"""Renders the Markdown templates in `prompts/`."""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

Turn = dict[str, str]

USER_TURN = "\n<!-- user -->\n"  # in a task's template: above is the system turn, below the user's


def quote(value: Any) -> str:
    """One line of JSON with no angle brackets, so that no text can end its turn or pose as a chat token."""
    line = json.dumps(value, ensure_ascii=False)
    return re.sub("[<>\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line)


def opening_turns(task: str, context: Mapping[str, Any]) -> list[Turn]:
    return [
        {"role": role, "content": re.sub(r"\n{3,}", "\n\n", template.render(context)).strip()}
        for role, template in zip(("system", "user"), _task_templates(task), strict=True)
    ]


def objection(code: str, **values: Any) -> str:
    """Tells the model what was wrong with its answer."""
    return _ENVIRONMENT.get_template("_objection.md").render(code=code, **values).strip()


def _source(name: str) -> str:
    return files("autoreply.prompts").joinpath(name).read_text("utf-8")


@cache
def _task_templates(task: str) -> list[jinja2.Template]:
    return [_ENVIRONMENT.from_string(half) for half in _source(f"{task}.md").split(USER_TURN)]


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FunctionLoader(_source),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["quote"] = quote
