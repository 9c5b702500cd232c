"""Setting the process up, before the server's slow imports."""

import gc
import linecache
import logging
import os
import sys
from importlib import import_module

_SWITCH_SECONDS = 0.0002
"""How long a background thread may keep the interpreter from a key press. Python's default is 5 ms."""


def start() -> None:
    # Whatever any library prints goes to standard error, and only the protocol to standard output.
    outgoing = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Nor can a library that reads or closes standard input, or a child that inherits it, touch the protocol.
    incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    if os.environ.get("FOREWORD_DEBUG"):
        logging.basicConfig(level=logging.DEBUG)
        logging.getLogger("pygls").setLevel(logging.WARNING)
        logging.getLogger("watchfiles").setLevel(logging.WARNING)
    else:
        logging.disable()  # pygls logs tracebacks, and messages that hold the writer's text.
    sys.setswitchinterval(_SWITCH_SECONDS)

    gc.disable()
    import_module("lsprotocol.types")
    # Making its classes leaves 11 MB of cycles and of source text, whose room the other imports can have.
    gc.collect()
    linecache.clearcache()
    from foreword.lsp.server import serve

    gc.freeze()  # The collector's pauses grow with what it has to look through.
    gc.enable()
    serve(incoming, outgoing)
