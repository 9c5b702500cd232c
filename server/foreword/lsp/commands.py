"""The commands behind an editor's menu: pause, rebuild and the report."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from foreword.lsp.connection import Connection
from foreword.lsp.documents import Documents
from foreword.workspace import home
from foreword.workspace.proofreader import Proofreader
from foreword.workspace.session import Session
from lmcore.text.buffer import Buffer


class Commands:
    def __init__(
        self, connection: Connection, session: Session, documents: Documents, on_pause: Callable[[], None]
    ) -> None:
        self._session, self._documents, self._on_pause = session, documents, on_pause
        connection.on_command("foreword.pause", self._pause, count=1, kind=bool)
        connection.on_command("foreword.rebuild", self._rebuild, count=0)
        connection.on_command("foreword.report", self._report, count=1)

    def _pause(self, is_paused: bool) -> None:
        self._session.is_paused = is_paused
        self._on_pause()

    def _rebuild(self) -> None:
        for keeper in self._session.keepers.values():
            keeper.rebuild()

    def _report(self, uri: str) -> Future[Any]:
        from foreword.report import assess, write_report

        if not (document := self._documents.open.get(uri)):
            raise JsonRpcInvalidParams("A report needs an open document of prose.")
        text, syntax, path = document.buffer.text, document.buffer.syntax, document.path

        def write(proofreader: Proofreader) -> str:
            home.make_private((page := home.report_file()).parent)
            write_report(
                [assess(path.name if path else "Untitled", Buffer(text, syntax), path, proofreader)], page
            )
            return str(page)

        return self._session.keeper_of(path).submit(write)
