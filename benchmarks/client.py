"""A blocking LSP client with no threads of its own, so that it adds little to what it times."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

FOREWORD = (sys.executable, "-m", "foreword")
_IDLE_SECONDS = 0.3


def megabytes(pid: int, field: str = "VmHWM") -> float:
    """A process's resident memory: the most so far, or another field of its status."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) * 1024 / 1e6


class Client:
    def __init__(self, root: Path, home: Path, command: Sequence[str] = (*FOREWORD, "serve")) -> None:
        pipe, self.root, self._number = subprocess.PIPE, root, 0
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env={**os.environ, "FOREWORD_HOME": str(home)}
        )
        self.awaited: set[int] = set()
        """The requests that have not been answered."""
        self.words_learnt, self.is_ready = 0, False
        assert self.process.stdin and self.process.stdout
        self._to, self._from = self.process.stdin, self.process.stdout
        capabilities: dict[str, Any] = {
            "textDocument": {"diagnostic": {}},
            "experimental": {"forewordStatus": True},
        }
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
            if message.get("method") == "foreword/status":
                self.words_learnt, self.is_ready = (
                    message["params"]["words"],
                    not message["params"]["learning"],
                )
            elif "method" not in message:
                self.awaited.discard(message["id"])
                if message["id"] == number:
                    return message["result"]

    def ask(self, method: str, **params: Any) -> int:
        """Send a request without waiting for its answer."""
        self._number += 1
        self.awaited.add(self._number)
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

    def type(self, uri: str, line: int, column: int, keys: Iterable[str]) -> Iterator[float]:
        """The seconds from each key to its list. Each is pressed when its time is asked for."""
        for version, key in enumerate(keys, 1):
            at, began = {"line": line, "character": column}, time.perf_counter()
            changes = [{"range": {"start": at, "end": at}, "text": key}]
            self.notify(
                "textDocument/didChange",
                textDocument={"uri": uri, "version": version},
                contentChanges=changes,
            )
            line, column = (line + 1, 0) if key == "\n" else (line, column + 1)
            self.complete(uri, line, column)
            yield time.perf_counter() - began

    @property
    def pids(self) -> list[int]:
        """The server's, and then its children's."""
        children = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True).stdout
        return [self.process.pid, *map(int, children.split())]

    def wait_until_idle(self) -> None:
        """Until the server and its children have used no processor time for a while. It needs Linux."""
        last: list[list[str]] = []
        while (ticks := [Path(f"/proc/{pid}/stat").read_text().split()[13:15] for pid in self.pids]) != last:
            last = ticks
            time.sleep(_IDLE_SECONDS)

    def close(self) -> None:
        self._to.close()
        self.process.wait()

    def _send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._to.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._to.flush()
