"""Addresses as an error may show them: a model's, and that of the proxy on the way to it."""

import re
import urllib.request
from urllib.parse import urlsplit

from autoreply.logs import keep_secret

_LOGIN = re.compile(r"(?<=//)[^/]*@|\A[^/]*@")


def without_secrets(address: str) -> str:
    """Drops the login and the query, and keeps them out of the log too."""
    address, _, query = address.partition("?")
    login = _LOGIN.search(address)
    for secret in (query, login[0].removesuffix("@") if login else ""):
        keep_secret(secret)
    return _LOGIN.sub("", address)


def proxy_for(address: str) -> str | None:
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(parts.scheme or "https") or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(parts.hostname or ""):
        return None
    return without_secrets(proxy)
