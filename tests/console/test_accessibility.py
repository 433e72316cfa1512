"""axe-core and the width of a phone, on every page."""

from axe_playwright_python.async_playwright import Axe

from autoreply.console.web import LANGUAGE_COOKIE, NAVIGATION
from tests.console.test_inbox import asked
from tests.owner import decision

PATHS = [*NAVIGATION.values(), "/conversations/1", "/playground/greeting", "/nowhere"]
LOOKS = [("en", "light", 1280), ("zh", "dark", 360), ("en", "light", 360)]


async def test_no_page_has_a_serious_violation_or_scrolls_sideways(owner, model, console, tab):
    await asked(owner)
    model.script = lambda request: decision("我用过 Kubernetes。")
    for text in ("用过容器吗？", "入职前需要先交500元培训费", "明天下午3点来面试吧", "w" * 300):
        await asked(owner, text)

    base, faults = f"http://127.0.0.1:{console.port}", []
    for language, scheme, width in LOOKS:
        await tab.context.add_cookies([{"name": LANGUAGE_COOKIE, "value": language, "url": base}])
        await tab.emulate_media(color_scheme=scheme)
        await tab.set_viewport_size({"width": width, "height": 800})
        for path in PATHS:
            await tab.goto(base + path)
            await tab.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
            faults += [
                (path, scheme, width, violation["id"], violation["nodes"][0]["html"])
                for violation in (await Axe().run(tab)).response["violations"]
                if violation["impact"] in ("serious", "critical")
            ]
            if await tab.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((path, language, width, "too wide"))
    assert faults == []
