"""Questions that the workers and the limits ask of the store."""

from datetime import datetime

from sqlalchemy import func, select, union
from sqlalchemy.orm import Session

from autoreply.store.tables import MAY_HAVE_GONE, Batch, Chat, Part, PartState, Platform


def platform_row(db: Session, name: str) -> Platform:
    if (row := db.get(Platform, name)) is None:
        db.add(row := Platform(name=name))
        db.flush()
    return row


def chats_with_work(db: Session, platform: str) -> list[Chat]:
    """Those that must be read or decided, the longest waiting first."""
    ids = union(select(Chat.id).filter_by(noticed=True), select(Chat.id).filter_by(owed=True))
    chats = db.scalars(select(Chat).where(Chat.id.in_(ids)))
    return sorted((chat for chat in chats if chat.platform == platform), key=lambda chat: chat.last_at)


def sent_since(db: Session, platform: str, since: datetime) -> int:
    """Batches of which anything went, or may have."""
    # Put as "not in", or SQLite takes the index on the state, and walks every part that was ever sent.
    gone = Part.state.not_in([state for state in PartState if state not in MAY_HAVE_GONE])
    clicked = select(Part.batch_id).where(Part.clicked_at >= since, gone)
    platforms = select(Chat.platform, func.count()).join(Batch).where(Batch.id.in_(clicked))
    return dict(db.execute(platforms.group_by(Chat.platform)).all()).get(platform, 0)
