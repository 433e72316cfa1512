"""Proxies, which may well be dead, and addresses as an error may show them."""

import os
import re
import urllib.request
from urllib.parse import urlsplit

from autoreply.logs import keep_secret

_LOGIN = re.compile(r"(?<=//)[^/]*@|\A[^/]*@")


def bypass_proxy_on_loopback() -> None:
    proxies = urllib.request.getproxies()
    listed = filter(None, proxies.pop("no", "").split(","))
    # Python reads the system's proxy only while the environment says nothing of proxies, so carry it over.
    for scheme in proxies.keys() & {"http", "https"}:
        os.environ.setdefault(f"{scheme}_proxy", proxies[scheme])
    hosts = dict.fromkeys([*listed, "127.0.0.1", "localhost", "::1"])
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "*" if "*" in hosts else ",".join(hosts)


def proxy_address(scheme: str = "https") -> str | None:
    """The proxy that requests to other hosts go through."""
    proxies = urllib.request.getproxies()
    url = proxies.get(scheme) or proxies.get("all")
    return without_secrets(url) if url else None


def proxy_for(address: str) -> str | None:
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    proxy = proxy_address(parts.scheme or "https")
    return proxy if proxy and not urllib.request.proxy_bypass(parts.hostname or "") else None


def without_secrets(address: str) -> str:
    """Drops the login and the query, and keeps them out of the log too."""
    address, _, query = address.partition("?")
    login = _LOGIN.search(address)
    for secret in (query, login[0].removesuffix("@") if login else ""):
        keep_secret(secret)
    return _LOGIN.sub("", address)
