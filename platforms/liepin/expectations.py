"""What the page must show and fetch, for `doctor`."""

from autoreply.contract import Conversation, Inspection, Kind, Sender, Sighting

from ..inspection import Elements, Response, due_if, inspect_page
from . import wire
from .portal import Portal

_RESPONSES = (
    Response(wire.UNREAD_COUNT, Sighting.NOT_SHOWN, ["flag"]),
    Response(
        wire.CONTACT_LIST,
        Sighting.NOT_SHOWN,
        [
            f"data.list.{field}"
            for field in (wire.RECIPIENT, "name", "company", "unReadCnt", "latestMsgId", "latestMsgTime")
        ],
    ),
    Response(
        wire.HISTORY,
        Sighting.NEEDS_CHAT,
        [f"data.list.{field}" for field in ("msgId", "msgTime", "direction", "payload")],
    ),
    Response(wire.JOB_PREVIEW, Sighting.NEEDS_CHAT, ["flag"]),
    Response(wire.SEND_TEXT, Sighting.NEEDS_SEND),
    *(Response(path, Sighting.NEEDS_SEND) for path in wire.SEND_RESUME),
)


async def inspect(portal: Portal, chat: Conversation | None, *, has_chats: bool) -> Inspection:
    writers = {each.sender for each in chat.messages if each.kind is Kind.TEXT} if chat else set()

    def in_chat(condition: object = True) -> Sighting:
        return due_if(condition) if chat else Sighting.NEEDS_CHAT

    elements = (
        Elements(["signed_in", "entry"], Sighting.MISSING),
        Elements(["drawer", "row"], due_if(has_chats)),
        Elements(["name", "row_subtitle", "row_time"], due_if(has_chats), inside="row"),
        Elements(["row_badge", "row_preview"], Sighting.NOT_SHOWN, inside="row"),
        Elements(["window"], in_chat()),
        Elements(["window_close", "box", "send", "resume"], in_chat(), inside="window"),
        Elements(["message", "message_body"], in_chat(writers), inside="window"),
        Elements(["message_own"], in_chat(Sender.OWNER in writers), inside="window"),
        Elements(["message_time", "card", "card_accept", "disabled"], in_chat(False), inside="window"),
        Elements(["message_unsent"], Sighting.NEEDS_SEND, inside="window"),
        Elements(["file", "file_radio", "file_chosen"], Sighting.NEEDS_SEND, inside="dialog"),
    )
    granted = [
        each
        for each in portal.exchanges()
        if each.body and not wire.Envelope.model_validate(each.body).refused
    ]
    return await inspect_page(portal.page, portal.selectors, elements, _RESPONSES, granted)
