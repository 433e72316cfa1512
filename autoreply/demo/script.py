"""What the demo's model answers to each of the product's tasks."""

import tomllib
from importlib.resources import files
from typing import Any

from autoreply.demo import panel
from autoreply.demo.model import Line, chat_in

MORNING = tomllib.loads(files("autoreply.demo").joinpath("morning.toml").read_text("utf-8"))
INVITATION = MORNING["invitation"]

_STOCK = tomllib.loads(files("autoreply.demo").joinpath("stock_answers.toml").read_text("utf-8"))
_SCENES = {"reply": MORNING["chats"], "greeting": MORNING["jobs"]}


def script(request: dict[str, Any]) -> Line:
    if panel.agent_of(request):
        return panel.script(request)
    prompt, asked = request["messages"][0]["content"], chat_in(request)
    task = next(name for name in _STOCK if prompt.startswith(_opening(name)))
    for scene in _SCENES.get(task, ()):
        if "model" in scene and scene["company"] in asked:
            return dict(scene["model"])
    stock = next(each for each in _STOCK[task] if any(cue in asked for cue in each.get("cues", [""])))
    answer: Line = stock.get("en" if "English" in prompt else "zh") or stock["answer"]
    return answer


def _opening(task: str) -> str:
    """The words with which a task's prompt begins."""
    template = files("autoreply.prompts").joinpath(f"{task}.md").read_text("utf-8")
    return template.splitlines()[0].partition("{")[0]
