"""A page's structure without its content.

A name passes only if it is on a list: the site's style sheets, which are the same for every visitor, or
`vocabulary.toml`. Text, attribute values, JSON values and query strings are never taken.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from itertools import groupby
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Page

MAX_ELEMENTS = 20_000
MAX_DEPTH = 40
MASK = "*"

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^A-Za-z_./-]+")
_STYLED_NAME = re.compile(r"""(?:[.#]|\[class\W?=["']?)([A-Za-z_][\w-]*)""", re.ASCII)
_DECLARATIONS = re.compile(r"\{[^{}]*\}|/\*.*?\*/", re.DOTALL)
_ID_LIKE = re.compile(r"\d{4}|(\d\D*){6}")

_READ = """([maxElements, maxDepth]) => {
    let left = maxElements;
    const read = (node, depth) => ({
        tag: node.localName,
        standard: !(node instanceof HTMLUnknownElement) && node instanceof HTMLElement
            && !node.localName.includes("-") || node.localName === "svg",
        id: node.getAttribute("id") ?? "",
        classes: [...node.classList],
        attributes: node.getAttributeNames().filter(name => !["id", "class"].includes(name)),
        text: [...node.childNodes].some(child => child.nodeType === Node.TEXT_NODE && child.data.trim()),
        hidden: !node.checkVisibility(),
        children: depth === maxDepth || node.localName === "svg" ? [] : [...node.children]
            .filter(child => !["script", "style"].includes(child.localName) && left-- > 0)
            .map(child => read(child, depth + 1)),
    });
    const styles = [], elsewhere = [];
    for (const sheet of document.styleSheets)
        try { styles.push(...[...sheet.cssRules].map(rule => rule.cssText)); }
        catch { elsewhere.push(sheet.href); }
    return {body: read(document.body ?? document.documentElement, 0), styles, elsewhere};
}"""


class AllowList:
    def __init__(self, styled: Iterable[str]) -> None:
        self._names = {name for name in styled if name.isascii() and not _ID_LIKE.search(name)}
        common = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))["words"]
        self._words = set(common.split())
        self._styled_words = {word.lower() for name in self._names for word in _WORD.findall(name)}

    def words(self, text: str) -> str:
        return _masked(text, self._words)

    def class_name(self, name: str) -> str:
        return name if name in self._names else _masked(name, self._words | self._styled_words)


async def describe(page: Page, bodies: Mapping[str, Any]) -> dict[str, Any]:
    read = await page.evaluate(_READ, [MAX_ELEMENTS, MAX_DEPTH])
    styled = _STYLED_NAME.findall(_DECLARATIONS.sub(" ", " ".join(read["styles"])))
    allowed = AllowList(styled + await _classes_in(page, read["elsewhere"]))
    url = urlsplit(page.url)
    return {
        "address": allowed.words((url.hostname or "") + url.path),
        "outline": list(_outline(read["body"], allowed)),
        "responses": {allowed.words(path): shape([body], allowed) for path, body in bodies.items()},
    }


def shape(values: list[Any], allowed: AllowList, depth: int = 0) -> Any:
    """What these JSON values have between them: allowed keys, and types in place of values."""
    objects = [each for each in values if isinstance(each, dict)]
    lists = [each for each in values if isinstance(each, list)]
    if objects and depth < MAX_DEPTH:
        fields: dict[str, list[Any]] = {}
        for key, value in (item for each in objects for item in each.items()):
            fields.setdefault(allowed.words(key), []).append(value)
        return {key: shape(found, allowed, depth + 1) for key, found in fields.items()}
    if lists and depth < MAX_DEPTH:
        items = [item for each in lists for item in each]
        return [shape(items, allowed, depth + 1)] if items else []
    return "|".join(sorted({"null" if each is None else type(each).__name__ for each in values}))


def _masked(text: str, words: set[str]) -> str:
    masked = _WORD.sub(lambda found: found[0] if found[0].lower() in words else MASK, text)
    # A random token spells short words by chance, so two unknown words mask all that touches them.
    return re.sub(r"[A-Za-z]*\*[A-Za-z*]*\*[A-Za-z]*", MASK, masked)


def _outline(node: dict[str, Any], allowed: AllowList) -> Iterator[str]:
    """A line an element, written as a selector. Siblings that look the same are given once."""
    yield "".join(
        [
            node["tag"] if node["standard"] else allowed.class_name(node["tag"]),
            f"#{allowed.class_name(node['id'])}" if node["id"] else "",
            *(f".{allowed.class_name(name)}" for name in node["classes"]),
            *(f"[{_attribute(name, allowed)}]" for name in node["attributes"]),
            *(f" ({mark})" for mark in ("text", "hidden") if node[mark]),
        ]
    )
    for lines, alike in groupby(list(_outline(child, allowed)) for child in node["children"]):
        count = len(list(alike))
        yield f"  {lines[0]}" + (f" x{count}" if count > 1 else "")
        yield from (f"  {line}" for line in lines[1:])


def _attribute(name: str, allowed: AllowList) -> str:
    standard = {"alt", "contenteditable", "href", "maxlength", "placeholder", "src", "tabindex", "aria-label"}
    return name if name in standard else allowed.words(name)


async def _classes_in(page: Page, urls: list[str]) -> list[str]:
    """Scripts may not read another origin's style sheets, so ask the browser."""
    if not urls:
        return []
    session = await page.context.new_cdp_session(page)
    sheets: list[dict[str, Any]] = []
    session.on("CSS.styleSheetAdded", lambda event: sheets.append(event["header"]))
    try:
        await session.send("DOM.enable")
        await session.send("CSS.enable")
        answers = [
            await session.send("CSS.collectClassNames", {"styleSheetId": sheet["styleSheetId"]})
            for sheet in list(sheets)
            if sheet["sourceURL"] in urls
        ]
    finally:
        await session.detach()
    return [name for answer in answers for name in answer["classNames"]]
