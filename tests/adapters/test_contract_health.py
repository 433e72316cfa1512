"""A site that cannot be used is reported as what it is, on every platform."""

import pytest
from autoreply.platforms.tab import guarded

from autoreply.contract import CannotTell, Challenge, NeedsLogin, PageBlanked, PageChanged, PlatformError
from autoreply.demo.site import Fault

REFUSALS = {Fault.LOGGED_OUT: NeedsLogin, Fault.CAPTCHA: Challenge, Fault.BLANK_PAGE: PageBlanked}


@pytest.fixture
def first_error(eventually):
    """Repeat a call until the platform fails: a page may work for a moment before it is taken away."""

    async def wait(call):
        async def fails():
            try:
                await call()
            except PlatformError as error:
                return error
            return None

        return await eventually(fails)

    return wait


@pytest.mark.parametrize("fault", REFUSALS)
async def test_a_refusal_at_load_is_named_and_the_owner_can_clear_it(
    adapter, site, recruiter, first_error, fault
):
    chat = recruiter()
    site.switch(fault)

    assert isinstance(await first_error(lambda: adapter.scan(None)), REFUSALS[fault])

    site.switch()
    await adapter.show_login()
    assert [row.id for row in (await adapter.scan(None, reload=True)).rows] == [site.chat_id(chat)]


@pytest.mark.parametrize("fault", REFUSALS)
async def test_a_refusal_on_an_open_page_stops_every_call(adapter, site, recruiter, read, first_error, fault):
    chat, other = recruiter(), recruiter("周先生")
    conversation = await read(chat)
    site.switch(fault)
    await first_error(lambda: read(chat))
    loads = site.ordered_loads

    for call in (
        lambda: adapter.send_text(conversation, "在看的", lambda: True),
        lambda: adapter.send_resume(conversation, None, lambda: True),
        lambda: read(other),
        lambda: adapter.scan(None),
        adapter.rest,
    ):
        with pytest.raises(REFUSALS[fault]):
            await call()

    assert site.received == []
    if fault is Fault.CAPTCHA:
        with pytest.raises(Challenge):
            await adapter.scan(None, reload=True)
        assert site.ordered_loads == loads


async def test_a_changed_layout_is_not_an_empty_list(adapter, site, recruiter):
    recruiter()
    site.switch(Fault.CHANGED_LAYOUT)

    with pytest.raises(PageChanged, match=r"\w"):
        await adapter.scan(None)


async def test_a_layout_that_changes_on_an_open_page_is_reported(adapter, site, recruiter, read, first_error):
    recruiter()
    await read(recruiter("周先生"))
    site.switch(Fault.CHANGED_LAYOUT)

    assert isinstance(await first_error(lambda: adapter.scan(None)), PageChanged)
    assert site.received == []


async def test_signing_in_is_watched_without_navigating(adapter, site, first_error, eventually):
    site.switch(Fault.LOGGED_OUT)
    await adapter.show_login()
    assert not await adapter.signed_in()

    site.switch()
    await eventually(adapter.signed_in)

    site.switch(Fault.CAPTCHA)
    assert isinstance(await first_error(adapter.signed_in), Challenge)
    loads = site.ordered_loads
    with pytest.raises(Challenge):
        await adapter.signed_in()
    assert site.ordered_loads == loads


async def test_a_page_blanked_while_signing_in_is_reported(adapter, site, first_error):
    await adapter.show_login()
    site.switch(Fault.BLANK_PAGE)

    assert isinstance(await first_error(adapter.signed_in), PageBlanked)


@pytest.mark.parametrize(("signs_out", "expected"), [(False, CannotTell), (True, NeedsLogin)])
async def test_a_page_that_reloads_itself_under_a_call_has_not_changed_its_layout(
    adapter, site, page, recruiter, read, signs_out, expected
):
    @guarded(60)
    async def miss_a_control(adapter):
        async with page.expect_navigation(wait_until="commit"):
            if signs_out:
                site.switch(Fault.LOGGED_OUT)
            await page.evaluate("void setTimeout(() => location.reload())")
        raise PageChanged("window")

    await read(recruiter())

    with pytest.raises(expected):
        await miss_a_control(adapter)


async def test_a_new_address_for_the_same_page_hides_no_change_of_layout(adapter, page, recruiter, read):
    @guarded(60)
    async def miss_a_control(adapter):
        async with page.expect_navigation():
            await page.evaluate("history.pushState(null, '', '?chat=1')")
        raise PageChanged("window")

    await read(recruiter())

    with pytest.raises(PageChanged):
        await miss_a_control(adapter)
