"""The inbox in Chromium."""

import json

import pytest
from playwright.async_api import expect

from autoreply.contract import Unsure
from autoreply.demo.site import Opening
from tests.console.test_inbox import asked
from tests.daemon.running import HELLO, Daemon
from tests.desk import Desk
from tests.owner import decision


def card(tab, name):
    return tab.get_by_role("article", name=name)


@pytest.mark.parametrize("platform", ["boss"])
async def test_an_edited_and_approved_reply_reaches_the_site_once(owner, site, browser_args, tab):
    owner.set(mode="approve", browser={"args": browser_args}, platforms={"enabled": ["boss"]})
    chat, daemon = site.add_chat("林女士", "示例科技", job=Opening()), Daemon(owner)
    try:
        await daemon.start()
        url = daemon.status()["console_url"]
        assert not url.startswith(tab.url)  # the daemon's own
        await tab.goto(url)
        await expect(tab.get_by_text("Nothing waits for you")).to_be_visible()

        site.post(chat, "方便聊聊吗？")
        await expect(tab.get_by_label("Draft")).to_have_value(HELLO)
        await tab.get_by_label("Draft").fill("周四三点可以，到时见。")
        await tab.get_by_role("button", name="Approve").dblclick()

        await daemon.until(
            lambda: daemon.platform("boss")["sent_today"] and not daemon.platform("boss")["queued"]
        )
        await expect(tab.get_by_text("Nothing waits for you")).to_be_visible()
    finally:
        await daemon.stop()
    assert site.sent_to(chat) == ["周四三点可以，到时见。"]


async def test_an_edit_survives_news_and_a_stale_approval_is_refused(owner, tab):
    owner.set(mode="approve")
    desk = await asked(owner)
    box = card(tab, "林女士").get_by_role("textbox")
    await box.fill("可以")

    await asked(owner, "明天下午3点来面试吧", name="周先生")
    await expect(tab.get_by_role("article").first).to_contain_text("周先生")
    desk.write("这个岗位要常驻外地")
    await desk.work()
    await expect(card(tab, "林女士")).to_contain_text("这个岗位要常驻外地")
    await tab.keyboard.type("聊聊")
    await expect(box).to_have_value("可以聊聊")

    await tab.keyboard.press("Control+Enter")
    await expect(tab.locator("#toasts")).to_contain_text("there is a new message: “这个岗位要常驻外地”")
    await desk.work()
    assert desk.clicks == []

    await expect(card(tab, "林女士").get_by_text("This chat changed")).to_be_hidden()
    await tab.keyboard.press("Control+Enter")
    await expect(card(tab, "林女士")).to_have_count(0)
    await desk.work()
    assert desk.clicks == ["可以聊聊"]


async def test_the_keyboard_alone_clears_the_inbox(owner, model, tab):
    lost, arrived = Desk(owner, "丢失"), Desk(owner, "送达")
    for desk in (lost, arrived):
        desk.deliveries = [Unsure("no echo")]
        desk.write("方便聊聊吗？")
        await desk.work()
    owner.set(mode="approve")
    approved, dismissed = await asked(owner, name="批准"), await asked(owner, name="忽略")
    model.script = lambda request: decision("", "escalate")
    question = await asked(owner, "有没有做过跨境电商？", name="提问")
    await tab.reload()

    await tab.keyboard.press("j")
    for key, name in zip("nyad", ("丢失", "送达", "批准", "忽略"), strict=True):
        await expect(card(tab, name)).to_be_focused()
        await tab.keyboard.press(key)
    await expect(card(tab, "提问")).to_be_focused()
    await tab.keyboard.press("e")
    await tab.keyboard.type("没有做过 dart")  # letters in the box are no commands
    await tab.keyboard.press("Escape")
    await tab.keyboard.press("r")
    await expect(tab.get_by_text("Nothing waits for you")).to_be_visible()

    for desk in (desks := (lost, arrived, approved, dismissed, question)):
        await desk.work()
    assert [desk.clicks for desk in desks] == [[HELLO] * 2, [HELLO], [HELLO], [], ["没有做过 dart"]]
    assert list(owner.workspace.settings.profile.facts.values()) == ["没有做过 dart"]


async def test_taking_over_and_handing_back_keep_the_edit(owner, tab):
    owner.set(mode="approve")
    await asked(owner)
    await tab.get_by_label("Draft").fill("写到一半")
    await tab.get_by_role("button", name="Take over").click()
    await expect(tab.get_by_role("button", name="Hand back")).to_be_visible()
    assert owner.inbox()[0]["taken_over"]

    await tab.get_by_role("button", name="Hand back").click()
    await expect(tab.get_by_text("being decided afresh")).to_be_visible()
    await expect(tab.get_by_label("Draft")).to_have_value("写到一半")


async def test_a_recruiters_markup_stays_text_in_either_language(owner, tab):
    markup = '</textarea><img src=x onerror="document.title=1"><b hx-post="/language">粗</b>'
    owner.set(mode="approve")
    await asked(owner, markup, name=markup, company=markup)
    await expect(tab.locator("blockquote")).to_have_text(markup)
    await tab.get_by_role("button", name="中文").click()
    await expect(tab.get_by_role("heading", level=1)).to_have_text("待处理 1")
    await expect(tab.locator("blockquote")).to_have_text(markup)
    await expect(tab.locator("article :is(img, b)")).to_have_count(0)


async def test_the_demo_lets_anyone_approve_a_draft(owner, tab):
    with owner.start("demo", "--console", "--no-open", "--json") as demo:
        try:
            await tab.goto(json.loads(demo.stdout.readline())["console_url"])
            await card(tab, "林女士").get_by_role("button", name="Approve").click()
            await expect(card(tab, "林女士")).to_have_count(0)
            await tab.reload()
            await expect(tab.get_by_text("Queued to go")).to_have_count(0)
        finally:
            demo.terminate()
        assert "received 1 message" in demo.communicate(timeout=120)[1]
