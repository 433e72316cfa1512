"""What the loop knows of its models between calls."""

from dataclasses import dataclass
from datetime import datetime

from autoreply.agent.parameters import Adjustments
from autoreply.agent.prompts import Turn
from autoreply.agent.provider import Completion
from autoreply.phrases import Phrase
from autoreply.settings import ModelSettings


@dataclass(frozen=True)
class Call:
    task: str
    model: ModelSettings
    prompt: list[Turn]
    completion: Completion
    error: str


class Ledger:
    """Keeps nothing beyond the process, and has no cap. `autoreply.models` has the one that does."""

    def __init__(self) -> None:
        self.rests: dict[str, datetime] = {}  # until when each model has asked not to be called
        self._adjustments: dict[str, Adjustments] = {}

    def adjustments(self, model: ModelSettings) -> Adjustments:
        return self._adjustments.get(model.identity, {})

    def worked(self, model: ModelSettings, adjustments: Adjustments) -> None:
        self._adjustments[model.identity] = adjustments

    def failed(self, model: ModelSettings, why: Phrase) -> None:
        pass

    def cap_reached(self) -> Phrase | None:
        return None
