"""The page of search results. The jobs come from its JSON; only its cards show what is hidden or paid for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autoreply.contract import CannotTell, PageChanged, Posting, SearchPage

from ..tab import Exchange
from . import listings, wire
from .dialogs import Dialogs
from .portal import Portal

ANSWER_SECONDS = 20
REQUEST_SECONDS = 3
DRAW_SECONDS = 3

_VIEW = """
    const cards = all(s.result), says = node => node.innerText.includes("暂时没有合适的职位");
    return {
        cards: cards.map(card => [
            card.dataset.tlgScm?.match(/cid=\\w+?_(\\w+)/)?.[1] ?? "",
            card.querySelector(s.result_link)?.href ?? "",
            shown(card),
            words(card.lastElementChild) === "广告",
        ]),
        nothing: says(document.body) && !cards.some(says),
        more: !!one(s.next_page),
    };
"""
_TO_PAGER = "one(s.next_page)?.scrollIntoView({block: 'center', behavior: 'instant'});"  # clear of the footer


@dataclass(frozen=True)
class Card:
    job_id: str
    link: str
    shown: bool  # a closed job's card is hidden
    advert: bool


@dataclass(frozen=True)
class View:
    cards: list[Card]
    nothing: bool  # the page says that it found nothing, so any cards are suggestions
    more: bool


class Search:
    def __init__(self, portal: Portal, dialogs: Dialogs) -> None:
        self._portal = portal
        self._dialogs = dialogs
        self._next: tuple[str, int] | None = None  # the following page's address, and this page's request

    async def turn_to(self, url: str) -> int | None:
        """Click 下一页 if it leads to `url`. Returns the mark that the page's request follows."""
        portal, mark = self._portal, self._portal.tab.mark
        asked = portal.exchanges(wire.SEARCH)
        button = portal.find(portal.selectors.next_page).first
        if not asked or self._next != (url, asked[-1].number):
            return None
        await portal.look(_TO_PAGER)
        if not await self._dialogs.uncover(button):
            return None

        async def requested() -> list[Exchange]:
            return portal.exchanges(wire.SEARCH, mark)

        await portal.tab.click(button)
        return mark if await portal.wait(requested, REQUEST_SECONDS) else None

    async def read(self, page: int, next_url: str, mark: int) -> SearchPage:
        exchange = await self._answer(mark)
        await self._portal.await_account()  # a visitor may be told that there are no results
        listing = listings.listing(exchange.body)
        current, total = listing.pagination.current_page, listing.pagination.total_page
        if listing.results == () or (total and page > total):
            return SearchPage((), has_more=page < (total or 0))
        if current not in (None, page - 1):
            raise CannotTell(f"{wire.SEARCH}: page {page} was not the one sent")
        view = await self._drawn(listing.results or ())
        if view.nothing:
            return SearchPage((), has_more=False)
        if listing.results is None:
            raise PageChanged(f"{wire.SEARCH}: data.data.jobCardList")
        self._next = (next_url, exchange.number)
        postings = {each.job.id: each for each in _postings(listing.results, view.cards)}
        return SearchPage(tuple(postings.values()), has_more=page < total if total else view.more)

    async def _answer(self, mark: int) -> Exchange:
        async def answered() -> Exchange | None:
            asked = self._portal.exchanges(wire.SEARCH, mark)
            return asked[-1] if asked and asked[-1].done else None

        if not (exchange := await self._portal.wait(answered, ANSWER_SECONDS)):
            raise CannotTell(f"{wire.SEARCH}: no answer")
        return exchange

    async def _drawn(self, results: Sequence[listings.Result]) -> View:
        wanted = {posting.job.id for each in results if (posting := each.posting)}

        async def look() -> View:
            drawn = await self._portal.look(_VIEW)
            return View([Card(*card) for card in drawn["cards"]], drawn["nothing"], drawn["more"])

        async def complete() -> View | None:
            view = await look()
            if not results:
                return view if view.nothing else None
            all_there = wanted <= {card.job_id for card in view.cards}
            return view if all_there and any(card.shown for card in view.cards) else None

        return await self._portal.wait(complete, DRAW_SECONDS) or await look()


def _postings(results: Sequence[listings.Result], cards: Sequence[Card]) -> Iterator[Posting]:
    # A job can have several cards. The last one counts, so a visible result beats an advert for it.
    ranked = sorted(cards, key=lambda card: (card.shown, not card.advert))
    card_of = {card.job_id: card for card in ranked}
    for result in results:
        if not (posting := result.posting):
            continue
        if card := card_of.get(posting.job.id):
            if card.advert:
                continue
            link = card.link if listings.is_job_link(card.link) else posting.link  # as a person would go
            posting = replace(posting, link=link, closed=not card.shown)
        if listings.is_job_link(posting.link):
            yield posting
