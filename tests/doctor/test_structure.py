"""What `doctor --bundle` takes from a page."""

import json

import pytest
from autoreply.platforms.inspection import lacks

from autoreply.doctor.structure import AllowList, describe, shape

PLANTED = [
    "陈示例",
    "chenshili",
    "ChenShili",
    "方便聊聊吗",
    "13800000001",
    "chen@example.com",
    "58214907",
    "9f8e7d6c5b4a3f2e1d0c~",
    "sk-plantedQzXvKeyWqJm",
    "eyJhbGciOiJub25lIn0.cGxhbnRlZA",
]


def planted_page():
    rows = "".join(
        f"""<li class="kx-row {value} item-{value}" id="{value}" data-{value}="{value}" title="{value}"
            style="background: url(/{value})">{value}<!-- {value} -->
            <a href="/{value}?token={value}">{value}</a><img alt="{value}"><input value="{value}">
            <x-{value}>{value}</x-{value}><textarea>{value}</textarea><svg><text>{value}</text></svg>
            <script>const user = "{value}"</script></li>"""
        for value in PLANTED
    )
    return f"""<meta charset="utf-8"><title>{PLANTED[0]}</title>
        <style>@media screen {{ .kx-row {{ color: blue }} }}</style>
        <style>.zq-list {{ background: url(//chenshili.chenshili) }} #user-58214907 {{ color: red }}</style>
        <ul class="zq-list" id="user-58214907">{rows}</ul>
        <p class="message-text" hidden>一</p><p class="message-text" hidden>二</p>"""


@pytest.mark.parametrize("platform", ["boss"])
async def test_nothing_planted_in_a_page_or_its_answers_gets_out(page):
    await page.route("**/*", lambda route: route.fulfill(body=planted_page(), content_type="text/html"))
    await page.goto(f"https://chenshili.example.test/chat/{'/'.join(PLANTED)}?id=58214907#{PLANTED[-1]}")
    bodies = {
        f"/api/{value}/list": {"data": {"list": [{"name": value, value: [value], "uid": 58214907}]}}
        for value in PLANTED
    }

    structure = await describe(page, bodies)

    written = json.dumps(structure, ensure_ascii=False).lower()
    pieces = {value[at : at + 5].lower() for value in PLANTED for at in range(len(value) - 4)}
    assert [piece for piece in pieces if piece in written] == []
    assert written.isascii()
    assert "  ul#user-*.zq-list" in structure["outline"]
    assert "    li#*.kx-row.*.item-*[data-*][title][style] (text) x5" in structure["outline"]
    assert "  p.message-text[hidden] (text) (hidden) x2" in structure["outline"]
    assert structure["responses"]["/api/*/list"]["data"]["list"][0]["uid"] == "int"


@pytest.mark.parametrize("platform", ["boss"])
async def test_a_style_sheet_of_another_origin_counts_too(page):
    sheet = '<link rel="stylesheet" href="https://static.zhipin.com/static/style.css">'
    await page.set_content(f'{sheet}<p class="image-circle chenshili">')

    assert (await describe(page, {}))["outline"] == ["body", "  p.image-circle.*"]


def test_a_shape_gathers_the_fields_of_all_items():
    body = {"friendList": [{"name": "林女士"}, {"name": None, "lastMsg": {"msgId": 7}}], "ids": []}

    assert shape([body], AllowList([])) == {
        "friendList": [{"name": "null|str", "lastMsg": {"msgId": "int"}}],
        "ids": [],
    }


@pytest.mark.parametrize(
    ("body", "lacking"),
    [
        ({"data": {"list": [{"other": 1}, {"uid": 1}]}}, False),
        ({"data": {"list": []}}, False),
        ({"data": {"list": None}}, False),
        ({"data": {"list": [{"other": 1}]}}, True),
        ({"data": {"items": []}}, True),
        ({"data": "text"}, True),
    ],
)
def test_a_field_is_lacking_only_where_there_is_something_to_look_at(body, lacking):
    assert lacks([body], "data.list.id|uid") is lacking
