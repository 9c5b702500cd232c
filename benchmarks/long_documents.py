"""Time key presses in the middle of a short document, one of 10,000 lines, and one line of 1 MB.

python -m benchmarks.long_documents DIR

DIR is a folder of prose, which is the workspace and lends its sentences to the documents.
"""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.client import FOREWORD, Client
from foreword.workspace.files import list_prose, read_text


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    text = " ".join(read_text(path) for path, _ in list_prose(root).files.values())
    found = (" ".join(part.split()) + "." for part in text.split(". "))
    sentences = [s for s in found if s[0].isupper() and s[:-1].replace(" ", "").replace(",", "").isalpha()]
    lines = list(itertools.islice(itertools.cycle(sentences), 20_000))
    long_line = " ".join(lines)[:1_000_000] + " 😀"
    documents = {
        "short": ("\n\n".join(lines[:5]) + "\n\n", 10, 0),
        "10,000 lines": ("\n".join(lines[:10_000]), 5000, 0),
        "one line of 1 MB": (long_line, 0, long_line.index(". ", len(long_line) // 2) + 2),
    }
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([*FOREWORD, "index", root], env={**os.environ, "FOREWORD_HOME": home}, check=True)
        for name, (content, line, column) in documents.items():
            client = Client(root, Path(home))
            seconds = client.type(
                client.open("draft.md", content), line, column, " ".join(sentences[-40:])[:2000]
            )
            cuts = statistics.quantiles(seconds, n=100)
            print(f"{name:18} p50 {1000 * cuts[49]:.2f} ms   p99 {1000 * cuts[98]:.2f} ms")
            client.close()


if __name__ == "__main__":
    main()
