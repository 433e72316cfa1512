"""What the three systems' service managers have in common."""

import os
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from autoreply.phrases import BadInput, Problem

NAME = "autoreply"
RESTART_SECONDS = 60


class Manager(ABC):
    @property
    @abstractmethod
    def file(self) -> Path:
        """Where the service is defined."""

    @abstractmethod
    def definition(self, command: list[str]) -> bytes: ...

    @abstractmethod
    def register(self) -> None:
        """Also starts it, in place of one that is running."""

    @abstractmethod
    def unregister(self) -> None:
        """Also stops it."""

    @abstractmethod
    def is_running(self) -> bool: ...

    def install(self, command: list[str]) -> None:
        if any(character < " " for word in command for character in word):
            raise BadInput("service.odd_path")
        definition = self.definition(command)
        earlier = self.file.read_bytes() if self.file.exists() else None
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(definition)
        try:
            self.register()
        except Problem:
            if earlier is None:
                self.file.unlink()
            else:
                self.file.write_bytes(earlier)
            raise

    def uninstall(self) -> bool:
        """Whether there was one."""
        if installed := self.file.exists():
            self.unregister()
            self.file.unlink()
        return installed

    def status(self) -> dict[str, bool | str]:
        installed = self.file.exists()
        return {"installed": installed, "running": installed and self.is_running(), "file": str(self.file)}


def inherited(*names: str) -> dict[str, str]:
    """What a service needs of this shell to find the same browser and the same data folder. Never a key."""
    return {name: os.environ[name] for name in ("PATH", "XDG_DATA_HOME", *names) if os.environ.get(name)}


def call(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, capture_output=True, encoding="locale", errors="replace", timeout=120)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Problem("service.failed", program=command[0], detail=str(error)) from error


def must(*command: str) -> None:
    if (done := call(*command)).returncode:
        raise Problem("service.failed", program=command[0], detail=(done.stderr or done.stdout).strip())
