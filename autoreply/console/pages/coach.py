"""The coach's tools, and all that they have made."""

from fastapi import APIRouter, Response

from autoreply.console.coaching import ChatInQuery, Source, render
from autoreply.console.web import Visit

router = APIRouter()


@router.get("/coach")
def home(visit: Visit, chat: ChatInQuery = 0) -> Response:
    return render(visit, "coach.html", None, Source(chat))
