"""Matches a company's name, as a site shows it, against the owner's exclusions."""

import unicodedata
from collections.abc import Iterable

from autoreply.contract import Conversation


def excluded_company(conversation: Conversation, entries: Iterable[str]) -> str | None:
    """The entry that matches the recruiter's company or, as with a headhunter, the job's."""
    names = [conversation.company, conversation.job.company if conversation.job else ""]
    return next((entry for entry in entries for name in names if _matches(_fold(entry), _fold(name))), None)


def _matches(entry: str, name: str) -> bool:
    shown = name.rstrip(".")
    if name.endswith("..") and shown:
        # Cut short: the entry may start with what is shown, or anywhere within it.
        return entry in shown or any(entry.startswith(shown[at:]) for at in range(max(len(shown) - 2, 1)))
    return entry in name


def _fold(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("⋯", "...").split())
