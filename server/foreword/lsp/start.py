"""Setting the process up, before the server's slow imports."""

import gc
import json
import logging
import os
import sys
from contextlib import suppress
from io import BufferedReader, FileIO
from pathlib import Path
from select import select

from foreword.config import home
from foreword.index.read_ahead import read_ahead
from foreword.lsp.uris import path_of

_SWITCH_SECONDS = 0.0002
"""How long a background thread may keep the interpreter from a key press. Python's default is 5 ms."""
_FIRST_MESSAGE_BYTES = 1 << 16


def start() -> None:
    incoming = BufferedReader(FileIO(sys.stdin.fileno(), closefd=False), _FIRST_MESSAGE_BYTES)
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

    # Importing the protocol's types keeps one core busy for half a second. Another can read the counts meanwhile.
    if root := root_named_in(_sent_so_far(incoming)):
        read_ahead(home.model_file(root))
    read_ahead(home.personal_file())
    gc.disable()
    from foreword.lsp.server import serve

    gc.freeze()  # The collector's pauses grow with what it has to look through.
    gc.enable()
    serve(incoming, outgoing)


def _sent_so_far(incoming: "BufferedReader[FileIO]") -> bytes:
    """Windows cannot ask whether a pipe is empty, so there it waits. Editors send their first message at once."""
    return incoming.peek() if os.name == "nt" or select([incoming], [], [], 0)[0] else b""


def root_named_in(opening: bytes) -> Path | None:
    """The first folder, if what the editor has sent so far is a whole `initialize`."""
    body = opening.partition(b"\r\n\r\n")[2].decode(errors="replace")
    with suppress(ValueError, OSError, RuntimeError):
        match json.JSONDecoder().raw_decode(body)[0]:
            case {"params": {"workspaceFolders": [{"uri": str(uri)}, *_]} | {"rootUri": str(uri)}}:
                return path_of(uri)
    return None
