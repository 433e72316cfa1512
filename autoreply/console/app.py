"""Puts the pages together behind the guard, and turns failures into messages."""

from importlib import import_module
from typing import Annotated

import structlog
from fastapi import FastAPI, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from autoreply.console.guard import COOKIE_SECONDS, Guard
from autoreply.console.pages import PAGES
from autoreply.console.web import LANGUAGE_COOKIE, Visitor
from autoreply.phrases import BadInput, Language, Problem, phrase
from autoreply.workspace import Workspace

log = structlog.get_logger(__name__)


def create_app(workspace: Workspace, token: str, port: int) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    app.state.workspace = workspace
    for name in PAGES:
        app.include_router(import_module(f"autoreply.console.pages.{name}").router)
    app.post("/language")(_choose_language)
    app.mount("/static", StaticFiles(packages=[("autoreply.console", "static")]))
    for kind in (Problem, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    return Guard(app, token, port)


def _choose_language(language: Annotated[Language, Form()]) -> Response:
    response = Response(headers={"HX-Refresh": "true"})
    response.set_cookie(LANGUAGE_COOKIE, language, max_age=COOKIE_SECONDS)
    return response


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case Problem():
            why, status = error.phrase, 400 if isinstance(error, BadInput) else 503
        case HTTPException(status_code=404):
            why, status = phrase("console.not_found"), 404
        case HTTPException():
            why, status = phrase("console.bad_request"), error.status_code
        case RequestValidationError():
            why, status = phrase("console.bad_request"), 422
        case _:
            log.error("console request failed", step="console", path=request.url.path, exc_info=error)
            response = Visitor(request).refuse(phrase("console.crashed"), 500)
            # uvicorn drops the connection after a fault; unannounced, that resets the next request.
            response.headers["Connection"] = "close"
            return response
    return Visitor(request).refuse(why, status)
