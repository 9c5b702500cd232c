"""A word processor's document in, the masked text of its body out."""

import io
from pathlib import Path

from foreword.workspace.sources.archive import Archive, unzipped
from lmcore.text.masks import BREAK, OPAQUE, sanitise
from lmcore.text.secrets import hide_secrets

_DOCX_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "oMath": OPAQUE}
_DOCX_HIDDEN = {"del", "moveFrom", "pPr", "rt", "oMath", "Fallback", "txbxContent"}
_ODT_MARKS = {"s": " ", "tab": " ", "line-break": " ", "object": OPAQUE}
_ODT_HIDDEN = {
    "tracked-changes", "annotation", "note", "frame", "ruby-text", "number", "table-of-content",
    "master-styles",
}  # fmt: skip
_PARAGRAPHS = ("p", "h")


def read_docx(path: Path) -> str:
    with unzipped(path) as archive:
        return _body(archive, _main_part(archive), ("t",), _DOCX_MARKS, _DOCX_HIDDEN)


def read_odt(path: Path) -> str:
    with unzipped(path) as archive:
        return _body(archive, "content.xml", _PARAGRAPHS, _ODT_MARKS, _ODT_HIDDEN)


def _main_part(archive: Archive) -> str:
    name = "word/document.xml"

    def start(_tag: str, attributes: dict[str, str]) -> None:
        nonlocal name
        if attributes.get("Type", "").endswith("/officeDocument"):
            name = attributes.get("Target", name).lstrip("/")

    if "_rels/.rels" in archive:
        archive.parse("_rels/.rels", start)
    return name


def _body(
    archive: Archive, part: str, holders: tuple[str, ...], marks: dict[str, str], hidden: set[str]
) -> str:
    """Text counts inside `holders` and outside `hidden`. `marks` are the tags that stand for a character."""
    body = io.StringIO()
    hiding = holding = 0

    def start(tag: str, _attributes: dict[str, str]) -> None:
        nonlocal hiding, holding
        if not hiding and tag in marks:
            body.write(marks[tag])
        hiding += tag in hidden
        holding += tag in holders

    def end(tag: str) -> None:
        nonlocal hiding, holding
        if not hiding and tag in _PARAGRAPHS:
            body.write(BREAK)
        hiding -= tag in hidden
        holding -= tag in holders

    def text(data: str) -> None:
        if holding and not hiding:
            body.write(sanitise(data).replace("\n", " ").replace("\u00ad", ""))

    archive.parse(part, start, end, text)
    return hide_secrets(whole := body.getvalue(), whole)
