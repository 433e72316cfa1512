"""Keeps loopback traffic away from a proxy in the environment, which may well be dead."""

import os
import urllib.request


def bypass_proxy_on_loopback() -> None:
    proxies = urllib.request.getproxies()
    listed = filter(None, proxies.pop("no", "").split(","))
    # Python reads the system's proxy only while the environment says nothing of proxies, so carry it over.
    for scheme in proxies.keys() & {"http", "https"}:
        os.environ.setdefault(f"{scheme}_proxy", proxies[scheme])
    hosts = dict.fromkeys([*listed, "127.0.0.1", "localhost", "::1"])
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "*" if "*" in hosts else ",".join(hosts)


def proxy_address() -> str | None:
    """The proxy that requests to other hosts go through, without its user and password."""
    proxies = urllib.request.getproxies()
    url = proxies.get("https") or proxies.get("all") or proxies.get("http")
    return url and url.rpartition("@")[2].rpartition("://")[2].rstrip("/")
