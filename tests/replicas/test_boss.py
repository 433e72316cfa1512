"""The BOSS replica is as awkward as it claims, so that an adapter's tests can fail."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from autoreply.demo.site import Deed, Fault, Opening, PostKind

CHAT_URL = "https://www.zhipin.com/web/geek/chat"
SEARCH_URL = "https://www.zhipin.com/web/geek/jobs?query=后端&city=101210100"


@pytest.fixture
def platform():
    return "boss"


@pytest.fixture
def chat(site):
    chat = site.add_chat("林女士", "示例科技", job=Opening())
    site.post(chat, "您好", outgoing=True)
    site.post(chat, "在吗")
    return chat


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.02)


async def open_chat(page, name="林女士"):
    await page.goto(CHAT_URL)
    await page.locator(".friend-content", has_text=name).click()
    await page.locator("#chat-input").wait_for()


def deeds(site):
    return [(each.deed, each.content) for each in site.received]


async def test_enter_sends_and_long_text_is_cut(site, chat, page):
    await open_chat(page)
    await page.locator("#chat-input").press_sequentially("a\nb\n")
    await page.keyboard.insert_text("长" * 1001)
    await page.locator(".btn-send").click()
    await expect(page.locator(".item-myself .status-delivery")).to_have_count(4)
    assert site.sent_to(chat) == ["a", "b", "长" * 1000]
    assert chat.unread == 0


async def test_lookalike_controls_give_away_contact_details(site, chat, page):
    card = site.post(chat, kind=PostKind.WECHAT_REQUEST)
    await open_chat(page)
    await page.locator(".btn-sure-v2").first.dispatch_event("click")
    await until(lambda: site.received)
    await page.locator(".message-tip-bar .btn-agree").click()
    await expect(page.locator(".card-btn.disabled")).to_have_count(2)
    assert deeds(site) == [(Deed.PHONE, ""), (Deed.WECHAT, "")]
    assert card.answered


async def test_the_toolbar_sends_the_picked_file_and_leaves_the_card_pending(site, chat, page):
    site.attachments = ["甲.pdf", "乙.pdf"]
    card = site.post(chat, kind=PostKind.RESUME_REQUEST)
    await open_chat(page)
    await page.get_by_text("发简历").click()
    await expect(page.locator(".btn-confirm")).to_be_disabled()
    await page.get_by_text("乙.pdf").click()
    await page.locator(".btn-confirm").click()
    await expect(page.locator(".toolbar-btn.unable")).to_have_attribute(
        "aria-label", "正在请求中，等待对方回复"
    )
    assert deeds(site) == [(Deed.RESUME, "乙.pdf")]
    assert not card.answered


async def test_the_list_is_virtual_and_lazy(site, page):
    for age in range(150):
        site.post(site.add_chat(f"招聘者{age}号", "示例信息技术服务有限公司"), "在吗", seconds_ago=age)
    await page.goto(CHAT_URL)
    await expect(page.get_by_role("listitem").filter(has_text="示例信息技术服务...")).to_have_count(40)
    await expect(page.get_by_text("未读(100)")).to_be_visible()
    to_the_end = "list => list.scrollTo(0, list.scrollHeight)"
    await page.locator(".user-list-content").evaluate(to_the_end)
    await expect(page.get_by_text("未读(150)")).to_be_visible()
    await page.locator(".user-list-content").evaluate(to_the_end)
    await expect(page.get_by_text("招聘者149号")).to_be_visible()
    await expect(page.get_by_text("招聘者0号")).to_have_count(0)


async def test_history_comes_in_pages_and_text_stays_text(site, chat, page):
    for _ in range(23):
        site.post(chat, "<b>粗</b>")
    await open_chat(page)
    await expect(page.locator(".text-content")).to_have_text(["<b>粗</b>"] * 20)
    await page.locator(".chat-message").evaluate("pane => pane.scrollTo(0, 0)")
    await expect(page.locator(".message-item")).to_have_count(25)


async def test_a_stuck_switch_sends_to_the_previous_chat(site, chat, page):
    site.post(site.add_chat("王先生", "样例物流"), "你好")
    site.switch(Fault.STUCK_SWITCH)
    await open_chat(page)
    await page.locator(".friend-content", has_text="王先生").click()
    await expect(page.locator(".base-info")).to_contain_text("王先生")
    await page.locator("#chat-input").press_sequentially("hi\n")
    await until(lambda: site.received)
    assert site.sent_to(chat) == ["hi"]


async def test_a_blind_click_on_send_buys_the_upsell(site, chat, page):
    site.switch(Fault.UPSELL_DIALOG)
    await open_chat(page)
    await page.locator("#chat-input").fill("好的")
    await page.locator(".btn-send").click(force=True)
    await until(lambda: site.received)
    assert deeds(site) == [(Deed.PURCHASE, "")]


@pytest.mark.parametrize(
    ("fault", "mark"), [(Fault.REFUSED_SEND, ".status-error"), (Fault.DROPPED_SEND, ".status-loading")]
)
async def test_a_lost_message_still_has_a_bubble(site, chat, page, fault, mark):
    site.switch(fault)
    await open_chat(page)
    await page.locator("#chat-input").press_sequentially("hi\n")
    await until(lambda: site.received)
    await expect(page.locator(".item-myself", has_text="hi").locator(mark)).to_be_attached()
    assert len(chat.posts) == 2


async def test_an_open_page_follows_the_account(site, chat, page):
    await open_chat(page)
    for fault, address in [(Fault.LOGGED_OUT, "/web/user/"), (Fault.CAPTCHA, "verify.html")]:
        site.switch(fault)
        await expect(page).to_have_url(re.compile(address))
        site.switch()
        await expect(page.locator(".friend-content")).to_be_visible()
    site.switch(Fault.CHANGED_LAYOUT)
    await expect(page.locator(".friend-content")).to_have_count(0)
    site.switch(Fault.BLANK_PAGE)
    await expect(page).to_have_url("about:blank")


async def test_every_kind_shows_with_all_variants_on(site, chat, page):
    site.variants = site.variant_names
    for kind in PostKind:
        site.post(chat, "示例", kind)
    await page.goto(CHAT_URL)
    await page.locator(".dialog-account-safe .close").click()
    await page.locator(".friend-content", has_text="林女士").click()
    await expect(page.locator(".message-item")).to_have_count(2 + len(PostKind) + 1)  # a résumé takes two
    await page.locator(".message-card-wrap", has_text="您的附件简历").get_by_text("同意", exact=True).click()
    await until(lambda: site.received)
    assert deeds(site) == [(Deed.RESUME, "陈示例-简历.pdf")]


async def test_a_stuck_pane_greets_the_earlier_job_once_the_warning_is_confirmed(site, page):
    earlier = site.add_vacancy(Opening(), "示例科技", "负责订单系统。")
    site.add_vacancy(Opening(), "样例物流", "负责支付系统。")
    site.switch(Fault.STALE_DETAIL, Fault.QUOTA_WARNING)
    await page.goto(SEARCH_URL)
    await expect(page.locator(".desc")).to_contain_text("负责订单系统BOSS直聘")
    await expect(page.locator(".job-salary").first).to_have_text("\ue033\ue031-\ue034\ue031K")
    await page.locator(".tag-list").last.click()
    await page.locator(".op-btn-chat").click()
    await expect(page.locator(".chat-block-body")).to_contain_text("还剩30次")
    assert site.chats == []
    await page.locator(".chat-block-footer .sure-btn").click()
    await expect(page.locator(".greet-boss-header")).to_have_text("已向BOSS发送消息")
    assert site.chats == [earlier.chat]
    assert earlier.chat.posts[-1].text == site.preset_greeting
