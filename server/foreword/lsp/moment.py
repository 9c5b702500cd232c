"""A document as it stood at one moment, which a keeper's thread can check while the typing goes on."""

from functools import cached_property

import regex
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from foreword.lsp.documents import Document
from foreword.lsp.lines import Lines
from foreword.workspace.proofreader import Proofreader, Review
from foreword.workspace.session import Session
from lmcore.hints.hint import Hint, Kind
from lmcore.text.markup import is_source_code
from lmcore.text.words import WORD_AFTER, WORD_BEFORE

_GAP_BEFORE = regex.compile(r"(?r)[ \t,*_-]*(?:\r?\n[ \t>]*)?")
"""What may part two words of a sentence that is still being written."""


class Outdated(JsonRpcException):
    CODE = types.LSPErrorCodes.ContentModified.value
    MESSAGE = "The text has changed."


class Moment:
    """Made on the thread that answers requests, and from then on used only on the keeper's."""

    def __init__(self, session: Session, document: Document) -> None:
        self._document, self._revision = document, document.revision
        self.uri, self.path, self.version = document.uri, document.path, document.version
        self.pieces, self.typing_at = tuple(document.buffer.pieces), document.typing_at
        self.keeper, self._session = session.keeper_of(document.path), session

    @cached_property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text, self._document.encoding)

    @property
    def is_checked(self) -> bool:
        settings = self.keeper.workspace.settings
        is_prose = settings.comments or not is_source_code(self.pieces[0].syntax)
        return settings.hints_enabled and is_prose and not self._session.is_paused

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def ensure_current(self) -> None:
        if self._document.revision != self._revision or self.keeper.is_stopping:
            raise Outdated

    def review(self, proofreader: Proofreader) -> Review:
        self.ensure_current()
        return (
            proofreader.review(self.pieces, self.path, self.ensure_current) if self.is_checked else Review([])
        )

    def settled(self, hints: list[Hint]) -> list[Hint]:
        """Without those on the word being typed, or on the one before, which the next may yet make right."""
        if self.typing_at is None or not hints:
            return hints
        text, cursor = self.text, self.typing_at
        start = _reach_back(WORD_BEFORE, text, cursor)
        end = after.end() if (after := WORD_AFTER.match(text, cursor)) else cursor
        earlier = _reach_back(WORD_BEFORE, text, _reach_back(_GAP_BEFORE, text, start))
        return [
            hint
            for hint in hints
            if hint.start > end or hint.end <= (start if hint.kind is Kind.SPELLING else earlier)
        ]


def _reach_back(backward_pattern: regex.Pattern[str], text: str, offset: int) -> int:
    return match.start() if (match := backward_pattern.match(text, 0, offset)) else offset
