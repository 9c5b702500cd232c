"""Hints as diagnostics: pulled by an editor that can, and pushed to any other."""

import logging
from concurrent.futures import Future
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from foreword.lsp.connection import Connection
from foreword.lsp.documents import Document, Documents
from foreword.lsp.moment import Moment, Outdated
from foreword.workspace.proofreader import MOST_HINTS, Proofreader
from foreword.workspace.session import Session
from lmcore.hints.hint import Hint, Kind
from lmcore.precedence import giving_way

_PAUSE_SECONDS = 0.2
"""After a key, checking waits this long, so that it leaves the interpreter to that key's completion."""
_OPTIONS = types.DiagnosticOptions(inter_file_dependencies=False, workspace_diagnostics=False)


def diagnostic(moment: Moment, hint: Hint) -> dict[str, Any]:
    is_faint = hint.kind is Kind.UNUSUAL
    return {
        "range": moment.lines.range(hint.start, hint.end),
        "severity": (
            types.DiagnosticSeverity.Hint if is_faint else types.DiagnosticSeverity.Information
        ).value,
        "code": hint.kind.value,
        "source": "foreword",
        "message": hint.message,
    }


class Diagnostics:
    def __init__(self, connection: Connection, session: Session, documents: Documents) -> None:
        self._connection, self._session, self._documents = connection, session, documents
        self._pushed: dict[str, tuple[Moment, Future[Any]]] = {}
        """The latest text of each document, for an editor that cannot pull."""
        connection.on(types.TEXT_DOCUMENT_DIAGNOSTIC, self._pull, _OPTIONS)

    def document_changed(self, document: Document) -> None:
        if self._connection.can("text_document.diagnostic"):
            return
        earlier = self._pushed.pop(document.uri, None)
        if earlier:
            earlier[1].cancel()
        if document.is_open:
            moment = Moment(self._session, document)
            self._pushed[document.uri] = (
                moment,
                moment.keeper.submit(partial(self._push, moment), _PAUSE_SECONDS),
            )
        elif earlier:  # On the keeper's thread, this cannot overtake the document's last hints.
            nothing = {"uri": document.uri, "diagnostics": []}
            self._session.keeper_of(document.path).submit(
                lambda _: self._connection.tell(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, nothing)
            )

    def folders_changed(self) -> None:
        for document in self._documents.open.values():
            self.document_changed(document)
        self.ask_to_pull()

    def refresh(self) -> None:
        """Any thread may say that unchanged texts could now get other hints."""
        self.ask_to_pull()
        for moment, _ in self._pushed.copy().values():
            moment.keeper.submit(partial(self._push, moment))

    def ask_to_pull(self) -> None:
        if self._documents.open and self._connection.can("workspace.diagnostics.refresh_support"):
            self._connection.workspace_diagnostic_refresh(None)

    def _pull(self, params: types.DocumentDiagnosticParams) -> Future[Any] | dict[str, Any]:
        if not (document := self._documents.open.get(params.text_document.uri)):
            return {"kind": "full", "items": []}
        moment = Moment(self._session, document)

        def report(proofreader: Proofreader) -> dict[str, Any]:
            try:
                return {"kind": "full", "items": self._items(moment, proofreader)}
            except Outdated as error:  # On any other error, editors clear their hints, which would flicker.
                code = types.LSPErrorCodes.ServerCancelled.value
                raise JsonRpcException(error.message, code, {"retriggerRequest": True}) from None

        return moment.keeper.submit(report, 0 if moment.typing_at is None else _PAUSE_SECONDS)

    def _push(self, moment: Moment, proofreader: Proofreader) -> None:
        try:
            params = {
                "uri": moment.uri,
                "version": moment.version,
                "diagnostics": self._items(moment, proofreader),
            }
        except Outdated:
            return
        except Exception as error:
            logging.debug("Checking failed", exc_info=True)
            moment.keeper.warn_once(
                f"Checking stopped on a fault in Foreword ({type(error).__name__}). Please report it."
            )
        else:
            self._connection.tell(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _items(self, moment: Moment, proofreader: Proofreader) -> list[dict[str, Any]]:
        review = moment.review(proofreader)
        if review.is_cut_short:
            name = moment.path or moment.uri
            moment.keeper.warn_once(f"Only the first {MOST_HINTS:,} hints in {name} are shown.")
        items = [diagnostic(moment, hint) for hint in giving_way(moment.settled(review.hints))]
        moment.ensure_current()
        return items
