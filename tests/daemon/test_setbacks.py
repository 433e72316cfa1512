"""Faults at moments that a browser cannot be made to produce on cue."""

import asyncio
import errno
import io
import sqlite3

import pytest
from rich.console import Console
from sqlalchemy import event

from autoreply import views
from autoreply.cli.progress import Narrator
from autoreply.cli.terminal import Terminal
from autoreply.contract import Challenge
from autoreply.daemon import requests
from autoreply.daemon.presence import Presence
from autoreply.daemon.shift import Shift
from autoreply.daemon.worker import Watcher
from autoreply.phrases import Problem
from tests.daemon.running import HELLO, PATIENCE_SECONDS
from tests.desk import Desk


@pytest.fixture
def desk(owner, by_rule):
    desk = Desk(owner)
    desk.write("还在看机会吗？")
    return desk


@pytest.fixture
def shift(owner, desk):
    return Shift(owner.workspace, desk, Watcher(), Presence(owner.workspace))


async def test_a_captcha_in_the_daemons_last_moment_is_stored(owner, desk, shift):
    stop = asyncio.Event()

    async def scan(since, reload):
        stop.set()
        raise Challenge("slider")

    desk.adapter.scan = scan
    await shift.run(stop)
    assert views.status(owner.workspace)["platforms"]["boss"]["state"] == "challenge"


async def test_a_store_that_is_locked_on_waking_does_not_spare_the_reload(owner, desk, shift):
    stop, reloads = asyncio.Event(), []

    def locked(*_):
        raise sqlite3.OperationalError("database is locked")

    async def scan(*, reload):
        reloads.append(reload)
        stop.set()

    desk.scan = scan
    event.listen(owner.workspace.store._engine, "before_cursor_execute", locked, once=True)
    owner.clock.skip(hours=1)
    await shift.run(stop)
    assert reloads == [True]


async def test_a_command_does_not_wait_for_a_daemon_that_cannot_store_its_result(owner):
    presence = Presence(owner.workspace)
    presence.report_store_error("database or disk is full")
    with presence.announced(), pytest.raises(Problem, match="disk is full"):
        await asyncio.wait_for(requests.perform(owner.workspace, "doctor", ["boss"]), PATIENCE_SECONDS)


async def test_a_chat_that_trips_a_bug_goes_to_the_owner_and_lets_the_others_pass(owner, desk):
    desk.read_error = ValueError("unforeseen")
    with pytest.raises(ValueError, match="unforeseen"):
        await desk.work()

    [item] = owner.inbox()
    assert (item["state"], desk.errands()) == ("retrying", [])
    assert "unforeseen" in item["reason"]


async def test_replies_go_on_when_the_terminal_has_gone(owner, desk):
    class Gone(io.StringIO):
        def write(self, text):
            raise OSError(errno.EIO, "Input/output error")

    terminal = Terminal("en", as_json=False)
    terminal.console = Console(file=Gone())
    desk._watcher = narrator = Narrator(owner.workspace, terminal)
    narrator.health_changed("boss")
    await desk.work()
    assert desk.clicks == [HELLO]
