"""Nothing reaches a route without the token, or from anywhere but the console's own pages."""

import pytest
from playwright.async_api import expect

from autoreply.console.guard import MAX_BODY_BYTES
from autoreply.console.web import NAVIGATION

PATHS = [*NAVIGATION.values(), "/inbox/live", "/static/console.css", "/nowhere"]
WRITE = {"url": "/language", "data": {"language": "zh"}}


def test_every_route_needs_the_token(stranger, console):
    wrong = [
        {},
        {"params": {"token": "猜"}},
        {"params": {"token": ""}},
        {"headers": {"Authorization": f"Bearer {console.token[:-1]}"}},
        {"headers": {"Cookie": f"autoreply_{console.port}=guess"}},
    ]
    for path in PATHS:
        for method in ("GET", "HEAD", "POST", "OPTIONS"):
            assert {stranger.request(method, path, **each).status_code for each in wrong} == {401}


def test_the_address_sets_a_cookie_that_keeps_the_token(stranger, console):
    first = stranger.get(console.url)
    assert first.status_code == 200
    assert "HttpOnly; SameSite=Strict" in first.headers["set-cookie"]
    assert console.token not in first.text
    assert [stranger.get(path).status_code for path in ("/", "/static/console.css")] == [200, 200]


def test_a_foreign_host_is_refused_even_with_the_token(client, console):
    for host in ("rebound.example", f"rebound.example:{console.port}", "127.0.0.1:1", "127.0.0.1"):
        assert client.get("/", headers={"Host": host}).status_code == 403
    assert client.get("/", headers={"Host": f"localhost:{console.port}"}).status_code == 200


def test_a_foreign_origin_is_refused_even_with_the_token(client, console):
    for origin in (
        "https://other.example",
        "null",
        "http://127.0.0.1:1",
        f"https://127.0.0.1:{console.port}",
    ):
        assert client.get("/", headers={"Origin": origin}).status_code == 403
        assert client.post(**WRITE, headers={"Origin": origin}).status_code == 403
    assert client.post(**WRITE).status_code == 200


def test_a_write_by_cookie_must_come_from_the_consoles_own_page(stranger, console):
    stranger.get(console.url)
    own = {"Origin": f"http://127.0.0.1:{console.port}"}
    assert stranger.post(**WRITE).status_code == 403
    assert stranger.post(**WRITE, headers=own | {"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert stranger.post(**WRITE, headers=own | {"Sec-Fetch-Site": "same-origin"}).status_code == 200


async def test_a_page_on_another_port_cannot_write_with_the_owners_cookie(tab, console, model):
    assert tab.url == f"http://127.0.0.1:{console.port}/"  # the token has left the address bar
    await tab.goto(model.settings["api_base"])  # any other server on this computer
    await tab.set_content(
        f'<form method="post" action="http://127.0.0.1:{console.port}/language">'
        '<button name="language" value="zh">Go</button></form>'
    )
    async with tab.expect_response("**/language") as answer:
        await tab.get_by_role("button").click()
    response = await answer.value
    assert console.token in (await response.request.all_headers())["cookie"]
    assert response.status == 403
    await expect(tab.locator("body")).to_contain_text("did not come from the console's own page")


def test_every_answer_carries_a_strict_policy(client):
    refused = client.get("/", headers={"Host": "other.example"})
    for response in [*map(client.get, PATHS), refused]:
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_reach_the_limit_but_not_pass_it(client, chunked):
    def status(size):
        body = b"language=zh&rest=".ljust(size, b"x")
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return client.post("/language", content=iter([body]) if chunked else body, headers=form).status_code

    assert [status(MAX_BODY_BYTES), status(MAX_BODY_BYTES + 1)] == [200, 413]


def test_bad_requests_get_a_page_that_explains(client):
    assert "no such page" in client.get("/nowhere").text
    assert client.get("/static/%2e%2e/guard.py").status_code == 404
    assert client.get("/?page=0").status_code == 422
    assert client.post(f"/inbox/{2**63}/dismiss", data={"seen": "x"}).status_code == 422
    assert client.get("/inbox/1/dismiss").status_code == 405
