"""Suggestions as a completion list."""

from typing import Any

from lsprotocol import types

from foreword.lsp.documents import Documents
from foreword.workspace.session import Session

OPTIONS = types.CompletionOptions(trigger_characters=[" "])


def complete(session: Session, documents: Documents, params: types.CompletionParams) -> dict[str, Any]:
    """The answer is plain JSON: building and converting lsprotocol's objects takes longer than predicting."""
    items: list[dict[str, Any]] = []
    if document := documents.open.get(params.text_document.uri):
        offset = document.offset(params.position)
        suggestions = session.suggest(document.buffer, document.path, offset)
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
