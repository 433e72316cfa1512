"""The optional fields of a request, and what to try when a model refuses one."""

import re
from typing import Any

from autoreply.settings import ModelSettings

Adjustments = dict[str, Any]  # a field, and the value that this model wants; None leaves the field out

# How a complaint names a field, and the values to try in turn.
_REMEDIES: dict[str, tuple[str, list[Any]]] = {
    "response_format": (r"response.?format|json.?(object|mode|模式|格式输出|输出)|结构化输出", [None]),
    "temperature": (r"temperature|温度", [None, 1]),  # a relay may fill in a default of its own
    "enable_thinking": (r"enable_thinking", [False, None]),
    "stream_options": (r"stream.?options|include_usage", [None]),
}


def fields(model: ModelSettings, adjustments: Adjustments, *, streamed: bool = False) -> dict[str, Any]:
    usual = {
        "response_format": None if streamed else {"type": "json_object"},
        "stream_options": {"include_usage": True} if streamed else None,
        "temperature": model.temperature,
    }
    return {name: value for name, value in (usual | adjustments).items() if value is not None}


def remedy(
    model: ModelSettings, tried: list[Adjustments], complaint: str, *, streamed: bool = False
) -> Adjustments | None:
    """The last of `tried`, changed in a field that the complaint names. Never a request made before."""
    made = [fields(model, each, streamed=streamed) for each in tried]
    for name, (mention, values) in _REMEDIES.items():
        if re.search(mention, complaint, re.IGNORECASE):
            for value in values:
                if fields(model, adjusted := tried[-1] | {name: value}, streamed=streamed) not in made:
                    return adjusted
    return None
