"""Column types for values that SQLite has no type for."""

import dataclasses
import json
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import DateTime, Dialect, Enum, Text, TypeDecorator

from autoreply.contract import Job, Posting
from autoreply.phrases import Phrase


class Moment(TypeDecorator[datetime]):
    """Stored as UTC, because SQLite drops the offset."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class JobJson(TypeDecorator[Job]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Job | None, dialect: Dialect) -> str | None:
        return json.dumps(dataclasses.asdict(value), ensure_ascii=False) if value else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> Job | None:
        return Job(**json.loads(value)) if value else None


class PostingJson(TypeDecorator[Posting]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Posting | None, dialect: Dialect) -> str | None:
        return json.dumps(dataclasses.asdict(value), ensure_ascii=False) if value else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> Posting | None:
        fields = json.loads(value) if value else None
        return Posting(**fields | {"job": Job(**fields["job"])}) if fields else None


class Phrases(TypeDecorator[tuple[Phrase, ...]]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[Phrase, ...] | None, dialect: Dialect) -> str:
        return json.dumps(value or (), ensure_ascii=False, default=dataclasses.asdict)

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Phrase, ...]:
        return tuple(json.loads(value or "[]", object_hook=_revive))


def _revive(fields: dict[str, Any]) -> Any:
    return Phrase(**fields) if fields.keys() == {"code", "values"} else fields


def by_value(names: type[StrEnum]) -> Enum:
    return Enum(names, native_enum=False, length=32, values_callable=lambda each: list(map(str, each)))
