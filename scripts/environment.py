"""Sets up the project's virtual environment, with nothing but the standard library."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRIVATE_UV = ROOT / ".uv"
ENVIRONMENT = ROOT / os.environ.get("UV_PROJECT_ENVIRONMENT", ".venv")


def programs(environment: Path) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin")


def set_up(*sync_options: str) -> Path:
    """Install the locked dependencies, and return the environment's Python."""
    if not ENVIRONMENT.exists():
        say(f"Installing into {ENVIRONMENT}. The first time can take a few minutes.")
    # Inexact, so that an extra which the owner has added stays.
    if not succeeds(uv(), "sync", "--project", ROOT, "--locked", "--inexact", "--quiet", *sync_options):
        sys.exit("Could not install the dependencies; uv's message above says why.")
    return programs(ENVIRONMENT) / "python"


def uv() -> str:
    """The uv on PATH, or else a private one, installed on first use."""
    if found := _working_uv():
        return found
    say(f"Installing uv into {PRIVATE_UV}.")
    if not succeeds(sys.executable, "-m", "venv", PRIVATE_UV):
        sys.exit("Could not make a virtual environment. Install uv or, on Debian and Ubuntu, python3-venv.")
    (PRIVATE_UV / ".gitignore").write_text("*\n", "utf-8")
    succeeds(programs(PRIVATE_UV) / "python", "-m", "pip", "install", "--quiet", "uv")
    return _working_uv() or sys.exit("Could not install uv; pip's message above says why.")


def _working_uv() -> str | None:
    for found in filter(None, [shutil.which("uv"), shutil.which("uv", path=programs(PRIVATE_UV))]):
        # A version manager's shim is on PATH even where the program is missing.
        if subprocess.run([found, "--version"], capture_output=True).returncode == 0:
            return found
    return None


def succeeds(*command: str | Path) -> bool:
    """Set-up prints to standard error, which leaves standard output to `--json`."""
    return subprocess.run(command, stdout=sys.stderr).returncode == 0


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def hand_over(*command: str | Path) -> None:
    """Let the command take this process's place, with its signals and its exit status."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; the child gets Ctrl-C too
    sys.exit(subprocess.run(command).returncode)
