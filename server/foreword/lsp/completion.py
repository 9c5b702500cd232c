"""Suggestions as a completion list, and as ghost text.

The answers are plain JSON: building and converting lsprotocol's objects takes longer than predicting.
"""

import re
from typing import Any

from lsprotocol import types

from foreword.lsp.documents import Document, Documents
from foreword.workspace.session import Session
from lmcore.predict.eagerness import choose_ghost, opens_unasked

OPTIONS = types.CompletionOptions(trigger_characters=[" "])
_BARE_LINE = re.compile(r"(?:\A|[\r\n])[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])(?: \[.\])?[ \t]+)?\Z")
_BARE_LINE_REACH = 60


def complete(session: Session, documents: Documents, params: types.CompletionParams) -> dict[str, Any]:
    items: list[dict[str, Any]] = []
    if document := documents.open.get(params.text_document.uri):
        offset = document.offset(params.position)
        suggestions = session.suggest(document.buffer, document.path, offset)
        is_unasked = (
            params.context and params.context.trigger_kind == types.CompletionTriggerKind.TriggerCharacter
        )
        if is_unasked and not opens_unasked(
            suggestions, _eagerness(session, document), _is_line_bare(document, offset)
        ):
            suggestions = []
        ranges = {span: document.range(*span) for span in {(s.start, s.end) for s in suggestions}}
        typed = document.buffer[suggestions[0].start : offset] if suggestions else ""
        items = [
            {
                "label": suggestion.text.rstrip(),
                "kind": types.CompletionItemKind.Text.value,
                "sortText": f"{rank:02}",
                # Editors re-sort by a fuzzy score; a filterText equal to what was typed ties every item.
                "filterText": typed,
                "textEdit": {"range": ranges[suggestion.start, suggestion.end], "newText": suggestion.text},
            }
            for rank, suggestion in enumerate(suggestions)
        ]
    return {"isIncomplete": True, "items": items}


def ghost(session: Session, documents: Documents, params: types.InlineCompletionParams) -> dict[str, Any]:
    if document := documents.open.get(params.text_document.uri):
        offset = document.offset(params.position)
        is_asked = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
        eagerness = "always" if is_asked else _eagerness(session, document)
        is_welcome = eagerness == "always" or not _is_line_bare(document, offset)
        if is_welcome and not document.buffer[offset : offset + 1].isalnum():
            suggestions = session.suggest(document.buffer, document.path, offset)
            typed = document.buffer[suggestions[0].start : offset] if suggestions else ""
            if chosen := choose_ghost(suggestions, typed, eagerness):
                return {"items": [{"insertText": chosen.text, "range": document.range(chosen.start, offset)}]}
    return {"items": []}


def _eagerness(session: Session, document: Document) -> str:
    return session.keeper_of(document.path).workspace.settings.eagerness


def _is_line_bare(document: Document, offset: int) -> bool:
    return bool(_BARE_LINE.search(document.buffer[max(offset - _BARE_LINE_REACH, 0) : offset]))
