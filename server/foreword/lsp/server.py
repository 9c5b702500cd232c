"""The server's parts, wired together."""

import gc
import logging
import os
import sys
from contextlib import suppress
from functools import partial
from importlib.metadata import version

from lsprotocol import types

from foreword.lsp import completion, hover
from foreword.lsp.actions import Actions
from foreword.lsp.commands import Commands
from foreword.lsp.connection import Connection
from foreword.lsp.diagnostics import Diagnostics
from foreword.lsp.documents import Documents
from foreword.lsp.folders import Folders
from foreword.lsp.progress import reporter
from foreword.workspace.session import Session

_SWITCH_SECONDS = 0.0002
"""How long a background thread may keep the interpreter from a key press. Python's default is 5 ms."""


def serve() -> None:
    # Whatever any library prints goes to standard error, and only the protocol to standard output.
    outgoing = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if os.environ.get("FOREWORD_DEBUG"):
        logging.basicConfig(level=logging.DEBUG)
        logging.getLogger("pygls").setLevel(logging.WARNING)
        logging.getLogger("watchfiles").setLevel(logging.WARNING)
    else:
        logging.disable()  # pygls logs tracebacks, and messages that hold the writer's text.
    sys.setswitchinterval(_SWITCH_SECONDS)

    connection = Connection(version("foreword"))
    session = Session(partial(reporter, connection))
    documents = Documents(session.draft, lambda path: session.settings_of(path).comments)
    folders = Folders(connection, session)
    diagnostics = Diagnostics(connection, session, documents)

    def initialize(params: types.InitializeParams) -> None:
        documents.encoding = types.PositionEncodingKind(connection.workspace.position_encoding).value
        folders.prepare(params)

    def saved(params: types.DidSaveTextDocumentParams) -> None:
        folders.saved(params)
        documents.saved(params)
        diagnostics.ask_to_pull()  # A save ends typing, which may have held a hint back.

    session.on_change, documents.on_change = diagnostics.refresh, diagnostics.document_changed
    folders.on_change = diagnostics.folders_changed
    Actions(connection, session, documents, diagnostics.refresh)
    Commands(connection, session, documents, diagnostics.refresh)
    connection.keep_documents(documents)
    connection.on(types.TEXT_DOCUMENT_DID_SAVE, saved)
    connection.on(types.TEXT_DOCUMENT_HOVER, partial(hover.hover, session, documents))
    connection.on(types.INITIALIZE, initialize)
    connection.on(types.INITIALIZED, lambda _: folders.open())
    connection.on(
        types.TEXT_DOCUMENT_COMPLETION, partial(completion.complete, session, documents), completion.OPTIONS
    )
    connection.on(
        types.TEXT_DOCUMENT_INLINE_COMPLETION,
        partial(completion.ghost, session, documents),
        types.InlineCompletionOptions(),
    )
    gc.freeze()  # The collector's pauses grow with what it has to look through.
    try:
        with suppress(BrokenPipeError):
            connection.run(sys.stdin.buffer, outgoing)
    finally:
        session.close()
