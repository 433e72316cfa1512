"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import io
import sys

from autoreply.cli import (  # noqa: F401 (register commands)
    coach,
    coach_calendar,
    coach_results,
    coach_resume,
    console,
    data,
    doctor,
    facts,
    filters,
    greet,
    inbox,
    init,
    keys,
    panel,
    practice,
    running,
    service,
    state,
    takeover,
    trying,
)
from autoreply.cli.app import app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a GBK console has no emoji
    app(prog_name="autoreply")
