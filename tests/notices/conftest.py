import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote_plus, urlsplit

import pytest
from requests.adapters import HTTPAdapter

from autoreply import notices


class Services:
    """Stands in for every notification service, by host name."""

    def __init__(self):
        self.requests = []
        self.answers = {}

    def heard(self, host="phone.test"):
        return [body for to, body in self.requests if to == host]


@pytest.fixture
def services(monkeypatch):
    services = Services()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            host, body = self.path[1:], self.rfile.read(int(self.headers["Content-Length"])).decode()
            text = json.dumps(json.loads(body), ensure_ascii=False) if body[0] == "{" else unquote_plus(body)
            services.requests.append((host, text))
            status, answer = services.answers.get(host, (200, {}))
            if status:  # otherwise it hangs up
                self.send_response(status)
                self.end_headers()
                self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

        def log_message(self, *_):
            pass

    def to_loopback(adapter, request, send=HTTPAdapter.send, **options):
        request.url = f"http://127.0.0.1:{server.server_port}/{urlsplit(request.url).hostname}"
        return send(adapter, request, **options | {"proxies": {}})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(HTTPAdapter, "send", to_loopback)
        yield services
        server.shutdown()


@pytest.fixture
def told(owner, services):
    """Lets time pass, ticks, and returns what the owner's phone received."""
    owner.set(notify={"urls": ["json://phone.test/hook"], "digest": False})

    async def told(last=False, **span):
        owner.clock.skip(**span)
        before = len(services.heard())
        await notices.tick(owner.workspace, last=last)
        return [f"{body['title']}\n{body['message']}" for body in map(json.loads, services.heard()[before:])]

    return told
