"""The notices about the store itself, judged by what the owner's phone received."""

import json

import pytest

from autoreply.notices import Outage
from autoreply.store.database import explain

FULL = explain("database or disk is full")


@pytest.fixture
def told(owner, services):
    """Lets time pass, ticks, and returns the titles that went to the phone."""
    owner.set(notify={"urls": ["json://phone.test/hook", "json://watch.test/hook"]})
    outage = Outage(owner.workspace)

    async def told(trouble, **span):
        owner.clock.skip(**span)
        before = len(services.heard())
        await outage.tick(trouble)
        return [json.loads(body)["title"] for body in services.heard()[before:]]

    return told


async def test_one_notice_when_it_breaks_and_one_when_it_works_again(told, services):
    assert await told(FULL) == []
    assert await told(FULL, seconds=30) == ["autoreply: Needs attention"]
    assert "disk is full" in services.heard()[0]
    assert await told(None, seconds=5) + await told(FULL, seconds=5) + await told(FULL, hours=5) == []
    assert await told(None, seconds=30) == ["autoreply: Recovered"]
    assert await told(None, hours=1) == []


async def test_a_moment_of_trouble_is_not_told(told):
    assert await told(FULL) + await told(None, seconds=30) + await told(FULL, seconds=30) == []


async def test_a_relapse_has_to_last(told):
    assert len(await told(FULL) + await told(FULL, seconds=30) + await told(None, seconds=30)) == 2
    assert await told(FULL, minutes=1) + await told(FULL, minutes=9) == []
    assert await told(FULL, minutes=1) == ["autoreply: Needs attention"]


async def test_only_the_destination_that_failed_is_tried_again(told, services):
    services.answers["phone.test"] = 500, {}
    await told(FULL)
    attempts = [len(await told(FULL, seconds=30)) for _ in range(4)]
    assert attempts == [1, 1, 0, 1]

    del services.answers["phone.test"]
    assert [len(await told(FULL, hours=1)) for _ in range(2)] == [1, 0]
    assert len(services.heard("watch.test")) == 1
