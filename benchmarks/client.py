"""A blocking LSP client with no threads of its own, so that it adds little to what it times."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

FOREWORD = (sys.executable, "-m", "foreword")


class Client:
    def __init__(self, root: Path, home: Path, command: Sequence[str] = (*FOREWORD, "serve")) -> None:
        pipe, self.root, self._number = subprocess.PIPE, root, 0
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env={**os.environ, "FOREWORD_HOME": str(home)}
        )
        assert self.process.stdin and self.process.stdout
        self._to, self._from = self.process.stdin, self.process.stdout
        capabilities: dict[str, Any] = {"textDocument": {"diagnostic": {}}}
        self.request("initialize", processId=None, rootUri=root.as_uri(), capabilities=capabilities)
        self.notify("initialized")

    def notify(self, method: str, **params: Any) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, **params: Any) -> Any:
        number = self.ask(method, **params)
        while True:
            length = int(self._from.readline().split(b":")[1])
            while self._from.readline().strip():
                pass
            message = json.loads(self._from.read(length))
            if message.get("id") == number and "method" not in message:
                return message["result"]

    def ask(self, method: str, **params: Any) -> int:
        """Send a request without waiting for its answer."""
        self._number += 1
        self._send({"id": self._number, "method": method, "params": params})
        return self._number

    def open(self, name: str, text: str) -> str:
        uri = (self.root / name).as_uri()
        self.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "languageId": "", "version": 0, "text": text}
        )
        return uri

    def complete(self, uri: str, line: int, column: int) -> list[str]:
        at = {"line": line, "character": column}
        answer = self.request("textDocument/completion", textDocument={"uri": uri}, position=at)
        return [item["label"] for item in answer["items"]]

    def type(self, uri: str, line: int, column: int, keys: str) -> list[float]:
        """The seconds from each key to its list."""
        seconds = []
        for place, key in enumerate(keys, column):
            at, began = {"line": line, "character": place}, time.perf_counter()
            changes = [{"range": {"start": at, "end": at}, "text": key}]
            self.notify(
                "textDocument/didChange", textDocument={"uri": uri, "version": place}, contentChanges=changes
            )
            self.complete(uri, line, place + 1)
            seconds.append(time.perf_counter() - began)
        return seconds

    def close(self) -> None:
        self._to.close()
        self.process.wait()

    def _send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._to.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._to.flush()
