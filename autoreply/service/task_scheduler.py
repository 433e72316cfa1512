"""Windows: a scheduled task of the owner's own. A real service could not show the browser's window."""

import ntpath
import subprocess
from pathlib import Path, PureWindowsPath
from xml.sax.saxutils import escape

import platformdirs

from autoreply.data_folder import windows_user
from autoreply.phrases import BadInput
from autoreply.service.manager import NAME, RESTART_SECONDS, Manager, call, must

# By default a task would stop on battery power, and after three days.
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Owner"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
    <RestartOnFailure><Interval>PT{restart}S</Interval><Count>255</Count></RestartOnFailure>
  </Settings>
  <Actions Context="Owner">
    <Exec><Command>"{program}"</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Manager):
    @property
    def file(self) -> Path:
        return platformdirs.user_config_path(NAME, False) / "task.xml"

    def definition(self, command: list[str]) -> bytes:
        for word in command:  # a task expands %NAME%, and there is no way to escape it
            if any(ntpath.expandvars(f"%{name}%") != f"%{name}%" for name in word.split("%")[1:-1] if name):
                raise BadInput("service.variable_in_path", path=word)
        return _TASK.format(
            user=escape(windows_user()),
            program=escape(str(PureWindowsPath(command[0]).with_name("pythonw.exe"))),  # it has no console
            arguments=escape(subprocess.list2cmdline(command[1:])),
            restart=RESTART_SECONDS,
        ).encode("utf-16")

    def register(self) -> None:
        call("schtasks", "/End", "/TN", NAME)
        must("schtasks", "/Create", "/TN", NAME, "/XML", str(self.file), "/F")
        must("schtasks", "/Run", "/TN", NAME)

    def unregister(self) -> None:
        if call("schtasks", "/Query", "/TN", NAME).returncode == 0:
            call("schtasks", "/End", "/TN", NAME)
            must("schtasks", "/Delete", "/TN", NAME, "/F")

    def is_running(self) -> bool:
        """schtasks would answer in the system's language."""
        state = call("powershell", "-NoProfile", "-Command", f"(Get-ScheduledTask -TaskName {NAME}).State")
        return state.stdout.strip() == "Running"
