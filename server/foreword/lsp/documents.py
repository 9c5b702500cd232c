"""The documents that the editor has open."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path
from rapidfuzz.distance import Postfix, Prefix

from foreword.lsp.lines import Lines
from lmcore.predict.draft import Draft
from lmcore.text.buffer import Buffer
from lmcore.text.markup import syntax_for

_WRITABLE_SCHEMES = {"file", "untitled", "vscode-notebook-cell"}
"""Any other, such as `git:`, is a view of something and is left alone."""


def path_of(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.lower().startswith("file:") else None
    return Path(name).resolve() if name and "\0" not in name else None


class Document:
    def __init__(self, uri: str, buffer: Buffer, encoding: str, version: int) -> None:
        self.uri, self.path, self.buffer, self.version = uri, path_of(uri), buffer, version
        self.lines = Lines(buffer, encoding)

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def range(self, start: int, end: int) -> dict[str, Any]:
        ends = (self.lines.position(offset) for offset in (start, end))
        return {
            side: {"line": at[0], "character": at[1]} for side, at in zip(("start", "end"), ends, strict=True)
        }


class Documents:
    def __init__(
        self, draft: Draft, reads_comments: Callable[[Path | None], bool] = lambda path: False
    ) -> None:
        self._draft, self._reads_comments = draft, reads_comments
        self.encoding = "utf-16"
        self.open: dict[str, Document] = {}

    def opened(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self._drop(item.uri)
        syntax = syntax_for(item.uri, item.language_id, self._reads_comments(path_of(item.uri)))
        if syntax and item.uri.partition(":")[0].lower() in _WRITABLE_SCHEMES:
            self.open[item.uri] = Document(
                item.uri, buffer := Buffer(item.text, syntax), self.encoding, item.version
            )
            self._draft.open(buffer)

    def changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (document := self.open.get(params.text_document.uri)):
            return
        document.version = params.text_document.version
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = sorted([document.offset(change.range.start), document.offset(change.range.end)])
                new = change.text
            else:
                start, end, new = _difference(document.buffer.text, change.text)
            document.lines.will_replace(start, end, new)
            self._draft.edit(document.buffer, start, end, new)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self._drop(params.text_document.uri)

    def _drop(self, uri: str) -> None:
        if document := self.open.pop(uri, None):
            self._draft.close(document.buffer)


def _difference(old: str, new: str) -> tuple[int, int, str]:
    """One edit that turns `old` into `new`, for editors that send the whole text."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return head, len(old) - tail, new[head : len(new) - tail]
