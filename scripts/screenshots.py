"""Makes the README's screenshots from `demo --console`: python scripts/screenshots.py [--all FOLDER]"""

import argparse
import asyncio
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

from PIL import Image
from playwright.async_api import Page, expect

from autoreply.browser import Browser
from autoreply.console.web import LANGUAGE_COOKIE, NAVIGATION
from autoreply.demo.script import INVITATION
from autoreply.forms.sections import SECTIONS
from autoreply.settings import BrowserSettings

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PAGES = NAVIGATION | {"chat": "/conversations/1"} | {name: f"/settings/{name}" for name in SECTIONS}
LANGUAGES = ("en", "zh")
DESK, PHONE = 1100, 390
WAITING_IN_DEMO = 11
PATIENCE = 180_000  # milliseconds


class Shot(NamedTuple):
    page: str
    language: str
    width: int = DESK
    scheme: str = "light"


@contextmanager
def demo() -> Iterator[str]:
    command = [sys.executable, "-m", "autoreply", "demo", "--console", "--no-open", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["console_url"]
        finally:
            process.terminate()


async def visit(tab: Page, shot: Shot) -> None:
    cookie = {"name": LANGUAGE_COOKIE, "value": shot.language, "url": urljoin(tab.url, "/")}
    await tab.context.add_cookies([cookie])
    await tab.emulate_media(color_scheme=shot.scheme)
    await tab.set_viewport_size({"width": shot.width, "height": 880})
    await tab.goto(urljoin(tab.url, PAGES[shot.page]))


async def save(tab: Page, file: Path, *, whole: bool = False) -> None:
    await tab.screenshot(path=file, full_page=whole)
    Image.open(file).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(file, optimize=True)
    print(file)


async def take_for_readme(tab: Page, language: str) -> None:
    await visit(tab, Shot("inbox", language))
    await save(tab, IMAGES / f"inbox-{language}.png")
    invitation = await tab.get_by_role("article", name=INVITATION["recruiter"]).get_attribute("data-chat")

    await visit(tab, Shot("jobs", language))
    await save(tab, IMAGES / f"jobs-{language}.png")

    await visit(tab, Shot("panel", language))  # a report stays in the language of its run
    await tab.locator("select[name=chat]").select_option(invitation)
    await tab.locator("#panel button").click()
    await tab.wait_for_url("**/panel/*", timeout=PATIENCE)
    await save(tab, IMAGES / f"panel-{language}.png")


async def main(url: str, everything: Path | None) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        async with Browser(BrowserSettings(headless=True), Path(profile)) as browser:
            tab = await browser.page("console")
            await tab.goto(url)
            await expect(tab.get_by_role("article")).to_have_count(WAITING_IN_DEMO, timeout=PATIENCE)
            if everything:
                for each in itertools.product(PAGES, LANGUAGES, (DESK, PHONE), ("light", "dark")):
                    await visit(tab, Shot(*each))
                    await save(tab, everything / f"{'-'.join(map(str, each))}.png", whole=True)
            else:
                for language in LANGUAGES:
                    await take_for_readme(tab, language)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="FOLDER", help="instead, take every page in every look")
    folder = parser.parse_args().all
    with demo() as console_url:
        asyncio.run(main(console_url, folder))
