"""Reading the text that a .docx or .odt document shows in its body."""

import io
from pathlib import Path

from foreword.user.sources.archive import Archive, unzipped
from lmcore.text.masks import BREAK, OPAQUE, sanitise
from lmcore.text.secrets import hide_secrets

Attributes = dict[str, str]

_PARAGRAPHS = "p", "h"
_ROWS, _CELLS, _TABLES = ("tr", "table-row"), ("tc", "table-cell", "covered-table-cell"), ("tbl", "table")
_LAYOUT = str.maketrans("\t\n", 2 * BREAK)


def read_docx(path: Path) -> str:
    with unzipped(path) as archive:
        return _Docx().read(archive, _main_part(archive), "word/styles.xml")


def read_odt(path: Path) -> str:
    with unzipped(path) as archive:
        return _Odt().read(archive, "content.xml", "styles.xml")


def _main_part(archive: Archive) -> str:
    name = "word/document.xml"

    def start(_tag: str, attributes: Attributes) -> None:
        nonlocal name
        if attributes.get("Type", "").endswith("/officeDocument"):
            name = attributes.get("Target", name).lstrip("/")

    if "_rels/.rels" in archive:
        archive.parse("_rels/.rels", start)
    return name


class _Reader:
    """Writes each row of a table as a line with tabs, so that a column of passwords can be found."""

    holders: tuple[str, ...]
    """The elements whose text counts."""
    marks: dict[str, str]
    """The elements that stand for a character."""
    skipped: frozenset[str]

    def __init__(self) -> None:
        self._body = io.StringIO()
        self.tags = [""]
        self.is_hidden = [False]
        """For each open element, whether its formatting hides it."""
        self.style = ""
        """The one that is being defined."""
        self.hides: dict[str, bool] = {}
        self.parents: dict[str, str] = {}
        self._skipping = self._holding = 0

    def read(self, archive: Archive, body: str, styles: str) -> str:
        if styles in archive:
            archive.parse(styles, self._start, self._end)
        self._body = io.StringIO()
        archive.parse(body, self._start, self._end, self._text)
        return hide_secrets(whole := self._body.getvalue(), whole.translate(_LAYOUT))

    def format(self, tag: str, attributes: Attributes) -> None:
        """Note what the element that has just opened says about hidden text."""
        raise NotImplementedError

    def style_hides(self, name: str | None) -> bool:
        seen = set()
        while name and name not in self.hides and name not in seen:
            seen.add(name)
            name = self.parents.get(name)
        return self.hides.get(name or "", False)

    def _start(self, tag: str, attributes: Attributes) -> None:
        self.tags.append(tag)
        self.is_hidden.append(self.is_hidden[-1])
        self.format(tag, attributes)
        if not self._skipping and not self.is_hidden[-1]:
            self._body.write("\n" if tag in _ROWS else self.marks.get(tag, ""))
        self._skipping += tag in self.skipped
        self._holding += tag in self.holders

    def _end(self, tag: str) -> None:
        if not self._skipping:
            self._body.write(
                BREAK * (tag in _PARAGRAPHS) + "\t" * (tag in _CELLS) + "\n\n" * (tag in _TABLES)
            )
        self._skipping -= tag in self.skipped
        self._holding -= tag in self.holders
        del self.tags[-1], self.is_hidden[-1]

    def _text(self, data: str) -> None:
        if self._holding and not self._skipping and not self.is_hidden[-1]:
            self._body.write(sanitise(data).replace("\n", " ").replace("\t", " ").replace("\u00ad", ""))


class _Docx(_Reader):
    holders = ("t",)
    marks = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "oMath": OPAQUE}  # noqa: RUF012
    skipped = frozenset(["del", "moveFrom", "pPr", "rt", "oMath", "Fallback", "txbxContent"])

    def format(self, tag: str, attributes: Attributes) -> None:
        """A property stands two levels below the run, paragraph or style that has it."""
        value, owner = attributes.get("val"), self.tags[-3:][0]
        is_on = value not in ("0", "false", "off")
        if tag == "style":
            self.style = attributes.get("styleId", "")
        elif tag == "gridSpan" and value in tuple("23456789"):
            self._body.write("\t" * (int(value) - 1))
        elif tag == "basedOn" and value:
            self.parents[self.style] = value
        elif (tag, owner) == ("vanish", "style"):
            self.hides[self.style] = is_on
        elif (tag, owner) == ("vanish", "r"):
            self.is_hidden[-3] = is_on
        elif (tag, owner) in (("rStyle", "r"), ("pStyle", "p")):
            self.is_hidden[-3] |= self.style_hides(value)


class _Odt(_Reader):
    holders = _PARAGRAPHS
    marks = {"s": " ", "tab": " ", "line-break": " ", "object": OPAQUE}  # noqa: RUF012
    skipped = frozenset([
        "tracked-changes", "annotation", "note", "frame", "ruby-text", "number", "table-of-content",
        "master-styles", "hidden-text",
    ])  # fmt: skip

    def format(self, tag: str, attributes: Attributes) -> None:
        is_off = attributes.get("display") in ("none", "condition")
        if tag == "style":
            self.style = attributes.get("name", "")
            self.parents[self.style] = attributes.get("parent-style-name", "")
        elif tag == "text-properties" and "display" in attributes:
            self.hides[self.style] = is_off
        elif tag == "hidden-paragraph":
            self.is_hidden[-2] |= attributes.get("is-hidden") != "false"
        elif (tag == "section" and is_off) or self.style_hides(attributes.get("style-name")):
            self.is_hidden[-1] = True
