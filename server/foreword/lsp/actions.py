"""What can be done about a hint: its fixes, dismissing it, and accepting its word."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from lsprotocol import types

from foreword.lsp.connection import Connection
from foreword.lsp.diagnostics import diagnostic
from foreword.lsp.documents import Documents
from foreword.lsp.snapshot import DocumentSnapshot
from foreword.lsp.uris import path_of
from foreword.user.decisions import Decisions
from foreword.workspace.proofreader import Proofreader
from foreword.workspace.session import Session
from lmcore.errors import InputError
from lmcore.hints.hint import Hint
from lmcore.hints.kinds import Subject

_DISMISS, _ACCEPT = "foreword.dismiss", "foreword.acceptWord"
_QUICK_FIX = types.CodeActionKind.QuickFix


class Actions:
    def __init__(
        self, connection: Connection, session: Session, documents: Documents, on_decision: Callable[[], None]
    ) -> None:
        self._connection, self._session, self._documents = connection, session, documents
        self._on_decision = on_decision
        connection.on(types.TEXT_DOCUMENT_CODE_ACTION, self._asked, types.CodeActionOptions([_QUICK_FIX]))
        connection.on_command(_DISMISS, partial(self._decide, Decisions.dismiss), count=3)
        connection.on_command(_ACCEPT, partial(self._decide, Decisions.accept), count=2)

    def _asked(self, params: types.CodeActionParams) -> Future[Any] | None:
        document, only = self._documents.open.get(params.text_document.uri), params.context.only
        if not document or (only and _QUICK_FIX not in only):
            return None
        snapshot = DocumentSnapshot(self._session, document)
        return snapshot.submit(partial(self._actions, snapshot, params))

    def _actions(
        self, snapshot: DocumentSnapshot, params: types.CodeActionParams, proofreader: Proofreader
    ) -> list[dict[str, Any]]:
        """The diagnostics that the editor sends along may be of an older text, and are not used."""
        hints = snapshot.review(proofreader).hints
        if params.context.trigger_kind == types.CodeActionTriggerKind.Automatic:
            hints = snapshot.settled(hints)
        start, end = snapshot.offset(params.range.start), snapshot.offset(params.range.end)
        hints = [hint for hint in hints if hint.start <= end and start <= hint.end]
        hints.sort(key=lambda hint: (hint.start, hint.end) != (start, end))
        actions = [self._fix(snapshot, hint, fix) for hint in hints for fix in hint.fixes]
        for hint in hints:
            text = _quoted(snapshot.text[hint.start : hint.end])
            title = f"Dismiss this hint on {text}" if len(hints) > 1 else "Dismiss this hint"
            actions.append(_command(snapshot, hint, title, _DISMISS, hint.kind.value, hint.context))
            if hint.kind.subject is Subject.WORD:
                actions.append(_command(snapshot, hint, f"Always accept {text}", _ACCEPT, hint.word))
        snapshot.ensure_current()
        return actions

    def _fix(self, snapshot: DocumentSnapshot, hint: Hint, fix: str) -> dict[str, Any]:
        edits = [{"range": snapshot.lines.range(hint.start, hint.end), "newText": fix}]
        edit: dict[str, Any] = {"changes": {snapshot.uri: edits}}
        if self._connection.can("workspace.workspace_edit.document_changes"):
            document = {"uri": snapshot.uri, "version": snapshot.version}
            edit = {"documentChanges": [{"textDocument": document, "edits": edits}]}
        old = _quoted(snapshot.text[hint.start : hint.end])
        title = f"Change {old} to {_quoted(fix)}" if fix.strip() else f"Remove {old}"
        return {**_action(snapshot, hint, title), "isPreferred": fix == hint.fixes[0], "edit": edit}

    def _decide(self, decide: Callable[..., None], uri: str, *what: str) -> Future[Any]:
        def record(proofreader: Proofreader) -> None:
            try:
                decide(proofreader.decisions, *what)
            except InputError as error:
                self._connection.warn(str(error))
            else:
                self._on_decision()

        return self._session.worker_of(path_of(uri)).submit(record)


def _action(snapshot: DocumentSnapshot, hint: Hint, title: str) -> dict[str, Any]:
    return {"title": title, "kind": _QUICK_FIX.value, "diagnostics": [diagnostic(snapshot, hint)]}


def _command(
    snapshot: DocumentSnapshot, hint: Hint, title: str, name: str, *arguments: str
) -> dict[str, Any]:
    command = {"title": title, "command": name, "arguments": [snapshot.uri, *arguments]}
    return {**_action(snapshot, hint, title), "command": command}


def _quoted(text: str) -> str:
    return f"“{' '.join(text.split())}”"
