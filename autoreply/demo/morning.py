"""Sets the stage for the demo: replicas with a morning's chats, a scripted model, and settings for both."""

import itertools
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit

from autoreply.demo.model import Line, ScriptedModel, chat_in
from autoreply.demo.server import serve_sites
from autoreply.demo.site import Opening, PostKind, Site
from autoreply.registry import platform_names, replica_class
from autoreply.settings import Mode


@dataclass(frozen=True)
class Stage:
    folder: Path
    sites: list[Site]
    settings: dict[str, Any]

    def configure(self, mode: Mode) -> Path:
        path = self.folder / "config.toml"
        path.write_text(tomlkit.dumps({"mode": str(mode), **self.settings}), "utf-8")
        return path

    @property
    def received(self) -> int:
        return sum(len(site.received) for site in self.sites)


@contextmanager
def morning(*, show: bool) -> Iterator[Stage]:
    play = tomllib.loads(files("autoreply.demo").joinpath("morning.toml").read_text("utf-8"))
    sites: list[Site] = [replica_class(name)() for name in platform_names()]
    for site, scene in zip(itertools.cycle(sites), play["chats"]):
        chat = site.add_chat(scene["recruiter"], scene["company"], job=Opening(scene["job"]))
        for post in scene["posts"]:
            site.post(chat, post.get("text", ""), PostKind(post.get("kind", "text")), seconds_ago=600)

    def script(request: dict[str, Any]) -> Line:
        scripted = (
            each for each in play["chats"] if "model" in each and each["recruiter"] in chat_in(request)
        )
        return dict(next(scripted, play["unscripted"])["model"])

    with (
        tempfile.TemporaryDirectory(prefix="autoreply-demo-", ignore_cleanup_errors=True) as folder,
        serve_sites(*sites) as browser_args,
        ScriptedModel(script).served() as model,
    ):
        Path(folder, "resume.md").write_text(play["resume"], "utf-8")
        pause = [2, 2] if show else [0, 0]
        settings = {
            "data_dir": "data",
            "browser": {"headless": not show, "args": browser_args},
            "models": [model.settings],
            "profile": {"resume": "resume.md", "facts": play["facts"]},
            "reply": {"send_resume": True},
            "notify": {"desktop": False},
            "console": {"port": 0},
            "pacing": {"active_hours": ["00:00-24:00"], "reply_delay_seconds": [0, 0], "gap_seconds": pause},
        }
        yield Stage(Path(folder), sites, settings)
