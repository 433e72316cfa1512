"""What a route works with: the workspace, the owner's language, and ways to answer."""

from datetime import datetime
from typing import Annotated, Any

import jinja2
from fastapi import Depends, Form, Path, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import AfterValidator

from autoreply.clock import CHINA
from autoreply.console.pages import PAGES
from autoreply.daemon import presence, report
from autoreply.phrases import Language, Phrase, phrase
from autoreply.registry import adapter_class
from autoreply.workspace import Workspace

LANGUAGE_COOKIE = "autoreply_language"
NAVIGATION = {name: f"/{name}" for name in PAGES} | {PAGES[0]: "/"}

RowId = Annotated[int, Path(ge=0, lt=2**63)]  # what SQLite can hold
Seen = Annotated[str, Form()]  # an item's stamp when the page showed it
Words = Annotated[str, Form(), AfterValidator(lambda text: text.replace("\r\n", "\n"))]

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("autoreply.console"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["site"] = lambda platform: adapter_class(platform).title


class Visitor:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.workspace: Workspace = request.app.state.workspace
        self.by_htmx = "hx-request" in request.headers
        self.language: Language = self.workspace.settings.language
        match request.cookies.get(LANGUAGE_COOKIE):
            case "zh" | "en" as chosen:
                self.language = chosen

    def say(self, words: str | Phrase, /, **values: Any) -> str:
        return (phrase(words, **values) if isinstance(words, str) else words).say(self.language)

    def when(self, moment: datetime) -> str:
        """In China time, as the sites show it, and no longer than it needs to be."""
        moment, now = moment.astimezone(CHINA), self.workspace.clock.now().astimezone(CHINA)
        if moment.date() == now.date():
            return f"{moment:%H:%M}"
        return f"{moment:%m-%d %H:%M}" if moment.year == now.year else f"{moment:%Y-%m-%d %H:%M}"

    def render(self, template: str, /, status: int = 200, **values: Any) -> HTMLResponse:
        """A page or a fragment. Besides `values` it can use `say`, `when`, `language` and `mode`."""
        daemon = presence.find(self.workspace.store.data_dir)
        shared = {
            "say": self.say,
            "when": self.when,
            "language": self.language,
            "mode": report.mode_in_force(self.workspace, daemon),
            "daemon_runs": daemon is not None,
            "navigation": NAVIGATION,
        }
        return HTMLResponse(_templates.get_template(template).render(shared | values), status)

    def toast(self, *lines: Phrase, status: int = 200, tone: str = "good") -> HTMLResponse:
        """Answers htmx with a message alone, leaving the page and what was typed in it as they are."""
        response = self.render("toast.html", status, message="\n".join(map(self.say, lines)), tone=tone)
        response.headers.update({"HX-Retarget": "#toasts", "HX-Reswap": "innerHTML", "HX-Reselect": ".toast"})
        return response

    def refuse(self, why: Phrase, status: int) -> HTMLResponse:
        if self.by_htmx:
            return self.toast(why, status=status, tone="bad")
        return self.render("error.html", status, message=self.say(why))

    def redirect(self, path: str) -> Response:
        return Response(headers={"HX-Redirect": path}) if self.by_htmx else RedirectResponse(path, 303)


Visit = Annotated[Visitor, Depends()]
