"""Prints for people or for programs. Whatever a recruiter wrote stays plain text."""

import json
import re
import sys
from collections.abc import Callable
from datetime import datetime
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autoreply.console.address import Address
from autoreply.phrases import Language, Phrase, phrase
from autoreply.registry import adapter_class

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
COLOURS = {
    "sent": "green",
    "ok": "green",
    "dry_run": "cyan",
    "queued": "cyan",
    "skipped": "dim",
    "filtered": "dim",
}


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub("", text), style)


class Terminal:
    def __init__(self, language: Language, as_json: bool) -> None:
        self.language = language
        self.as_json = as_json
        self.console = Console(stderr=as_json, highlight=False)

    def words(self, code: str, **values: Any) -> str:
        return phrase(code, **values).say(self.language)

    def say(self, code: str, style: str = "", **values: Any) -> None:
        self.console.print(plain(self.words(code, **values), style), soft_wrap=True)

    def complain(self, why: Phrase) -> None:
        Console(stderr=True).print(plain(why.say(self.language), "red"), soft_wrap=True)

    def dump(self, value: Any, indent: int | None = 2) -> bool:
        """Print JSON if that was asked for, and say whether it was."""
        if self.as_json:
            escape = not sys.stdout.encoding.lower().startswith("utf")
            print(json.dumps(value, ensure_ascii=escape, indent=indent, default=datetime.isoformat))
        return self.as_json

    def show(self, value: Any, render: Callable[[Any], None]) -> None:
        if not self.dump(value):
            render(value)

    def draft(self, text: str, with_resume: bool) -> str:
        return f"{text}  {self.words('cli.and_resume')}" if with_resume else text

    def rows(self, heading: Text, rows: list[tuple[str, str]]) -> None:
        grid = Table.grid(padding=(0, 2))
        grid.add_column(style="dim", no_wrap=True)
        grid.add_column(overflow="fold")
        for label, text in rows:
            grid.add_row(plain(label), plain(text))
        self.console.print(heading, soft_wrap=True)
        self.console.print(Padding(grid, (0, 0, 1, 2), expand=False))

    def item(self, item: dict[str, Any]) -> None:
        state = plain(self.words(f"state.{item['state']}"), COLOURS.get(item["state"], "yellow"))
        rows = [(self.words("cli.said"), self.message(message)) for message in item["said"]]
        if item["question"]:
            rows.append((self.words("cli.question"), item["question"]))
        if item["draft"]:
            label = "cli.reply" if item["state"] == "sent" else "cli.draft"
            label = label if item["purpose"] == "reply" else f"greet.{item['purpose']}"
            image = f"  {self.words('greet.and_image')}" if item["image"] else ""
            rows.append((self.words(label), self.draft(item["draft"], item["with_resume"]) + image))
        rows.append((self.words("cli.why"), item["reason"]))
        marks = [
            plain(self.words(f"cli.{mark}") + " ", "bold red") for mark in ("scam", "urgent") if item[mark]
        ]
        self.rows(Text.assemble(f"#{item['id']} ", *marks, self.chat_heading(item), "  ", state), rows)

    def fact_kept(self, name: str, value: str, released: int) -> None:
        self.say("facts.kept", name=name, value=value)
        if released:
            self.say("facts.released", count=released)

    def chat_heading(self, chat: dict[str, Any]) -> Text:
        job = chat["job"] and chat["job"]["title"]
        names = (adapter_class(chat["platform"]).title, chat["recruiter"], chat["company"], job)
        return plain(" · ".join(filter(None, names)), "bold")

    def message(self, message: dict[str, Any]) -> str:
        kind = "" if message["kind"] == "text" else f"({self.words('kind.' + message['kind'])}) "
        return f"{kind}{message['text']}"

    def platform(self, name: str, platform: dict[str, Any]) -> None:
        state = plain(platform["state"], COLOURS.get(platform["state"], "yellow"))
        counts = self.words(
            "cli.counts", **{key: platform[key] for key in ("sent_today", "queued", "waiting")}
        )
        self.console.print(Text.assemble(plain(name, "bold"), ": ", state, f" · {counts}"), soft_wrap=True)
        if detail := platform["detail"] or (
            "" if platform["scanned_at"] else self.words("cli.never_scanned")
        ):
            self.console.print(plain(f"  {detail}"), soft_wrap=True)
        if platform["greeting"]:
            self.console.print(plain(f"  {platform['greeting']}"), soft_wrap=True)

    def models(self, status: dict[str, Any]) -> None:
        from autoreply.usage import summary

        if status["models"]:
            self.console.print(plain(summary(status["usage"]).say(self.language)), soft_wrap=True)
        for note in filter(
            None, [status["usage"]["detail"], *(each["problem"] for each in status["models"])]
        ):
            self.console.print(plain(f"  {note}", "yellow"), soft_wrap=True)

    def console_address(self, address: Address, wanted_port: int) -> None:
        if wanted_port not in (0, address.port):
            self.say("console.other_port", "yellow", wanted=wanted_port, port=address.port)
        self.say("console.address", url=address.url)

    def status(self, status: dict[str, Any]) -> None:
        self.say("cli.mode", mode=status["mode"])
        if status["console_url"]:
            self.say("console.address", url=status["console_url"])
        self.models(status)
        for note in status["notes"]:
            self.console.print(plain(note), soft_wrap=True)
        for name, platform in status["platforms"].items():
            self.platform(name, platform)
        for each in status["notices"]:
            if each["error"]:
                self.say(f"notice.status_{each['state']}", "yellow", **each)
