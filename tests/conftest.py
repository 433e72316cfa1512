import pytest

from autoreply.browser import Browser
from autoreply.demo.server import serve_sites
from autoreply.registry import replica_class
from autoreply.settings import BrowserSettings


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    """No test reads the developer's settings or writes to their data folder."""
    monkeypatch.setenv("AUTOREPLY_CONFIG", str(tmp_path / "config.toml"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(params=["boss", "liepin"])
def platform(request):
    return request.param


@pytest.fixture
def driver():
    return "playwright"


@pytest.fixture
def site(platform):
    return replica_class(platform)()


@pytest.fixture
def browser_args(site):
    with serve_sites(site) as args:
        yield args


@pytest.fixture
async def page(browser_args, driver, platform, tmp_path):
    """An empty tab of a headless Chromium in which every host leads to `site`."""
    async with Browser(BrowserSettings(driver=driver, headless=True, args=browser_args), tmp_path) as browser:
        yield await browser.page(platform)
