"""The home page: what waits for the owner, and what they can do about it."""

from fastapi import APIRouter, Response

from autoreply.console.web import Visit

router = APIRouter()


@router.get("/")
def show(visit: Visit) -> Response:
    return visit.render("inbox.html")
