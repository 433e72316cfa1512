"""Runs `try` and `eval` inside the test's process, which has paid for importing litellm already."""

import json

from typer.testing import CliRunner

from autoreply.cli import app
from autoreply.logs import stop_logging


def command(owner, *words, status=0, typed=None):
    try:
        result = CliRunner().invoke(
            app, [*map(str, words), "--config", str(owner.config)], typed, env={"COLUMNS": "200"}
        )
    finally:
        stop_logging()
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def case(name, said="方便聊聊吗？", **fields):
    return {"id": name, "messages": [{"from": "recruiter", "text": said}]} | fields


def case_file(owner, *cases):
    path = owner.config.with_name("cases.jsonl")
    path.write_text("".join(json.dumps(each) + "\n" for each in cases), "utf-8")
    return path
