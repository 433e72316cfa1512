"""Who is in the chat list, from the page's requests, and which of the list's rows may be whose."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from autoreply.contract import CannotTell, ChatRow, Message

from . import wire
from .window import Window
from .wording import squash

_UNCUT = 8  # the site may cut a name after this many characters


def label(name: str, *details: str) -> tuple[str, ...]:
    cut = (squash(detail).rstrip(".…")[:_UNCUT] for detail in details)
    return squash(name), *filter(None, cut)


@dataclass(frozen=True)
class Row:
    """A row as the page draws it. It has no id."""

    label: tuple[str, ...]
    preview: str | None  # None while it shows a draft
    badge: str | None
    top: float = field(default=0, compare=False)  # pixels from the start of the list
    height: float = field(default=0, compare=False)


@dataclass(eq=False)
class Contact:
    id: str
    uid: int
    name: str
    company: str
    title: str
    last_at: datetime
    last_id: int = 0
    preview: str = ""
    pinned: bool = False
    previews_seen: set[str] = field(default_factory=set)  # on its row, since `last_id` became known

    @property
    def label(self) -> tuple[str, ...]:
        return label(self.name, self.company, self.title)

    def advance(self, message_id: int, text: str, at: datetime) -> None:
        if message_id > self.last_id or not self.last_id:
            self.last_id, self.preview, self.last_at = message_id, squash(text), max(at, self.last_at)
            self.previews_seen = set()


@dataclass
class Tie:
    """Rows that belong to these contacts, in the likeliest order but with no certainty which is whose."""

    rows: list[Row] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)


_LIKENESSES: tuple[Callable[[Row | Contact], object], ...] = (
    lambda each: (each.label, each.preview),
    lambda each: each.label,
    lambda each: each.label[0],
)


def tie(rows: Sequence[Row], contacts: Iterable[Contact]) -> list[Tie]:
    """Split a whole list as finely as the evidence allows. The last tie holds what is left over."""
    ties = []
    rest = Tie(list(rows), sorted(contacts, key=lambda each: (each.pinned, each.last_at), reverse=True))
    for likeness in _LIKENESSES:
        groups: dict[object, Tie] = defaultdict(Tie)
        for row in rest.rows:
            groups[likeness(row)].rows.append(row)
        for contact in rest.contacts:
            groups[likeness(contact)].contacts.append(contact)
        even = {key for key, group in groups.items() if len(group.rows) == len(group.contacts)}
        ties += [group for key, group in groups.items() if key in even]
        rest = Tie(
            [row for row in rest.rows if likeness(row) not in even],
            [contact for contact in rest.contacts if likeness(contact) not in even],
        )
    return [*ties, rest]


class Contacts:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.unseen: set[str] = set()  # chats that have news and may have no badge; outlives a reload
        self.presets: dict[str, str] = {}  # by chat: what the site said that our click would send
        self._forget()
        window.on_new_document.append(self._forget)

    def _forget(self) -> None:
        self.by_id: dict[str, Contact] = {}
        self.expected: int | None = None  # how many chats the site announced
        self.owner_uid = 0

    @property
    def loading(self) -> bool:
        asked = self._window.exchanges(wire.USER, wire.ROSTER, wire.FRIENDS, wire.CATCH_UP)
        return not all(each.done for each in asked)

    def update(self) -> None:
        for exchange in self._window.take(wire.ROSTER):
            if exchange.fields.get("labelId", "0") == "0":
                self._add_roster(wire.roster(wire.payload(exchange)))
        for exchange in self._window.take(wire.FRIENDS):
            for friend in wire.friends(wire.payload(exchange)):
                self._add_friend(friend)
        for exchange in self._window.take(wire.USER):
            self.owner_uid = wire.User.of(wire.Answer.of(exchange.body).zp_data).user_id or self.owner_uid

    def account(self) -> int:
        if not self.owner_uid:
            raise CannotTell("the page has not said who is signed in")
        return self.owner_uid

    def lookalikes(self, contact: Contact) -> set[str]:
        """The ids of all whose rows look like this contact's, its own included."""
        wanted = contact.label
        return {each.id for each in self.by_id.values() if each.label == wanted}

    def note_newest(self, chat_id: str, message: Message) -> None:
        if contact := self.by_id.get(chat_id):
            contact.advance(int(message.id), message.text, message.at)

    def chat_rows(self, ties: Sequence[Tie]) -> list[ChatRow]:
        """Every recruiter's chat, newest first. A badge or a change counts for all whose row it may be."""
        self.unseen &= self.by_id.keys()
        badged: set[str] = set()
        for each in ties:
            previews = {row.preview for row in each.rows if row.preview is not None}
            for contact in each.contacts:
                if contact.previews_seen and previews - contact.previews_seen - {contact.preview}:
                    self.unseen.add(contact.id)
                    contact.last_at = datetime.now(UTC)
                contact.previews_seen = previews
                if any(row.badge is not None for row in each.rows):
                    badged.add(contact.id)
        unread = badged | self.unseen
        return [
            ChatRow(
                each.id, each.name, each.company, each.id in unread, str(each.last_id or ""), each.last_at
            )
            for each in sorted(self.by_id.values(), key=lambda each: each.last_at, reverse=True)
            if not wire.is_platform(each.uid)
        ]

    def _add_roster(self, entries: list[wire.RosterEntry]) -> None:
        self.expected = len(entries)
        for entry in entries:
            if (chat_id := entry.encrypt_friend_id) and chat_id not in self.by_id:
                name, company = entry.name.strip(), entry.brand_name.strip()
                self.by_id[chat_id] = Contact(
                    chat_id, entry.friend_id, name, company, entry.boss_title, entry.update_time
                )

    def _add_friend(self, friend: wire.Friend) -> None:
        contact = self.by_id.setdefault(friend.id, Contact(friend.id, friend.uid, "", "", "", wire.EPOCH))
        contact.name = friend.name.strip() or contact.name
        contact.company = fuller(friend.brand_name.strip(), contact.company)
        contact.title = friend.title or contact.title
        contact.pinned = friend.is_top
        last = friend.last_message_info
        contact.advance(last.msg_id, friend.last_msg or last.show_text, max(friend.last_ts, last.msg_time))
        self.owner_uid = self.owner_uid or friend.owner_uid


def fuller(name: str, other: str) -> str:
    """The name, unless it is missing or is the other one cut short."""
    cut_short = name.endswith(("...", "…")) and other.startswith(name.rstrip(".…"))
    return other if cut_short or not name else name
