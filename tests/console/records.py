"""Stores chats directly, for tests of pages that only read."""

import itertools
from datetime import timedelta

from autoreply.contract import Job, Kind, Sender
from autoreply.store.tables import Chat, StoredMessage

_ids = itertools.count(1)


def said(text="您好", sender=Sender.RECRUITER, kind=Kind.TEXT, **ago):
    return {"text": text, "sender": sender, "kind": kind, "ago": timedelta(**ago)}


def store_chat(owner, *lines, now=None, **fields):
    now = now or owner.clock.now()
    messages = [
        StoredMessage(id=f"m{place}", position=place, at=now - line.pop("ago"), **line)
        for place, line in enumerate(map(dict, lines))
    ]
    who = {"platform": "boss", "account": "me", "remote_id": f"r{next(_ids)}", "watermark": ""}
    names = {"recruiter": "林女士", "company": "示例科技", "job": Job("后端工程师")}
    last_at = messages[-1].at if messages else now
    with owner.workspace.store.transaction() as db:
        db.add(chat := Chat(**who | names | fields, last_at=last_at, messages=messages))
    return chat.id
