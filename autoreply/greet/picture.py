"""Whether the greeting's image could be sent. It is asked before the click, which cannot be taken back."""

from collections.abc import Iterator
from pathlib import Path

from autoreply.phrases import Phrase, phrase

MAX_MEGABYTES = 10

_JPEG = (b"\xff\xd8\xff", b"\xff\xd9")
_MARKS = {".png": (b"\x89PNG\r\n\x1a\n", b"IEND"), ".jpg": _JPEG, ".jpeg": _JPEG}  # of the start and the end


def flaws(image: Path) -> Iterator[Phrase]:
    try:
        if not image.is_file():
            yield phrase("greeting.image_missing", path=str(image))
        elif image.stat().st_size > MAX_MEGABYTES * 2**20:
            yield phrase("greeting.image_too_large", path=str(image), limit=MAX_MEGABYTES)
        elif not _is_whole(image):
            yield phrase("greeting.image_unusable", path=str(image))
    except OSError:
        yield phrase("greeting.image_missing", path=str(image))


def _is_whole(image: Path) -> bool:
    marks, content = _MARKS.get(image.suffix.lower()), image.read_bytes()
    return marks is not None and content.startswith(marks[0]) and marks[1] in content
