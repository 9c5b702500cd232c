"""Train a 5-gram model on ever larger texts, under a cap on memory.

    python -m benchmarks.big_training [--millions 1 10 100] [--folder FOLDER]

The texts come from `invented.py`. 100 million tokens need 16 GB of free disk. The cap is on address space, as
`ulimit -v` sets it on Linux.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.client import FOREWORD

ORDER = 5
CAP = 4 * 10**9
OUTPUTS = {"own format": "model.lm", "ARPA": "model.arpa"}


class Row(NamedTuple):
    tokens: int
    output: str
    ngrams: int
    seconds: float
    megabytes: float


def _write_text(path: Path, tokens: int) -> None:
    from benchmarks.invented import write_tokens

    write_tokens(path, tokens)


def train(text: Path, model: Path, options: Sequence[str] = ()) -> tuple[int, float, float]:
    """Train in a process of its own, under the cap. Gives the n-grams, the seconds and the peak megabytes."""
    capped = ["sh", "-c", f'ulimit -v {CAP // 1024} && exec "$@"', "sh"]
    command = [*FOREWORD, "lm", "train", str(text), "--tokenized", "--order", str(ORDER), "-o", str(model)]
    started = time.perf_counter()
    with subprocess.Popen([*capped, *command, *options], stdout=subprocess.PIPE, text=True) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode or not process.stdout:
            sys.exit(f"{' '.join(command)} failed.")
        sizes = re.findall(r"([\d,]+) \d+-grams", process.stdout.readline())
    return sum(int(size.replace(",", "")) for size in sizes), seconds, usage.ru_maxrss * 1024 / 1e6


def measure(
    sizes: Sequence[int], folder: Path | None = None, outputs: Sequence[str] = tuple(OUTPUTS)
) -> Iterator[Row]:
    """A row for each number of tokens and each of `OUTPUTS`. Its files lie in `folder` until it ends."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        text = Path(scratch, "text.txt")
        for tokens in sizes:
            # A child's peak memory counts from its parent's, so this process has to stay small.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(_write_text, text, tokens).result()
            for output in outputs:
                model = Path(scratch, OUTPUTS[output])
                row = Row(tokens, output, *train(text, model))
                model.unlink()
                yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--millions", type=float, nargs="+", default=[1, 10, 100], help="sizes, in tokens")
    parser.add_argument("--folder", type=Path, help="on a disk, where the temporary folder is in memory")
    arguments = parser.parse_args()
    print("| tokens | output | n-grams | seconds | peak MB |\n| ---: | --- | ---: | ---: | ---: |")
    for row in measure([round(size * 1e6) for size in arguments.millions], arguments.folder):
        print("| {:,} | {} | {:,} | {:.1f} | {:,.0f} |".format(*row), flush=True)


if __name__ == "__main__":
    main()
