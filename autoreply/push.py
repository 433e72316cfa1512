"""The only import of apprise. Nothing that leaves here holds any part of a URL's secret."""

import logging
import re
from contextvars import ContextVar
from typing import Any
from urllib.parse import unquote

import apprise
import requests

from autoreply.network import bypass_proxy_on_loopback
from autoreply.phrases import Phrase, phrase

DEADLINE_SECONDS = 20

# Elsewhere `code` may mean anything; for these, whatever is not 0 or 200 is a refusal.
_JSON_SERVICES = ("dingtalk", "wecombot", "feishu", "lark", "schan", "bark", "pushplus")
_WEBHOOKS = ("json", "form")
_COPIED_ADDRESSES = {
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)": r"dingtalk://\1",
    r"https://open\.feishu\.cn/open-apis/bot/v2/hook/([\w-]+)/?": r"feishu://\1",
}

Exchange = requests.Response | requests.RequestException
_exchanges: ContextVar[list[Exchange]] = ContextVar("exchanges")
_send = requests.Session.send


def _send_and_record(self: requests.Session, request: Any, **options: Any) -> requests.Response:
    seen = _exchanges.get([])
    try:
        seen.append(response := _send(self, request, **options))
    except requests.RequestException as error:
        seen.append(error)
        raise
    return response


# apprise takes any HTTP 200 from DingTalk, WeCom or Bark for success, and has no way to show us the answer.
requests.Session.send = _send_and_record  # type: ignore[method-assign]
for _name in ("apprise", "urllib3"):  # their warnings quote URLs
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())


def understands(url: str) -> bool:
    return _service(url) is not None


def send(url: str, title: str, body: str) -> Phrase | None:
    """Blocks. Returns why the notice was not delivered."""
    service = _service(url)
    assert service  # the settings have checked it
    bypass_proxy_on_loopback()
    seen: list[Exchange] = []
    token = _exchanges.set(seen)
    try:
        accepted = apprise.Apprise(service).notify(
            body, title, body_format=apprise.NotifyFormat.TEXT, timeout=DEADLINE_SECONDS
        )
    finally:
        _exchanges.reset(token)
    scheme = service.url().partition(":")[0]  # type: ignore[no-untyped-call]
    why = _refusal(url, scheme, seen[-1]) if seen else None
    return why or (None if accepted else phrase("notice.not_accepted"))


def _service(url: str) -> apprise.NotifyBase | None:
    for address, short_form in _COPIED_ADDRESSES.items():
        if match := re.fullmatch(address, url):
            url = match.expand(short_form)
    try:
        return apprise.Apprise.instantiate(url)
    except (ValueError, TypeError):  # some plugins raise while parsing, with the URL in the message
        return None


def _refusal(url: str, scheme: str, answer: Exchange) -> Phrase | None:
    if isinstance(answer, requests.RequestException):
        return phrase("notice.unreachable", error=type(answer).__name__)
    try:
        body = answer.json()
    except ValueError:
        body = None
        if answer.ok and answer.text.lstrip().startswith("<") and scheme.startswith(_JSON_SERVICES):
            return phrase("notice.intercepted")
    fields = body if isinstance(body, dict) else {}
    code = fields.get("errcode", fields.get("code") if scheme.startswith(_JSON_SERVICES + _WEBHOOKS) else 0)
    denied = fields.get("ok") is False or fields.get("success") is False
    if answer.ok and not denied and code in (None, 0, "0", 200, "200"):
        return None
    said = [code, *(fields.get(name) for name in ("errmsg", "msg", "message", "description"))]
    detail = " ".join(str(each) for each in (f"HTTP {answer.status_code}", *said) if each)
    return phrase("notice.refused", detail=_without_secrets(detail, url)[:200])


def _without_secrets(text: str, url: str) -> str:
    """Services echo the token that they refuse, and any piece of a URL may be one."""
    pieces = re.findall(r"[^/:@?&=]{4,}", f"{url}/{unquote(url)}")
    for piece in sorted(pieces, key=len, reverse=True):
        text = text.replace(piece, "[key]")
    return text
