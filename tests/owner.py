"""Plays the owner: keeps a settings file, runs the product, and looks at what it shows."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import tomlkit

from autoreply import views
from autoreply.clock import Clock, start_of_day
from autoreply.daemon.once import run_once
from autoreply.workspace import Workspace

RESUME = "# 陈示例\n\nPython 后端工程师，现居杭州，5年工作经验。电话：138-0000-0001\n"


def decision(text="您好，可以聊聊。", action="reply", confidence=95):
    return {"action": action, "text": text, "reason": "测试", "confidence": confidence}


class JumpingClock(Clock):
    """Real time, plus whatever has been skipped. Sleeping skips."""

    def __init__(self):
        self.skipped = timedelta()

    def now(self):
        return datetime.now(UTC) + self.skipped

    def skip(self, **span):
        self.skipped += timedelta(**span)

    def skip_to_morning(self):
        """To 10:00 tomorrow in China, so that midnight cannot reset a daily count under the test."""
        self.skipped += start_of_day(self.now()) + timedelta(days=1, hours=10) - self.now()

    async def sleep(self, seconds):
        self.skip(seconds=seconds)


class Owner:
    def __init__(self, folder, model, platforms, browser_args):
        self.config = folder / "config.toml"
        self.clock = JumpingClock()
        (folder / "resume.md").write_text(RESUME, "utf-8")
        self.settings = {
            "mode": "auto",
            "data_dir": "data",
            "language": "en",
            "browser": {"headless": True, "args": browser_args},
            "platforms": {"enabled": platforms},
            "models": [model.settings],
            "profile": {"resume": "resume.md"},
            "reply": {},
            "notify": {"desktop": False},
            "console": {"port": 0},
            "pacing": {"active_hours": ["00:00-24:00"], "reply_delay_seconds": [0, 0], "gap_seconds": [0, 0]},
        }
        self.set()
        self.workspace = Workspace(self.config, self.clock)

    def set(self, **changes):
        for key, value in changes.items():
            self.settings[key] = self.settings.get(key, {}) | value if isinstance(value, dict) else value
        fresh = self.config.with_suffix(".new")
        fresh.write_text(tomlkit.dumps(self.settings), "utf-8")
        fresh.replace(self.config)

    async def run(self):
        await run_once(self.workspace)

    def inbox(self):
        return views.inbox(self.workspace)

    def start(self, *words, program=("-m", "autoreply"), **environment):
        return subprocess.Popen(
            [sys.executable, *program, *map(str, words), "--config", self.config],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"COLUMNS": "200", "PYTHONIOENCODING": "utf-8"} | environment,
        )

    def command(self, *words, status=0):
        """Run a command as a process of its own. Returns its JSON if asked for, else all that it printed."""
        with self.start(*words) as process:
            output, errors = process.communicate(timeout=300)
        assert process.returncode == status, output + errors
        return json.loads(output) if "--json" in words else output + errors
