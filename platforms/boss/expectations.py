"""What the chat page must show and fetch, for `doctor`."""

from autoreply.contract import Conversation, Inspection, Kind, Sender, Sighting

from ..inspection import Elements, Response, due_if, inspect_page
from . import wire
from .window import Window

_RESPONSES = (
    Response(wire.USER, Sighting.NOT_SHOWN, ["zpData.userId"]),
    Response(wire.ROSTER, Sighting.NOT_SHOWN, ["zpData.friendList.encryptFriendId|friendId"]),
    Response(
        wire.FRIENDS,
        Sighting.NOT_SHOWN,
        [
            f"zpData.result.{field}"
            for field in ("encryptBossId|encryptUid", "uid", "name", "brandName", "lastMessageInfo.msgId")
        ],
    ),
    Response(wire.RECRUITER, Sighting.NEEDS_CHAT, ["zpData.data"]),
    Response(
        wire.HISTORY,
        Sighting.NEEDS_CHAT,
        [f"zpData.messages.{field}" for field in ("mid", "time", "from.uid", "body.type")],
    ),
    Response(wire.ATTACHMENTS, Sighting.NEEDS_SEND, ["zpData.resumeList.showName"]),
    *(Response(path, Sighting.NEEDS_SEND) for path in wire.EXCHANGE_CHECKS + wire.EXCHANGES),
)


async def inspect(window: Window, chat: Conversation | None, *, has_chats: bool) -> Inspection:
    writers = {each.sender for each in chat.messages if each.kind is Kind.TEXT} if chat else set()

    def in_chat(condition: object = True) -> Sighting:
        return due_if(condition) if chat else Sighting.NEEDS_CHAT

    elements = (
        Elements(["chat_page", "signed_in"], Sighting.MISSING),
        Elements(["list_scroller", "list_filter", "list_filter_chosen", "row"], due_if(has_chats)),
        Elements(["row_name", "row_details", "row_preview"], Sighting.MISSING, inside="row"),
        Elements(["row_draft", "row_badge"], Sighting.NOT_SHOWN, inside="row"),
        Elements(["header_name", "box", "toolbar_button"], in_chat()),
        Elements(["job_title", "job_salary", "job_city"], in_chat(False)),
        Elements(["history_scroller", "message"], in_chat(writers)),
        Elements(["message_text"], in_chat(writers), inside="message"),
        Elements(["message_own", "message_delivered"], in_chat(Sender.OWNER in writers), inside="message"),
        Elements(["message_status", "message_failed"], Sighting.NEEDS_SEND, inside="message"),
        Elements(
            ["popover_confirm", "chooser_file", "chooser_confirm", "no_attachment", "resume_dialog_close"],
            Sighting.NEEDS_SEND,
        ),
    )
    granted = [each for each in window.exchanges() if each.body and not wire.Answer.of(each.body).code]
    return await inspect_page(window.page, window.css, elements, _RESPONSES, granted)
