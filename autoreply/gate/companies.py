"""Matches a company's name, as a site shows it, against the owner's exclusions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from autoreply.contract import Conversation
from autoreply.gate.text import plain

_ELLIPSIS = re.compile(r"\.{2,6}$|⋯{1,2}$")
_SEPARATORS = re.compile(r"[\s()·•・,.'-]")
_BRACKETED = re.compile(r"\([^()]{1,12}\)")
_LEGAL_FORM = re.compile(
    r"(?:集团|控股|股份){0,3}(?:有限(?:责任)?)?公司.{0,12}$|\b(?:co\W{0,2})?(?:ltd|limited|inc|llc|corp|gmbh)\.?$"
)
_CUT_FORM = re.compile(r"(?:有限?|有限责任?|股份?|公|\([^()]{0,12}){1,3}$")


@dataclass(frozen=True)
class _Name:
    whole: str
    brand: str  # 云杉科技, of 云杉(杭州)科技有限公司上海分公司
    is_registered: bool
    is_cut: bool


def excluded_company(conversation: Conversation, entries: Iterable[str]) -> str | None:
    """The entry that matches the recruiter's company or, as with a headhunter, the job's."""
    names = [conversation.company, conversation.job.company if conversation.job else ""]
    return next((entry for entry in entries for name in names if _matches(_read(entry), _read(name))), None)


def _matches(entry: _Name, name: _Name) -> bool:
    if not entry.whole or not name.whole:
        return False
    if entry.whole in name.whole or entry.whole in name.brand:
        return True
    # Cut short: the entry may start with what is shown, or anywhere within it.
    starts = range(max(len(name.whole) - 2, 1)) if name.is_cut else ()
    if any(entry.whole.startswith(name.whole[at:]) for at in starts):
        return True
    # The owner copies the registered name from a contract, while the sites mostly show a part of it.
    shorter, longer = sorted((entry.brand, name.brand), key=len)
    return entry.is_registered and len(shorter) > 1 and shorter in longer


@lru_cache(maxsize=4096)  # a preview of the filters compares thousands of names
def _read(written: str) -> _Name:
    whole, is_cut = _ELLIPSIS.subn("", plain(written).strip())
    brand, is_registered = _LEGAL_FORM.subn("", _BRACKETED.sub("", whole).strip())
    brand = (_CUT_FORM.sub("", brand) if is_cut else brand).removesuffix("集团")
    return _Name(_SEPARATORS.sub("", whole), _SEPARATORS.sub("", brand), bool(is_registered), bool(is_cut))
