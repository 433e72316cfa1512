"""The questions of `init`."""

import asyncio
import sys
from pathlib import Path

from autoreply import keys
from autoreply.agent.check import check
from autoreply.cli.asking import ask
from autoreply.cli.terminal import Terminal
from autoreply.phrases import BadInput, Phrase
from autoreply.settings import ModelSettings
from autoreply.setup import providers, typed

BASIC_FACTS = {
    "init.ask_status": "求职状态",
    "init.ask_start": "到岗时间",
    "init.ask_city": "期望城市",
    "init.ask_salary": "期望薪资",
}


def resume(terminal: Terminal) -> Path | None:
    return ask(terminal, "init.ask_resume", lambda text: typed.resume(text) if text else None)


def model(terminal: Terminal, key_name: str | None) -> ModelSettings | None:
    terminal.say("init.providers")
    for number, name in enumerate(providers.CHOICES, 1):
        terminal.say("init.choice", number=number, name=Phrase(f"init.provider_{name}"))
    if (provider := ask(terminal, "init.ask_provider", providers.named, "1")) is None:
        return None
    address = provider.api_base or ask(terminal, "init.ask_address", providers.address)
    return ask(
        terminal, "init.ask_model", lambda name: provider.settings(name, address, key_name), provider.model
    )


def key(terminal: Terminal, name: str) -> str:
    """Empty if the owner gives none."""
    if keys.find(name):
        terminal.say("init.key_found", name=name)
    return ask(terminal, "init.ask_key", lambda text: text and _well_formed(name, text), hide=True)


def piped_key(name: str) -> str:
    return _well_formed(name, sys.stdin.buffer.readline().decode("utf-8-sig", "replace").strip())


def _well_formed(name: str, key: str) -> str:
    if not keys.is_well_formed(key):
        raise BadInput("key.malformed", name=name)
    return key


def test(terminal: Terminal, model: ModelSettings, key: str) -> Phrase | None:
    terminal.say("init.testing", model=model.model)
    with keys.lent(model.api_key_env, key):
        problem = asyncio.run(check(model))
    if problem:
        terminal.complain(problem)
    else:
        terminal.say("init.model_works", "green")
    return problem


def facts(terminal: Terminal) -> dict[str, str]:
    terminal.say("init.facts")
    return {name: said for code, name in BASIC_FACTS.items() if (said := ask(terminal, code, str))}


def private(terminal: Terminal, facts: dict[str, str]) -> dict[str, str]:
    def read(text: str) -> tuple[str, str] | None:
        if (pair := typed.pair(text) if text else None) and pair[0] in facts:
            raise BadInput("init.already_a_fact", name=pair[0])
        return pair

    terminal.say("init.private")
    found: dict[str, str] = {}
    while pair := ask(terminal, "init.ask_private", read):
        found.update([pair])
    return found
