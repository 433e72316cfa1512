"""Reads the owner's files, however their editor saved them."""

import io
import math
import stat
import sys
from pathlib import Path

from charset_normalizer import from_bytes

from autoreply.phrases import BadInput

ENCODINGS = ["utf_8", "utf_16", "gb18030"]  # in order of preference; GB18030 is Chinese Windows' "ANSI"


class MissingFile(BadInput):
    def __init__(self, path: Path) -> None:
        super().__init__("textfile.missing", path=str(path))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # opening a pipe would wait for ever
            raise BadInput("textfile.not_a_file", path=str(path))
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise MissingFile(path) from None
    except OSError as error:
        raise BadInput("textfile.unreadable", path=str(path), detail=error.strerror) from error
    return _within(data, max_bytes, path)


def _within(data: bytes, max_bytes: int, path: Path) -> bytes:
    if len(data) > max_bytes:
        raise BadInput("textfile.too_large", path=str(path), limit=f"{max_bytes / 2**20:.3g} MB")
    return data


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, with "\\n" for every line ending and no byte-order mark."""
    return _decoded(read_bytes(path, max_bytes), path)


def read_input(path: Path, max_bytes: int) -> str:
    """As `read_text`, but "-" is standard input."""
    if str(path) != "-":
        return read_text(path, max_bytes)
    return _decoded(_within(sys.stdin.buffer.read(max_bytes + 1), max_bytes, path), path)


def _decoded(data: bytes, path: Path) -> str:
    # The library's ranking by how natural a text looks would misjudge short or odd ones.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match):
        line = data.decode("utf-8", "replace").replace("\0", "\ufffd").partition("\ufffd")[0].count("\n") + 1
        raise BadInput("textfile.not_text", path=str(path), line=line)
    return io.StringIO(str(match).lstrip("\ufeff"), newline=None).read()
