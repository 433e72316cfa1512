"""macOS: a launch agent."""

import plistlib
from pathlib import Path

from autoreply.service.manager import NAME, RESTART_SECONDS, Manager, call, inherited, must

LABEL = f"local.{NAME}"


class Launchd(Manager):
    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    def definition(self, command: list[str]) -> bytes:
        return plistlib.dumps(
            {
                "Label": LABEL,
                "ProgramArguments": command,
                "EnvironmentVariables": inherited(),
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
                "ThrottleInterval": RESTART_SECONDS,
                "ProcessType": "Interactive",  # or the browser is throttled
            }
        )

    def register(self) -> None:
        self.unregister()
        must("launchctl", "load", "-w", str(self.file))
        must("launchctl", "list", LABEL)  # `load` exits 0 even when it fails

    def unregister(self) -> None:
        if call("launchctl", "list", LABEL).returncode == 0:
            must("launchctl", "unload", str(self.file))

    def is_running(self) -> bool:
        return '"PID" =' in call("launchctl", "list", LABEL).stdout
