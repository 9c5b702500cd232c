"""How probable the word under the pointer is, and why."""

import re
from concurrent.futures import Future
from typing import Any

from lsprotocol import types

from foreword.lsp.connection import Connection
from foreword.lsp.documents import Documents
from foreword.lsp.snapshot import DocumentSnapshot
from foreword.workspace.proofreader import Proofreader
from foreword.workspace.session import Session
from lmcore.hints.hint import Explanation

_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$#!]")


def hover(
    connection: Connection, session: Session, documents: Documents, params: types.HoverParams
) -> Future[Any] | None:
    if not (document := documents.open.get(params.text_document.uri)):
        return None
    snapshot, offset = DocumentSnapshot(session, document), document.offset(params.position)
    preferred = connection.declared("text_document.hover.content_format") or ()
    kind = next(
        (known for known in preferred if isinstance(known, types.MarkupKind)), types.MarkupKind.Markdown
    )
    index = document.buffer.index_at(offset)
    piece, origin = snapshot.pieces[index], int(document.buffer.starts[index])

    def explain(proofreader: Proofreader) -> types.Hover | None:
        snapshot.ensure_current()
        if not snapshot.is_checked or not (
            found := proofreader.explain(piece, offset - origin, snapshot.path)
        ):
            return None
        start, end = found.surprise.start, found.surprise.end
        ends = [types.Position(*snapshot.lines.position(origin + at)) for at in (start, end)]
        content = types.MarkupContent(kind, _describe(piece.text[start:end], found, kind))
        return types.Hover(content, types.Range(*ends))

    return snapshot.submit(explain)


def _describe(word: str, explanation: Explanation, kind: types.MarkupKind) -> str:
    is_markdown, surprise = kind is types.MarkupKind.Markdown, explanation.surprise

    def shown(text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>" if is_markdown else r"\g<0>", " ".join(text.split()))

    likelier = ", ".join(f"{shown(other)} ({_chance(chance)})" for other, chance in explanation.likelier)
    bold = "**" if is_markdown else ""
    paragraphs = [
        f"{bold}{shown(word)}{bold}: probability {_chance(surprise.probability)} here.",
        shown(surprise.evidence),
        likelier and f"Likelier: {likelier}.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _chance(probability: float) -> str:
    if probability >= 0.01:
        return f"{probability:.0%}"
    if probability < 1e-9:
        return "under 1 in a billion"
    return f"1 in {float(f'{1 / probability:.2g}'):,.0f}"
