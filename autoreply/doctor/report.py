"""What `doctor` found."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Any

from autoreply.phrases import Language, Phrase


class Result(StrEnum):
    OK = auto()
    FAILED = auto()
    UNCHECKED = auto()


class Blame(IntEnum):
    """The exit status for a failure."""

    OTHER = 1
    INPUT = 2
    PLATFORM = 3


@dataclass(frozen=True)
class Check:
    name: str  # such as "model"; the key of its label
    result: Result
    says: tuple[Phrase, ...]  # a line each
    subject: str = ""  # which model, platform or destination
    blame: Blame = Blame.OTHER


@dataclass
class Report:
    language: Language
    checks: list[Check] = field(default_factory=list)
    platforms: dict[str, dict[str, Any]] = field(default_factory=dict)  # as `visit` returns them

    @property
    def exit_status(self) -> int:
        blames = {check.blame for check in self.checks if check.result is Result.FAILED}
        return int(Blame.INPUT if Blame.INPUT in blames else max(blames, default=0))

    def view(self) -> dict[str, Any]:
        checks = [
            {
                "name": check.name,
                "subject": check.subject,
                "result": check.result,
                "detail": "\n".join(line.say(self.language) for line in check.says),
            }
            for check in self.checks
        ]
        platforms = {
            name: {"state": found["state"]} | {key: found.get(key, []) for key in ("selectors", "responses")}
            for name, found in self.platforms.items()
        }
        return {"ok": not self.exit_status, "checks": checks, "platforms": platforms}
