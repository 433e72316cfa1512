"""A job's own page: proving whose it is, reading it, and its 聊一聊 button."""

import contextlib
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from autoreply.contract import Commit, Contacted, Obstacle, Obstructed, OverQuota, Posting, Refused, Unsure

from ..tab import Exchange, until
from . import wire
from .dialogs import Dialogs
from .portal import Portal, squeezed

DRAW_SECONDS = 8
UNCOVER_SECONDS = 3
SCRIPT_SECONDS = 2
ANSWER_SECONDS = 15
WINDOW_SECONDS = 5
NOTICE_SECONDS = 1

START, CONTINUE = "聊一聊", "继续聊"

_LOOK = """
    const own = css => all(css).find(node => shown(node) && !node.closest(s.suggestions));
    const text = css => own(css)?.innerText.trim() ?? null;
    const button = own(s.job_chat);
    return {
        closed: !!own(s.job_closed),
        title: text(s.job_title),
        salary: text(s.job_salary),
        description: text(s.job_description),
        activity: text(s.job_activity),
        label: text(s.job_chat),
        job_id: button?.dataset.jobid ?? "",
        params: button?.dataset.params ?? "",
    };
"""
_NOTICES = """
    const chat = [s.window, s.drawer].join();
    return all(s.job_notice)
        .filter(node => shown(node) && !node.closest(chat) && !node.querySelector(chat))
        .map(node => node.innerText.trim());
"""


class Params(wire.Model):
    """The button's `data-params`."""

    job_id: str = ""
    im_id: str = ""


@dataclass(frozen=True)
class Sight:
    closed: bool
    title: str | None
    salary: str | None
    description: str | None
    activity: str | None
    label: str | None
    job_id: str
    params: str


class JobPage:
    def __init__(self, portal: Portal, dialogs: Dialogs) -> None:
        self._portal = portal
        self._dialogs = dialogs
        self._proven: tuple[int, str] | None = None  # the document, and the id of its job
        self._has_header = False  # a job's page has named the account before
        elsewhere = portal.page.locator(f":not(:is({portal.selectors.suggestions}) *)")
        self._button = portal.find(portal.selectors.job_chat).and_(elsewhere).first

    def shows(self, posting: Posting) -> bool:
        return self._proven == (self._portal.document, posting.job.id)

    async def read(self, posting: Posting) -> Posting:
        async def drawn() -> Sight | None:
            sight = await self._look()
            return sight if sight.closed or (sight.label and sight.description is not None) else None

        known, self._proven = self.shows(posting), None
        if not (sight := await self._portal.wait(drawn, DRAW_SECONDS)):
            raise await self._explain(await self._look())
        if self._has_header and not sight.closed:  # to a visitor every button reads 聊一聊, and does nothing
            await self._portal.await_account()
        elif not (known or sight.closed):
            self._has_header = await self._portal.shows_account(SCRIPT_SECONDS)
        current = self._as_shown(posting, await self._look())
        self._proven = (self._portal.document, posting.job.id)
        return current

    async def contact(
        self, posting: Posting, account: str, commit: Commit
    ) -> Contacted | OverQuota | Refused | Unsure:
        """`account` is the one that must be signed in, if that is known."""
        portal = self._portal
        _raise_unless_new(await self.read(posting))
        has_chat = await portal.wait(self._scripts_run, SCRIPT_SECONDS)
        await self._dialogs.close_promotion()
        if not await portal.wait(lambda: portal.tab.reachable(self._button), UNCOVER_SECONDS):
            raise Obstructed(Obstacle.COVERED)
        earlier_notices = await portal.look(_NOTICES)
        await portal.raise_if_stopped()
        _raise_unless_new(self._as_shown(posting, await self._look()))
        if account and await portal.cookie_account() not in ("", account):
            raise Obstructed(Obstacle.OTHER_ACCOUNT)
        if not commit():
            raise Obstructed(Obstacle.CALLED_OFF)
        self._proven = None  # from now on the label reads 继续聊, whatever the site answers
        mark = portal.tab.mark
        await portal.tab.click_exactly(self._button)  # its neighbour sends the résumé
        outcome = await self._outcome(posting, mark, earlier_notices)
        if isinstance(outcome, Contacted):
            with contextlib.suppress(Exception):  # the outcome matters more
                # The site writes its card and greeting after it has answered, and then opens the window.
                seconds = WINDOW_SECONDS if has_chat else NOTICE_SECONDS
                await until(portal.find(portal.selectors.window).count, seconds)
        return outcome

    async def _look(self) -> Sight:
        return Sight(**await self._portal.look(_LOOK))

    async def _scripts_run(self) -> bool:
        """The button is in the HTML before it works. The only sign is the chat's first request."""
        return any(each.done for each in self._portal.exchanges())

    async def _explain(self, sight: Sight) -> Exception:
        selectors = self._portal.selectors
        if sight.description is None and sight.label is None:  # such as the page for a job that is gone
            if await self._portal.is_empty():
                return await self._portal.explain_absence("job_description")
            return Obstructed(Obstacle.UNPROVEN, "the link led to no job's page")
        if sight.description is None:
            return selectors.missing("job_description")
        if sight.title is None:
            return selectors.missing("job_title", "job_chat")
        return Obstructed(Obstacle.UNPROVEN, f"nothing fits {selectors.named('job_chat')}")

    def _as_shown(self, posting: Posting, sight: Sight) -> Posting:
        params, label = Params.model_validate(sight.params), squeezed(sight.label or "")
        job_ids = {sight.job_id, params.job_id} - {""}
        if sight.closed and not job_ids:  # such a page has no id but the one in its address
            if urlsplit(self._portal.page.url).path != urlsplit(posting.link).path:
                raise Obstructed(Obstacle.UNPROVEN, "the link led to another job")
            return replace(posting, closed=True)
        if job_ids != {posting.job.id}:
            raise Obstructed(Obstacle.UNPROVEN, "the page does not name this job")
        if params.im_id not in ("", posting.recruiter_id):
            raise Obstructed(Obstacle.UNPROVEN, "the page does not name this recruiter")
        if label not in (START, CONTINUE):  # an override may be loose enough to fit 投简历
            raise Obstructed(Obstacle.UNPROVEN, f"the button does not read {START}")
        job = replace(
            posting.job,
            title=sight.title or posting.job.title,
            salary=sight.salary or posting.job.salary,
            description=sight.description or "",
        )
        return replace(
            posting,
            job=job,
            activity=sight.activity or posting.activity,
            contacted=posting.contacted or label == CONTINUE,
            closed=sight.closed,
        )

    async def _outcome(
        self, posting: Posting, mark: int, earlier_notices: list[str]
    ) -> Contacted | OverQuota | Refused | Unsure:
        portal = self._portal

        async def answered() -> Exchange | None:
            return next((each for each in portal.tab.exchanges(wire.OPEN_CHAT, mark) if each.done), None)

        async def quota_notice() -> OverQuota | None:
            notices = (text for text in await portal.look(_NOTICES) if text not in earlier_notices)
            return next((OverQuota(text) for text in notices if wire.QUOTA_WORDS.search(text)), None)

        async def asked() -> bool:
            return bool(portal.tab.exchanges(wire.OPEN_CHAT, mark))

        async def reacted() -> OverQuota | bool:
            return await asked() or await quota_notice() or False

        # A notice can fade within seconds, and can come ahead of the request as well as in its place.
        reaction = await portal.wait(reacted, ANSWER_SECONDS)
        if not await portal.wait(asked, NOTICE_SECONDS):
            return reaction if isinstance(reaction, OverQuota) else Unsure("the page did not ask for a chat")
        if not (exchange := await portal.wait(answered, ANSWER_SECONDS)):
            return Unsure(f"no answer in {ANSWER_SECONDS} s")
        answer = wire.Envelope.model_validate(exchange.body)
        if answer.over_quota:
            return OverQuota(answer.detail)
        if answer.refused:
            return await until(quota_notice, NOTICE_SECONDS) or Refused(answer.detail)
        if answer.flag != "1":
            return Unsure("the answer could not be read")
        if exchange.fields.get("jobId", posting.job.id) != posting.job.id:
            return Unsure("the page asked about another job")
        return Contacted()


def _raise_unless_new(posting: Posting) -> None:
    if posting.closed:
        raise Obstructed(Obstacle.JOB_CLOSED)
    if posting.contacted:
        raise Obstructed(Obstacle.IN_CONTACT)
