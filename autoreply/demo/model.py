"""A model server that answers from a script, in the OpenAI style."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from aiohttp import web

from autoreply.demo.server import serve

Line = str | dict[str, Any] | web.Response  # raw text, a decision, or the whole response
Script = Callable[[dict[str, Any]], Line]


def completion(text: str, finish_reason: str = "stop") -> web.Response:
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": 900, "completion_tokens": 60, "total_tokens": 960}
    return web.json_response({"id": "scripted", "model": "scripted", "choices": [choice], "usage": usage})


def refusal(status: int, message: str, retry_after: str | None = None) -> web.Response:
    headers = {"Retry-After": retry_after} if retry_after else {}
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


class ScriptedModel:
    def __init__(self, script: Script) -> None:
        self.script = script  # given each request's body; it may block
        self.requests: list[dict[str, Any]] = []
        self.settings: dict[str, Any] = {}  # an entry for [[models]], while it is served

    @contextmanager
    def served(self) -> Iterator["ScriptedModel"]:
        with serve(self._answer) as (port, _):
            self.settings = {"model": "openai/scripted", "api_base": f"http://127.0.0.1:{port}/v1"}
            yield self

    async def _answer(self, request: web.Request) -> web.Response:
        body = await request.json() | {"authorization": request.headers.get("Authorization")}
        self.requests.append(body)
        line = await asyncio.to_thread(self.script, body)
        if isinstance(line, web.Response):
            return line
        return completion(line if isinstance(line, str) else json.dumps(line, ensure_ascii=False))


def chat_in(request: dict[str, Any]) -> str:
    """The turn of a request that holds the job and the messages."""
    return str(request["messages"][1]["content"])
