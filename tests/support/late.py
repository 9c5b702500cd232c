"""The real server behind a relay that delivers each of its answers late.

python tests/support/late.py SWITCH

Answers are late only while the file SWITCH exists, so one editor serves both kinds of test.
"""

import subprocess
import sys
import threading
import time
from pathlib import Path
from queue import SimpleQueue

DELAY_SECONDS = 0.5


def command(switch: Path) -> list[str]:
    return [sys.executable, "-P", __file__, str(switch)]


def _relay(switch: Path) -> int:
    server = subprocess.Popen([sys.executable, "-m", "foreword", "serve"], stdout=subprocess.PIPE, bufsize=0)
    chunks: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def read() -> None:
        while server.stdout and (chunk := server.stdout.read(1 << 16)):
            chunks.put((time.monotonic() + DELAY_SECONDS * switch.exists(), chunk))
        chunks.put((0, b""))

    threading.Thread(target=read, daemon=True).start()
    for due, chunk in iter(chunks.get, (0, b"")):
        time.sleep(max(due - time.monotonic(), 0))
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
    return server.wait()


if __name__ == "__main__":
    sys.exit(_relay(Path(sys.argv[1])))
