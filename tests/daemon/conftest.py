import pytest

from autoreply.demo.site import Opening
from tests.daemon.running import HELLO, Daemon


@pytest.fixture
async def daemon(owner, sites):
    """Not started yet."""
    daemon = Daemon(owner)
    yield daemon
    await daemon.stop()


@pytest.fixture
def by_rule(owner):
    """Every message gets HELLO, with no model."""
    owner.set(models=[], reply={"rules": [{"name": "any", "pattern": ".", "text": HELLO}]})


@pytest.fixture
def ask(sites):
    """Start a chat on a platform, and return it."""

    def start(platform, text="还在看机会吗？"):
        site = sites[platform]
        chat = site.add_chat("林女士", f"示例{len(site.chats)}号", job=Opening())
        site.post(chat, text)
        return chat

    return start
