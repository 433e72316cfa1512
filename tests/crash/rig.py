"""One replica full of namesakes, each with a reply of its own, and the means to kill the product."""

import json
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

import psutil

from autoreply.demo.site import Deed, Opening
from tests.crash.launcher import stage_of

TEAMS = ("青禾", "远山", "白鹭", "松涛", "星河", "云帆")
PATIENCE_SECONDS = 180
LAUNCHER = ("-m", "tests.crash.launcher")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def reply_to(chat):
    return f"在看的，方便介绍一下{chat.company[:2]}团队吗？"


class Rig:
    def __init__(self, owner, site, platform):
        self.owner, self.site = owner, site
        self.database = owner.workspace.store.data_dir / "autoreply.sqlite3"
        self._teams = iter(TEAMS)
        self._started = []
        bystander = site.add_chat("李女士", "旁观示例", job=Opening())
        site.post(bystander, "还在看机会吗？", read=True, seconds_ago=3600)
        rules = [
            {"name": team, "pattern": f"{team}团队", "text": f"在看的，方便介绍一下{team}团队吗？"}
            for team in TEAMS
        ]
        owner.set(models=[], platforms={"enabled": [platform]}, reply={"rules": rules, "send_resume": True})

    def ask(self, text="我们{team}团队在招人，还在看机会吗？", seconds_ago=0):
        team = next(self._teams)
        chat = self.site.add_chat("李女士", f"{team}示例", job=Opening())
        self.site.post(chat, text.format(team=team), seconds_ago=seconds_ago)
        return chat

    def stage(self, chat):
        with closing(sqlite3.connect(self.database)) as connection:
            return stage_of(self.site.chat_id(chat), connection)

    def item(self, chat):
        (item,) = [each for each in self.owner.inbox() if each["company"] == chat.company]
        return item

    def start(self, *words, **how):
        process = self.owner.start(*words, **how)
        self._started.append(psutil.Process(process.pid))
        return process

    def start_until(self, chat, point, victim, command):
        """Start a command, and return once the trap has sprung. Fails if the point is never reached."""
        report = self.owner.config.with_name("sprung.json")
        report.unlink(missing_ok=True)
        trap = {
            "chat": self.site.chat_id(chat),
            "current": self.stage(chat),
            "moment": point.moment,
            "stage": point.stage,
            "victim": victim,
            "report": str(report),
        }
        process = self.start(*command, program=LAUNCHER, TRAP=json.dumps(trap))
        wait_until(lambda: process.poll() is not None or (report.exists() and report.stat().st_size))
        assert report.exists(), f"{point} was never reached: {self.stage(chat)}, {process.communicate()}"
        for pid in json.loads(report.read_text()):
            with suppress(psutil.NoSuchProcess):
                self._started.append(psutil.Process(pid))
        return process

    def kill(self, chat, point, victim="process", command=("run", "--once")):
        """What the killed process leaves behind is not waited for: the next run must cope with it."""
        with self.start_until(chat, point, victim, command) as process:
            process.wait(PATIENCE_SECONDS)

    def restart(self):
        """A run that nothing disturbs. By its end, all that the killed runs had started must be gone."""
        self.owner.command("run", "--once")
        wait_until(lambda: not self._running())

    def expect(self, *, replied=(), resumes=(), waiting=()):
        """All that the site received, and all that waits for the owner, by the state of its parts."""
        wanted = [(chat.company, Deed.TEXT, reply_to(chat)) for chat in replied]
        wanted += [(chat.company, Deed.RESUME, self.site.attachments[0]) for chat in resumes]
        received = [(each.chat and each.chat.company, each.deed, each.content) for each in self.site.received]
        assert Counter(received) == Counter(wanted)
        inbox = {item["company"]: [part["state"] for part in item["parts"]] for item in self.owner.inbox()}
        assert inbox == {chat.company: states for chat, states in dict(waiting).items()}

    def leave_nothing_running(self):
        for process in self._running():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _running(self):
        running = []
        for process in self._started:
            with suppress(psutil.NoSuchProcess):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    running.append(process)
        return running
