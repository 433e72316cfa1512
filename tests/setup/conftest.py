import json

import keyring
import pytest
from typer.testing import CliRunner

from autoreply.cli import app
from autoreply.logs import stop_logging


@pytest.fixture
def run():
    """Runs a command in this process, on the settings that AUTOREPLY_CONFIG names."""

    def run(*words, typed=(), status=0):
        try:
            result = CliRunner().invoke(app, list(map(str, words)), input="".join(f"{x}\n" for x in typed))
        finally:
            stop_logging()
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in words else result.output

    return run


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr("autoreply.cli.asking.has_terminal", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: input())


@pytest.fixture
def stored_keys(monkeypatch):
    stored = {}
    monkeypatch.setattr(keyring, "get_password", lambda service, name: stored.get(name))
    monkeypatch.setattr(keyring, "set_password", lambda service, name, key: stored.update({name: key}))
    return stored
