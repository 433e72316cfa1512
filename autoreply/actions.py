"""What the owner can do. Every interface calls these, and none of them needs the browser."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from autoreply import answers, facts, second_look, writing
from autoreply.daemon import health
from autoreply.gate.attachment import promise_of_resume
from autoreply.gate.outbound import vet_approved
from autoreply.gate.situation import Situation
from autoreply.outcomes import Cleared, Draft
from autoreply.phrases import BadInput, phrase
from autoreply.settings import Mode
from autoreply.store import batches
from autoreply.store.queries import platform_row
from autoreply.store.tables import LIVE, WRITTEN_BY_OWNER, Batch, BatchState, Chat, PartState, Purpose
from autoreply.workspace import Workspace


@dataclass(frozen=True)
class ChatId:
    value: int


ChatName = ChatId | int | tuple[str, str]  # or an item's id, or a platform and a conversation id


@dataclass(frozen=True)
class KeptFact:
    name: str
    value: str
    released: int  # chats that will be decided again


def approve(
    workspace: Workspace,
    item: int,
    text: str | None = None,
    resume: bool | None = None,
    *,
    seen: str | None = None,
) -> Cleared:
    """Queue an inbox item. The result's reasons are warnings.

    Unless `resume` says otherwise, an edited text takes the résumé along only if it announces one.
    `seen`, here and below, is the item's stamp when the owner looked; any change since is refused.
    """
    if workspace.settings.mode is Mode.DRY_RUN:
        raise BadInput("action.dry_run")
    workspace.resume()  # reading it can be slow, so not under the write lock
    with workspace.store.transaction() as db:
        return _queue(workspace, _live_item(db, item, seen), text, resume)


def _queue(workspace: Workspace, batch: Batch, text: str | None, resume: bool | None) -> Cleared:
    chat = batch.chat
    if batch.state is BatchState.DRY_RUN:
        raise BadInput("action.dry_run_draft", id=batch.id)
    if batch.stale:
        raise BadInput("action.stale", id=batch.id)
    situation = workspace.situation(chat)
    verdict = vet_approved(_as_edited(batch, situation, text, resume), situation)
    if not isinstance(verdict, Cleared):
        raise BadInput("action.unsendable", why=verdict.reasons)
    return _queue_cleared(workspace, batch, verdict)


def _queue_cleared(workspace: Workspace, batch: Batch, verdict: Cleared) -> Cleared:
    chat, now = batch.chat, workspace.clock.now()
    batches.enqueue(batch, verdict, now, now)
    batch.approved, chat.owed, chat.retry_at = True, False, None
    # Should the recruiter write first, the chat must come back to the owner.
    chat.wait_for_owner(chat.waiting or (batches.APPROVAL_OVERTAKEN,))
    if not batch.unsent:
        batches.close(batch, BatchState.SENT)
    return verdict


def _as_edited(batch: Batch, situation: Situation, text: str | None, resume: bool | None) -> Draft:
    drafted = batch.draft
    text = drafted.text if text is None else text.strip()
    if resume is None:
        resume = drafted.with_resume and (text == drafted.text or bool(promise_of_resume(text)))
    image = str(situation.settings.greet.image or "") if drafted.image else ""
    edited = replace(drafted, text=text, with_resume=resume, image=image)
    if batch.in_doubt and edited != drafted:
        raise BadInput("action.in_doubt", id=batch.id)
    if resume and not situation.settings.reply.send_resume:
        raise BadInput("gate.resume_off")
    if resume and situation.resume_already_sent and not drafted.with_resume:
        raise BadInput("gate.resume_again")
    if resume and batch.purpose is Purpose.GREETING:
        raise BadInput("greet.no_resume")
    return replace(edited, with_contact=batch.purpose is Purpose.GREETING)


def write(
    workspace: Workspace, name: ChatName, text: str, *, after: str | None = None, revision: int | None = None
) -> tuple[int, Cleared]:
    """Queue the owner's own message in place of any draft. Returns its item's id and the warnings.

    `after` is the last message that the owner saw, and `revision` the chat's at that time.
    """
    settings = workspace.settings
    if settings.mode is Mode.DRY_RUN:
        raise BadInput("write.dry_run")
    workspace.resume()
    with workspace.store.transaction() as db:
        chat = _chat(db, name)
        if isinstance(name, int):  # naming an item says which state of the chat the owner saw
            revision = db.get_one(Batch, name).revision
        if why := writing.obstacle(chat, settings) or writing.unseen_news(chat, after, revision):
            raise BadInput(why.code, **why.values)
        situation = workspace.situation(chat)
        verdict = vet_approved(Draft(text.strip(), owners_words=True), situation)
        if not isinstance(verdict, Cleared):
            raise BadInput("write.unsendable", why=verdict.reasons)
        if draft := chat.live_batch:
            batches.cancel(draft, phrase("write.replaced"))
        batch = batches.add(db, chat, BatchState.HELD, (WRITTEN_BY_OWNER,), workspace.clock.now())
        batch.answers_after, batch.last_seen = situation.span
        return batch.id, _queue_cleared(workspace, batch, verdict)


def dismiss(workspace: Workspace, item: int, *, seen: str | None = None) -> None:
    with workspace.store.transaction() as db:
        batches.close(_live_item(db, item, seen), BatchState.DISMISSED)


def confirm_arrival(workspace: Workspace, item: int, *, seen: str | None = None) -> None:
    """The owner has found an unsure send on the site. The parts after it may follow."""
    with workspace.store.transaction() as db:
        batch = _live_item(db, item, seen)
        if not batch.in_doubt:
            raise BadInput("action.not_in_doubt", id=item)
        batches.confirm(batch, workspace.clock.now())


def answer(
    workspace: Workspace,
    item: int,
    text: str,
    *,
    remember: bool = False,
    name: str | None = None,
    resume: bool | None = None,
    seen: str | None = None,
) -> tuple[Cleared | None, KeptFact | None]:
    """Queue the owner's answer, except in a dry run. Giving a `name` also keeps it as a fact."""
    dry_run, remember = workspace.settings.mode is Mode.DRY_RUN, remember or name is not None
    if dry_run and not remember:
        raise BadInput("action.answer_dry_run")
    workspace.resume()
    with workspace.store.transaction() as db:  # rolls back if the fact cannot be kept
        batch = _live_item(db, item, seen)
        wordings = answers.wordings_to_remember(workspace.situation(batch.chat), batch.chat.question)
        queued = None if dry_run else _queue(workspace, batch, text, resume)
        if not remember:
            return queued, None
        if name is None and not wordings:
            raise BadInput("action.no_question", id=item)
        return queued, _keep(db, workspace, wordings[0] if name is None else name, text, wordings)


def add_fact(workspace: Workspace, name: str, value: str) -> KeptFact:
    with workspace.store.transaction() as db:  # whose lock also keeps two edits of the file apart
        return _keep(db, workspace, name, value, [])


def remove_fact(workspace: Workspace, name: str) -> None:
    with workspace.store.transaction() as db:
        second_look.after_new_facts(db, facts.remove(workspace.config, name.strip()))


def _keep(db: Session, workspace: Workspace, name: str, value: str, questions: list[str]) -> KeptFact:
    name, value = " ".join(name.split()), value.strip()
    profile = facts.add(workspace.config, name, value, questions)
    return KeptFact(name, value, second_look.after_new_facts(db, profile))


def take_over(workspace: Workspace, name: ChatName) -> int:
    """Returns the chat's id. A reply that was on its way stays in the inbox as a draft."""
    with workspace.store.transaction() as db:
        chat = _chat(db, name)
        chat.taken_over = True
        batch = chat.live_batch
        if batch and not batch.approved and batch.state not in (BatchState.HELD, BatchState.RETRYING):
            batches.hold(batch, phrase("batch.taken_over"))
        return chat.id


def hand_back(workspace: Workspace, name: ChatName) -> int:
    """Returns the chat's id. What waits is decided afresh, unless it is approved or has begun to go."""
    with workspace.store.transaction() as db:
        chat = _chat(db, name)
        chat.taken_over = False
        chat.handed_back_through = chat.messages[-1].id if chat.messages else None
        if (batch := chat.live_batch) is None:
            chat.stop_waiting()
        elif batch.state in (BatchState.HELD, BatchState.DEFERRED) and not (batch.approved or batch.started):
            batches.release(batch, phrase("batch.handed_back"))
        return chat.id


def chat_id(workspace: Workspace, name: ChatName) -> int:
    with workspace.store.reading() as db:
        return _chat(db, name).id


def _chat(db: Session, name: ChatName) -> Chat:
    if isinstance(name, ChatId):
        if (chat := db.get(Chat, name.value)) is None:
            raise BadInput("action.chat_gone")
        return chat
    if isinstance(name, int):
        if (batch := db.get(Batch, name)) is None:
            raise BadInput("action.no_such_item", id=name)
        return batch.chat
    platform, remote_id = name
    named = select(Chat).filter_by(platform=platform, remote_id=remote_id)
    if (chat := db.scalar(named.order_by(Chat.last_at.desc()))) is None:  # of two accounts, the one in use
        raise BadInput("action.no_such_chat", platform=platform, id=remote_id)
    return chat


def pause(workspace: Workspace, platforms: Iterable[str]) -> None:
    with workspace.store.transaction() as db:
        for name in platforms:
            platform_row(db, name).paused = True


def resume(workspace: Workspace, platforms: Iterable[str]) -> None:
    """Also lifts the stop that follows a site's refusal."""
    with workspace.store.transaction() as db:
        for name in platforms:
            platform_row(db, name).paused = False
            health.record_success(db, name)


def _live_item(db: Session, item: int, seen: str | None) -> Batch:
    if (batch := db.get(Batch, item)) is None:
        raise BadInput("action.no_such_item", id=item)
    if batch.state is BatchState.CANCELLED:
        raise BadInput("action.stale", id=item)
    if batch.state not in LIVE:
        raise BadInput("action.closed", id=item)
    if any(part.state is PartState.SENDING for part in batch.parts):
        raise BadInput("action.being_sent", id=item)
    if seen not in (None, batch.stamp):
        raise BadInput("action.stale", id=item)
    return batch
