"""Evaluate the whole path with a real small model, served by llama.cpp. docs/evaluating.md has the steps."""

import argparse
import asyncio
import json
import random
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from aiohttp import web

from autoreply.cases import LabelledCase, read_cases
from autoreply.cli.scoreboard import show_evaluation
from autoreply.cli.terminal import Terminal
from autoreply.clock import Clock
from autoreply.config import load_settings
from autoreply.demo.model import ScriptedModel
from autoreply.evaluation import Run, evaluate, summarise
from autoreply.logs import start_logging
from autoreply.network import bypass_proxy_on_loopback
from autoreply.phrases import Problem
from autoreply.settings import ModelSettings
from autoreply.trial import Bench

START_SECONDS = 120
ANSWER_SECONDS = 1800

# Unaided, a tiny model breaks the format or copies the prompt's example, and the gate has little to judge.
# This grammar makes it reply every time, in the first person and with full confidence.
FORCED_REPLY = {
    "type": "object",
    "properties": {
        "action": {"const": "reply"},
        "text": {"type": "string", "pattern": r'^您好，我[^"\\\n]{4,20}$'},
        "confidence": {"const": 100},
    },
    "required": ["action", "text", "confidence"],
    "additionalProperties": False,
}


@contextmanager
def llama_server(options: argparse.Namespace) -> Iterator[str]:
    """Yields the server's address once it has loaded the model."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --ctx-size 8192 --parallel 1 --threads {options.threads}"
    log = options.out / "llama-server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [options.server, "--model", options.model, *flags.split()], stdout=output, stderr=output
        ) as server,
    ):
        try:
            address, deadline = f"http://127.0.0.1:{port}", time.monotonic() + START_SECONDS
            while not is_ready(address):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"llama-server did not start. See {log}.")
                time.sleep(0.2)
            yield address
        finally:
            server.kill()


def is_ready(address: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"{address}/health", timeout=5):
        return True
    return False


def short_prompt(user_turn: str) -> list[dict[str, str]]:
    """The chat's last message alone: a slow processor needs minutes to read the whole prompt."""
    last = json.loads(user_turn.splitlines()[-1])["text"]
    return [{"role": "system", "content": "你是求职者，回答招聘者。"}, {"role": "user", "content": last}]


def relay(address: str, options: argparse.Namespace) -> ScriptedModel:
    """Passes the product's requests on, adding what only llama.cpp understands."""
    seeds = random.Random(options.seed)

    def forward(request: dict[str, Any]) -> web.Response:
        body = request | {"max_tokens": 300, "seed": seeds.getrandbits(31)}
        if options.short_prompt:
            body["messages"] = short_prompt(request["messages"][1]["content"])
        body["response_format"] = {"type": "json_object", "schema": FORCED_REPLY}
        sent = urllib.request.Request(
            f"{address}/v1/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(sent, timeout=ANSWER_SECONDS) as response:
            return web.json_response(body=response.read())

    return ScriptedModel(forward)


async def record(bench: Bench, cases: list[LabelledCase], path: Path) -> list[Run]:
    """Each run is written at once, so that an interrupted evaluation can still be read."""
    runs = []
    with path.open("w", encoding="utf-8", errors="replace", buffering=1) as file:
        async for run in evaluate(bench, cases, Clock()):
            runs.append(run)
            line = {"said": [message.text for message in run.case.messages]} | run.view("en")
            print(json.dumps(line, ensure_ascii=False), file=file)
            print(
                f"{len(runs)}/{len(cases)} {run.case.id}: {run.result}, {run.trial.seconds:.0f} s", flush=True
            )
    return runs


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a chat model's GGUF file")
    parser.add_argument("--out", type=Path, required=True, help="a folder for answers.jsonl and the logs")
    parser.add_argument("--cases", type=Path, default=Path(__file__).parents[1] / "cases" / "backend")
    parser.add_argument("--server", default="llama-server", help="the path of llama.cpp's server")
    parser.add_argument("--limit", type=int, help="run a random sample of this many cases")
    parser.add_argument("--seed", type=int, default=0, help="for the sample and for the model")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--short-prompt", action="store_true", help="show the model only the last message")
    options = parser.parse_args()
    if options.limit is not None and options.limit < 1:
        parser.error("--limit must be at least 1")
    return options


def main() -> None:
    options = parse_options()
    settings = load_settings(options.cases / "profile.toml")
    cases = read_cases(options.cases / "gate.jsonl", LabelledCase)
    if options.limit:
        cases = random.Random(options.seed).sample(cases, min(options.limit, len(cases)))
    options.out.mkdir(parents=True, exist_ok=True)
    start_logging(options.out)
    bypass_proxy_on_loopback()
    with llama_server(options) as address, relay(address, options).served() as served:
        model = ModelSettings(
            model=f"openai/{options.model.stem}",
            api_base=served.settings["api_base"],
            timeout_seconds=ANSWER_SECONDS,
        )
        bench = Bench.of(settings.model_copy(update={"models": [model]}))
        runs = asyncio.run(record(bench, cases, options.out / "answers.jsonl"))
    show_evaluation(Terminal("en", as_json=False), runs, summarise(runs))
    asked = [run for run in runs if run.trial.calls]
    through = sum(run.view("en")["outcome"] == "send" for run in asked)
    print(f"The model was asked in {len(asked)} cases, and the gate let {through} of its answers through.")
    print(f"Read them in {options.out / 'answers.jsonl'}")


if __name__ == "__main__":
    try:
        main()
    except (Problem, FileNotFoundError) as error:
        sys.exit(str(error))
