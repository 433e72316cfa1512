import pytest

from autoreply.browser import Browser
from autoreply.demo.model import ScriptedModel
from autoreply.demo.server import serve_sites
from autoreply.registry import replica_class
from autoreply.settings import BrowserSettings
from tests.owner import Owner, decision


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    """No test reads the developer's settings or writes to their data folder."""
    monkeypatch.setenv("AUTOREPLY_CONFIG", str(tmp_path / "config.toml"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("AUTOREPLY_NO_TOAST", "1")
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


@pytest.fixture
def model():
    with ScriptedModel(lambda request: decision()).served() as served:
        yield served


@pytest.fixture
def owner(tmp_path, model):
    """An owner whose browser can reach no host at all."""
    owner = Owner(
        tmp_path, model, ["boss", "liepin"], ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
    )
    yield owner
    owner.workspace.store.close()


@pytest.fixture
def sites(owner):
    """Both replicas, by platform, with the owner's browser led to them."""
    sites = {name: replica_class(name)() for name in ("boss", "liepin")}
    with serve_sites(*sites.values()) as args:
        owner.set(browser={"args": args})
        yield sites
