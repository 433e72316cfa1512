"""Reads the owner's résumé. A file without real text is refused: a model would invent the rest."""

import io
import logging
import re
import unicodedata
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autoreply.phrases import BadInput
from autoreply.textfile import MissingFile, read_bytes, read_text

if TYPE_CHECKING:
    from pypdf import PageObject

MAX_BYTES = 30 * 2**20
MAX_TEXT_BYTES = 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_PAGES = 30
MAX_CHARACTERS = 50_000

MIN_LETTERS = 8  # one short line
MIN_LETTERS_ON_A_PICTURE = 120  # more than a scanner's or a site's stamp
MAX_WATERMARK_LETTERS = 300
PICTURE_SHARE = 0.25  # of a page; a portrait covers far less

_TEXT_SUFFIXES = {"", ".md", ".markdown", ".txt", ".text"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # a .doc, and also the wrapper of an encrypted .docx
_STAMP = re.compile(r"水印|仅供|机密|扫描全能王|watermark|confidential|scanned (with|by)", re.IGNORECASE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f\xad\u200b\ud800-\udfff\ufeff]")

# PDF fonts often map a character to a ligature or to the radical that looks the same. NFKC alone would
# also change Chinese punctuation, and does not know the simplified radicals.
_LOOK_ALIKES = re.compile("[\u2f00-\u2fdf\uf900-\ufb06]")
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⼾",
    "母民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟户",
)


def read_resume(path: Path) -> str:
    try:
        text = _tidy(_extract(path))
    except MissingFile:
        raise _refusal("missing", path) from None
    if not _letters(text):
        raise _refusal("empty", path)
    if len(text) > MAX_CHARACTERS:
        raise _refusal("too_long", path)
    return text


def _refusal(reason: str, path: Path) -> BadInput:
    return BadInput(f"resume.{reason}", path=str(path))


def _extract(path: Path) -> str:
    data, suffix = read_bytes(path, MAX_BYTES), path.suffix.lower()
    if not data:
        return ""
    if data.startswith(_OLD_OFFICE):
        raise _refusal("encrypted" if "EncryptedPackage".encode("utf-16-le") in data else "format", path)
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        read = _read_pdf
    elif suffix == ".docx" or (data.startswith(b"PK\x03\x04") and b"word/" in data):
        read = _read_docx
    elif suffix in _TEXT_SUFFIXES and not data.startswith(b"{\\rtf"):
        return read_text(path, MAX_TEXT_BYTES)
    else:
        raise _refusal("format", path)
    try:
        return read(io.BytesIO(data), path)
    except BadInput:
        raise
    except Exception as error:  # a damaged file makes the parsers fail in many ways
        raise _refusal("damaged", path) from error


def _tidy(text: str) -> str:
    text = _LOOK_ALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text.translate(_RADICALS))
    return _INVISIBLE.sub("", text).replace("\xa0", " ").strip()


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


@dataclass
class _PdfPage:
    text: str = ""
    level_lines: set[str] = field(default_factory=set)  # not slanted, and without digits such as page numbers
    picture_share: float = 0


def _read_pdf(file: io.BytesIO, path: Path) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it would print a line for each flaw it mends
    reader = PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(""):  # a file that only forbids editing opens with ""
        raise _refusal("encrypted", path)
    if len(reader.pages) > MAX_PAGES:
        raise _refusal("too_long", path)
    pages = [_read_page(page) for page in reader.pages]
    text = "\n".join(page.text for page in pages)
    unmapped = len(re.findall("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]", text))  # from a font without a table
    if unmapped > _letters(text) or not _has_own_text(pages):
        raise _refusal("no_text", path)
    return text


def _read_page(source: "PageObject") -> _PdfPage:
    page = _PdfPage()
    area = abs(source.mediabox.width * source.mediabox.height) or 1

    def note_picture(operator: bytes, _operands: Any, matrix: list[float], _text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):
            page.picture_share += abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) / area

    def note_text(text: str, matrix: list[float], text_matrix: list[float], *_font: Any) -> None:
        run, rise = (abs(text_matrix[0] * matrix[at] + text_matrix[1] * matrix[at + 2]) for at in (0, 1))
        if min(run, rise) <= 0.1 * max(run, rise):
            page.level_lines.update(re.sub(r"\d", "", line).strip() for line in text.splitlines())

    page.text = source.extract_text(visitor_operand_before=note_picture, visitor_text=note_text).strip()
    return page


def _has_own_text(pages: list[_PdfPage]) -> bool:
    """Whether enough is left without what a watermark may be: slanted, on every page, or said again."""
    lines = set().union(*(page.level_lines for page in pages))
    on_every_page = lines.intersection(*(page.level_lines for page in pages))
    if len(pages) > 1 and _letters("".join(on_every_page)) <= MAX_WATERMARK_LETTERS:
        lines -= on_every_page
    words = {word for line in lines if not _STAMP.search(line) for word in line.split()}
    pictured = any(page.picture_share >= PICTURE_SHARE for page in pages)
    return _letters("".join(words)) >= (MIN_LETTERS_ON_A_PICTURE if pictured else MIN_LETTERS)


def _read_docx(file: io.BytesIO, path: Path) -> str:
    import docx
    from docx.opc.constants import RELATIONSHIP_TYPE

    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise _refusal("too_long", path)
    document = docx.Document(file)

    def margin(kind: str) -> list[str]:
        parts = [link.target_part for link in document.part.rels.values() if link.reltype == kind]
        return list(dict.fromkeys(line for part in parts for line in _paragraphs(part.element)))

    body = _paragraphs(document.element)
    if not _letters("".join(body)):
        raise _refusal("no_text" if document.element.xpath("//w:drawing | //w:pict") else "empty", path)
    return "\n".join([*margin(RELATIONSHIP_TYPE.HEADER), *body, *margin(RELATIONSHIP_TYPE.FOOTER)])


def _paragraphs(root: Any) -> list[str]:
    """Every paragraph under `root`, including those in tables and text boxes, in the file's order."""
    from docx.oxml.ns import qn

    # Word keeps a second copy of each text box for old readers, and of text that was moved.
    copy = "ancestor::*[local-name()='Fallback'] or ancestor::w:moveFrom or ancestor::w:del"
    runs: dict[Any, list[str]] = {paragraph: [] for paragraph in root.iter(qn("w:p"))}
    for run in root.xpath(f"//w:p//w:r[not({copy})]"):
        runs[next(run.iterancestors(qn("w:p")))].append(run.text)
    lines = ("".join(texts).replace("\n", " ").strip() for texts in runs.values())
    return [line for line in lines if line]
