"""A site with jobs and no browser, for orders of events that a replica cannot be made to produce on cue."""

import itertools
from collections import defaultdict

from autoreply.contract import (
    ChatList,
    ChatRow,
    Contacted,
    Conversation,
    Job,
    Kind,
    Message,
    Obstacle,
    Obstructed,
    Posting,
    Refused,
    SearchPage,
    Sender,
    Sent,
    Unsure,
)

PRESET = "你好，请问还在招吗？"
MOST_CALLS = 60


class Spinning(BaseException):
    """No `Exception`, which the worker would take for trouble with the site."""


class ScriptedSite:
    """A recruiter's id is their team's name."""

    def __init__(self, clock):
        self.clock, self.account, self.preset = clock, "owner", PRESET
        self.postings, self.chats, self.received, self.calls = [], {}, [], []
        # What the next contacts come to: a refusal, "lost" on the way, or "unheard" though they arrive.
        self.clicks, self.searches = [], []
        self.presets = ()  # the ids that the site marks
        self._cues, self._unread, self._ids = defaultdict(list), set(), itertools.count(1)

    def offer(self, *teams):
        for team in teams:
            job = Job(
                "Python 后端工程师", f"{team}示例", description="负责后端服务。", id=f"j{next(self._ids)}"
            )
            self.postings.append(Posting(job, team, "林女士", "/job"))

    def before(self, call, *events):
        """One event for each of the next such calls."""
        self._cues[call] += events

    def write(self, team, text, sender=Sender.RECRUITER, kind=Kind.TEXT):
        message = Message(f"m{next(self._ids)}", sender, kind, text, self.clock.now())
        self.chats.setdefault(team, []).append(message)
        if sender is Sender.RECRUITER:
            self._unread.add(team)
        return message

    def begin_chat(self, team):
        self.chats[team] = []
        if self.preset:
            self.write(team, self.preset, Sender.OWNER)

    def _called(self, call):
        self.calls.append(call)
        if len(self.calls) > MOST_CALLS:
            raise Spinning(self.calls[-5:])
        if self._cues[call]:
            self._cues[call].pop(0)()

    async def search(self, keyword, city, page):
        self._called("search")
        self.searches.append((keyword, city))
        return SearchPage(tuple(self.postings), False)

    async def view(self, posting):
        self._called("view")
        return posting

    async def contact(self, posting, commit):
        self._called("contact")
        if (team := posting.recruiter_id) in self.chats:
            raise Obstructed(Obstacle.IN_CONTACT)
        if not commit():
            raise Obstructed(Obstacle.CALLED_OFF)
        fate = self.clicks.pop(0) if self.clicks else None
        if isinstance(fate, Refused):
            return fate
        if fate != "lost":
            self.received.append((team, "contact"))
            self.begin_chat(team)
        return Unsure(fate) if fate else Contacted()

    async def scan(self, since, reload=False):
        self._called("scan")
        rows = []
        for team, messages in self.chats.items():
            last = (messages[-1].id, messages[-1].at) if messages else ("", self.clock.now())
            rows.append(ChatRow(team, "林女士", f"{team}示例", team in self._unread, *last))
        return ChatList(self.account, tuple(rows))

    async def read(self, chat_id, known):
        self._called("read")
        if chat_id not in self.chats:
            raise Obstructed(Obstacle.UNPROVEN)
        self._unread.discard(chat_id)
        messages = tuple(self.chats[chat_id])
        return Conversation(chat_id, "林女士", f"{chat_id}示例", None, messages, True, self.presets)

    async def send_text(self, chat, text, commit):
        self._called("send_text")
        if tuple(self.chats[chat.id]) != chat.messages:
            raise Obstructed(Obstacle.STALE)
        if not commit():
            raise Obstructed(Obstacle.CALLED_OFF)
        self.received.append((chat.id, text))
        return Sent(self.write(chat.id, text, Sender.OWNER))

    async def rest(self):
        pass
