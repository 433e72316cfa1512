import pytest

from autoreply.browser import Browser
from autoreply.demo.model import ScriptedModel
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


@pytest.fixture
def phone(owner):
    """The notices that have arrived. A scripted model is also a server that keeps each request's JSON."""
    with ScriptedModel(lambda request: "").served() as webhook:
        url = webhook.settings["api_base"].replace("http", "json")
        owner.set(platforms={"enabled": ["boss"]}, notify={"urls": [url], "digest": False})
        yield webhook.requests


@pytest.fixture
def pages(monkeypatch):
    """The tab that each platform was last given, for a test to treat as the owner might."""
    given, give = {}, Browser.page

    async def remember(browser, platform, **how):
        given[platform] = await give(browser, platform, **how)
        return given[platform]

    monkeypatch.setattr(Browser, "page", remember)
    return given
