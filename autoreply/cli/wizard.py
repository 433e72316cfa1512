"""The steps of `init`, with a terminal or without. Nothing is stored until every question is answered."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import structlog

from autoreply import keys, settings_file
from autoreply.cli import interview
from autoreply.cli.asking import ask, confirm
from autoreply.cli.terminal import Terminal
from autoreply.config import config_path
from autoreply.phrases import BadInput, Phrase, Problem
from autoreply.settings import ModelSettings
from autoreply.setup import providers, starter, typed


@dataclass(frozen=True)
class ModelOptions:
    provider: str | None
    name: str | None
    api_base: str | None
    key_name: str | None
    key_from_stdin: bool
    test: bool

    @property
    def given(self) -> bool:
        return any(each is not None for each in (self.provider, self.name, self.api_base))

    def model(self) -> ModelSettings | None:
        if not self.given:
            return None
        # An address alone means a compatible server, and "deepseek/NAME" names its provider.
        prefix = (self.name or "").partition("/")[0]
        implied = next((name for name, each in providers.PROVIDERS.items() if each.prefix == prefix), "")
        provider = providers.named(self.provider or implied or ("compatible" if self.api_base else ""))
        return provider.settings(self.name, self.api_base, self.key_name) if provider else None


class Wizard:
    def __init__(
        self, terminal: Terminal, config: Path | None, answers: starter.Answers, *, asks: bool
    ) -> None:
        self._terminal, self._answers, self._asks = terminal, answers, asks
        self._path = config_path(config).absolute()
        self._option = f' --config "{self._path}"' if config else ""
        self._key = ""
        self._model_problem: Phrase | None = None

    def run(self, options: ModelOptions, *, replace: bool) -> bool:
        """Whether everything is ready for use."""
        terminal, answers = self._terminal, self._answers
        structlog.configure(logger_factory=structlog.ReturnLoggerFactory())  # no data folder to log to yet
        answers.model = options.model()
        settings_file.validate(self._path, starter.text(answers))
        replace = self._may_replace(replace)
        terminal.say("init.risks", "yellow")
        if self._asks and not confirm(terminal, "init.ask_go_on"):
            raise Problem("asking.stopped")
        if self._asks:
            answers.resume = answers.resume or interview.resume(terminal)
        self._choose_model(options)
        if self._asks:
            answers.facts = answers.facts or interview.facts(terminal)
            answers.employers = answers.employers or ask(terminal, "init.ask_employer", typed.names)
            answers.private = answers.private or interview.private(terminal, answers.facts)

        backup = starter.save(self._path, answers, replace=replace)
        terminal.say("init.written", "green", path=str(self._path))
        if backup:
            terminal.say("init.backup", path=str(backup))
        ready = self._keep_key() and not self._model_problem
        terminal.dump(
            {
                "config": str(self._path),
                "backup": backup and str(backup),
                "model": answers.model and answers.model.model,
                "model_problem": self._model_problem and self._model_problem.say(terminal.language),
                "ready": ready,
            }
        )
        self._lead_on(ready)
        return ready

    def _may_replace(self, forced: bool) -> bool:
        if self._path.is_dir():
            raise BadInput("textfile.not_a_file", path=str(self._path))
        if forced or not self._path.exists():
            return forced
        if not self._asks:
            raise BadInput("init.exists", path=str(self._path))
        self._terminal.say("init.found", path=str(self._path))
        if not confirm(self._terminal, "init.ask_replace"):
            raise Problem("asking.stopped")
        return True

    def _choose_model(self, options: ModelOptions) -> None:
        terminal, answers = self._terminal, self._answers
        if self._asks and not options.given:
            answers.model = interview.model(terminal, options.key_name)
        while model := answers.model:
            if (name := model.api_key_env) and options.key_from_stdin:
                self._key = interview.piped_key(name)
            elif name:
                self._key = interview.key(terminal, name) if self._asks else ""
                if name == providers.OPTIONAL_KEY and not (self._key or keys.find(name)):
                    answers.model = model = model.model_copy(update={"api_key_env": None})
            self._model_problem = interview.test(terminal, model, self._key) if options.test else None
            if not (self._model_problem and self._asks and confirm(terminal, "init.ask_again", default=True)):
                return
            answers.model = interview.model(terminal, options.key_name)
            self._key, self._model_problem = "", None
        terminal.say("init.no_model")

    def _keep_key(self) -> bool:
        """False if the key that was given is not the one that a run would find."""
        name = self._answers.model and self._answers.model.api_key_env
        if not name or not self._key or self._key == os.environ.get(name):
            return True
        if self._model_problem and keys.find(name):
            self._terminal.say("init.key_unchanged", "yellow", name=name)
            return False
        try:
            keys.store(name, self._key)
        except keys.NoKeyring:
            setting = f'$env:{name} = "…"' if os.name == "nt" else f"export {name}='…'"
            self._terminal.say("init.no_keyring", "yellow", name=name, setting=setting)
            return False
        self._terminal.say("init.key_stored", name=name)
        if os.environ.get(name):
            self._terminal.say("init.key_shadowed", "yellow", name=name)
        return not os.environ.get(name)

    def _lead_on(self, ready: bool) -> None:
        terminal = self._terminal
        if self._model_problem:
            terminal.say("init.fix_model", "yellow", option=self._option)
        terminal.say("init.next", option=self._option)
        if ready and self._asks and not terminal.as_json:
            for question, words in ("init.ask_login", ["login"]), ("init.ask_dry_run", ["run", "--once"]):
                if not self._offer(question, words):
                    return

    def _offer(self, question: str, words: list[str]) -> bool:
        try:
            wanted = confirm(self._terminal, question, default=True)
        except Problem:  # Ctrl-C, with the settings written already
            return False
        command = [sys.executable, "-P", "-m", "autoreply", *words, "--config", str(self._path)]
        return wanted and subprocess.run(command).returncode == 0
