"""What to search for, and which of the jobs found are worth a model call."""

import re
from functools import lru_cache

from autoreply.contract import Conversation, Job, Posting
from autoreply.gate.jobs import mentions, objections, spans
from autoreply.gate.text import plain
from autoreply.phrases import Phrase, phrase
from autoreply.settings import GreetSettings, Settings

REMOTE = "远程"
_ANYWHERE = "全国"
_SYNONYMS = {"remote": REMOTE, "远程办公": REMOTE, "远程工作": REMOTE, "居家办公": REMOTE, "不限": _ANYWHERE}


def places(greet: GreetSettings) -> list[str]:
    """City names without 市, and perhaps `REMOTE`. None at all means anywhere."""
    entries = [greet.city] if isinstance(greet.city, str) else greet.city or []
    names = [_SYNONYMS.get(name, name) for entry in entries for name in _names(entry, "[,、/;|]|或者?")]
    return [] if _ANYWHERE in names else list(dict.fromkeys(names))


def searches(greet: GreetSettings) -> list[tuple[str, str | None]]:
    """No site has a city for remote work, so that is searched for by the word, in the whole country."""
    found: list[tuple[str, str | None]] = []
    for keyword in greet.keywords:
        remote = keyword if REMOTE in keyword else f"{keyword} {REMOTE}"
        pairs = [(remote, None) if place == REMOTE else (keyword, place) for place in places(greet)]
        found += pairs or [(keyword, None)]
    return list(dict.fromkeys(found))


def reasons(posting: Posting, settings: Settings, *, viewed: bool) -> tuple[Phrase, ...]:
    """Why the job gets no model call. Until it is `viewed`, its description may still speak for it."""
    job, greet = posting.job, settings.greet
    found = [phrase("filter.closed")] * posting.closed + [phrase("filter.contacted")] * posting.contacted
    found += objections(Conversation(posting.recruiter_id, posting.recruiter, job.company, job), settings)
    if _is_elsewhere(job, wanted := places(greet), viewed):
        found.append(phrase("filter.city", city=job.city, wanted=" / ".join(wanted)))
    if 0 < greet.max_inactive_days < (spans.days_away(posting.activity) or 0):
        found.append(phrase("filter.inactive", activity=posting.activity, limit=greet.max_inactive_days))
    return tuple(found)


def _is_elsewhere(job: Job, wanted: list[str], viewed: bool) -> bool:
    named = _names(job.city, "[-·•,、/ ]|(?<=..)[省市]")
    if not wanted or not named or _ANYWHERE in named:
        return False
    if named[0].startswith(tuple(wanted)) or set(named) & set(wanted):
        return False
    if REMOTE not in wanted:
        return True
    return viewed and not mentions.is_remote(f"{job.title}\n{job.city}", job.description)


@lru_cache(maxsize=1024)
def _names(text: str, separators: str) -> tuple[str, ...]:
    names = (name.strip() for name in re.split(separators, plain(text)))
    return tuple(re.sub("(?<=..)市$", "", name) for name in names if name)
