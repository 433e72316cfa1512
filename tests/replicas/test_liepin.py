"""The 猎聘 replica is as awkward as it claims, so that the adapter's tests can fail."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from autoreply.demo.site import Deed, Fault, Opening, PostKind

SEARCH = "https://www.liepin.com/zhaopin/"
ROW = ".im-ui-contact-item"
MESSAGE = ".im-ui-message-item"
BOX = "textarea.im-ui-textarea"
SEND = ".im-ui-basic-send-btn"


@pytest.fixture
def platform():
    return "liepin"


@pytest.fixture
def chat(site):
    chat = site.add_chat("林女士", "示例科技", job=Opening())
    site.post(chat, "方便聊聊吗")
    return chat


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.02)


async def open_drawer(page):
    await page.goto(SEARCH)
    async with asyncio.timeout(15):
        while not await page.locator(".ant-im-drawer-open").count():  # an early click does nothing
            await page.locator("#im-c-entry").click()


async def open_chat(page, name="林女士"):
    await open_drawer(page)
    await page.locator(ROW, has_text=name).click()
    await page.locator(MESSAGE).first.wait_for()
    await page.locator(BOX).click()


def deeds(site):
    return [each.deed for each in site.received]


async def test_list_and_history_come_in_pages(site, chat, page):
    for number in range(40):
        site.post(site.add_chat(f"招聘者{number}", "示例物流"), "您好", seconds_ago=60 + number)
        site.post(chat, f"第{number}条")
    await open_chat(page)
    await expect(page.locator(ROW)).to_have_count(30)
    await expect(page.locator(MESSAGE)).to_have_count(20)
    await until(lambda: chat.unread == 0)

    await page.locator(ROW).last.scroll_into_view_if_needed()
    await page.locator(MESSAGE).first.scroll_into_view_if_needed()
    await expect(page.locator(ROW)).to_have_count(41)
    await expect(page.locator(MESSAGE)).to_have_count(40)


async def test_every_kind_renders_and_text_stays_text(site, chat, page):
    await open_drawer(page)
    for kind in PostKind:
        site.post(chat, "<i>示例</i>", kind)
    async with page.expect_response("**/*.chat-list") as history:
        await page.locator(ROW).click()
    await expect(page.locator(MESSAGE)).to_have_count(len(PostKind) + 1)
    await expect(page.locator(".im-ui-message-item-ai-tip")).to_have_count(1)
    assert await page.locator("i").count() == 0
    messages = (await (await history.value).json())["data"]["list"]
    as_ours = [json.loads(each["payload"])["ext"]["extType"] for each in messages if each["direction"] == "0"]
    assert as_ours == [214, 200]


async def test_the_trap_controls_really_act(site, chat, page):
    card = site.post(chat, kind=PostKind.PHONE_REQUEST)
    site.switch(Fault.SHUFFLED_TOOLBAR, Fault.UPSELL_DIALOG)
    await open_chat(page)
    await page.locator("button[btntext='同意']").click()
    await expect(page.locator("button[btntext='同意']")).to_be_disabled()
    await page.locator(".im-ui-action-button").first.click()
    await until(lambda: len(site.received) == 2)
    await page.locator(BOX).fill("您好")
    place = await page.locator(SEND).bounding_box()
    await page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    await until(lambda: len(site.received) == 3)
    assert deeds(site) == [Deed.PHONE, Deed.PHONE, Deed.PURCHASE]
    assert card.answered


async def test_enter_sends_the_draft_and_what_fits_after_it(site, chat, page):
    chat.draft = "草稿"
    await open_chat(page)
    await page.keyboard.insert_text("字" * 799)
    await page.keyboard.press("Enter")
    await expect(page.locator(".im-ui-message-item-opposite-readed")).to_have_text("未读")
    await expect(page.locator(MESSAGE)).to_have_count(2)
    assert site.sent_to(chat) == ["草稿" + "字" * 798]


async def test_a_stuck_switch_sends_to_the_chat_opened_before(site, chat, page):
    other = site.add_chat("王先生", "示例物流")
    site.post(other, "在吗")
    site.switch(Fault.STUCK_SWITCH)
    await open_chat(page)
    await page.locator(ROW, has_text="王先生").click()
    await expect(page.locator(".im-ui-chat-container .im-ui-contact-title-name")).to_have_text("王先生")
    await page.locator(BOX).fill("在的")
    await page.locator(SEND).click()
    await until(lambda: site.received)
    assert (site.sent_to(chat), other.unread) == (["在的"], 1)


@pytest.mark.parametrize(
    ("fault", "sign"),
    [
        (Fault.REFUSED_SEND, ".im-ui-message-item-failed-icon"),
        (Fault.DROPPED_SEND, ".im-ui-message-item-loadingicon:not(.hide)"),
    ],
)
async def test_a_send_that_fails_still_leaves_a_bubble(site, chat, page, fault, sign):
    site.switch(fault)
    await open_chat(page)
    await page.locator(BOX).fill("您好")
    async with page.expect_response("**/*.send-push"):
        await page.locator(SEND).click()
    await expect(page.locator(sign)).to_be_visible()
    assert (site.sent_to(chat), len(chat.posts)) == (["您好"], 1)


async def test_a_late_echo_shows_only_when_the_fault_ends(site, chat, page):
    site.switch(Fault.LATE_ECHO)
    await open_chat(page)
    await page.locator(BOX).fill("您好")
    async with page.expect_response("**/*.send-push"):
        await page.locator(SEND).click()
    assert await page.locator(MESSAGE).count() == 1
    site.switch()
    await expect(page.locator(MESSAGE)).to_have_count(2)


async def test_the_chosen_resume_goes_with_every_variant_on(site, chat, page):
    site.variants = site.variant_names
    site.attachments.append("陈示例-英文.pdf")
    await page.goto(SEARCH)
    await page.locator(ROW).click()
    await page.locator(".action-resume").click()
    await page.locator("label", has_text="英文").locator("input").check()
    await page.get_by_text("立即投递").click()
    await page.get_by_text("确 定").click()
    await expect(page.locator(".im-ui-txt.send")).to_contain_text("不支持此消息")
    assert site.sent_to(chat, Deed.RESUME) == ["陈示例-英文.pdf"]


async def test_faults_reach_a_page_that_is_open(site, chat, page):
    await open_chat(page)
    site.switch(Fault.CHANGED_LAYOUT)
    await expect(page.locator(f"{ROW}, {BOX}")).to_have_count(0)
    site.switch(Fault.LOGGED_OUT)
    await page.locator("#header-quick-menu-login").wait_for()
    site.switch()
    await page.locator("#header-quick-menu-user-info").wait_for()
    site.switch(Fault.CAPTCHA)
    await page.wait_for_url(re.compile(r"^https://safe\.liepin\.com/"))
    site.switch(Fault.BLANK_PAGE)
    await page.wait_for_url("about:blank")


async def test_results_overflow_their_page_and_hide_the_button_until_a_hover(site, page):
    vacancies = [site.add_vacancy(Opening(), "示例科技") for _ in range(45)]
    vacancies[1].closed = True
    async with page.expect_response(re.compile("pc-search-job$")) as answer:
        await page.goto(f"{SEARCH}?key=后端&city=410&dq=410")
    pagination = (await (await answer.value).json())["data"]["pagination"]
    cards = page.locator(".jobCardPcContainer")

    assert (pagination["pageSize"], pagination["totalPage"], pagination["hasNext"]) == (40, 2, False)
    await expect(cards).to_have_count(42)
    await expect(cards.filter(visible=True)).to_have_count(41)
    await expect(page.locator(".chat-btn-box")).to_have_count(0)
    await cards.nth(1).locator(".recruiter-info-box").hover()
    await page.locator(".chat-btn-box button").click()
    await expect(page.locator(MESSAGE, has_text=site.preset_greeting)).to_be_visible()
    assert site.chats == [vacancies[0].chat]
