"""Train a 5-gram model on ever larger texts, under a cap on memory.

    python -m benchmarks.big_training [--millions 1 10 100] [--folder FOLDER]

The texts come from `invented.py`. 100 million tokens need 16 GB of free disk. The cap is on address space, as
`ulimit -v` sets it on Linux.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.client import FOREWORD
from benchmarks.processes import apart, timed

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


def train(text: Path, model: Path) -> tuple[int, float, float]:
    """Train in a process of its own, under the cap. Gives the n-grams, the seconds and the peak megabytes."""
    capped = ["sh", "-c", f'ulimit -v {CAP // 1024} && exec "$@"', "sh"]
    command = [*FOREWORD, "lm", "train", str(text), "--tokenized", "--order", str(ORDER), "-o", str(model)]
    done = timed([*capped, *command])
    sizes = re.findall(r"([\d,]+) \d+-grams", done.output)
    return sum(int(size.replace(",", "")) for size in sizes), done.seconds, done.megabytes


def measure(
    sizes: Sequence[int], folder: Path | None = None, outputs: Sequence[str] = tuple(OUTPUTS)
) -> Iterator[Row]:
    """A row for each number of tokens and each of `OUTPUTS`. Its files lie in `folder` until it ends."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        text = Path(scratch, "text.txt")
        for tokens in sizes:
            apart(_write_text, text, tokens)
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
