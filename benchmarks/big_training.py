"""Train a 5-gram model on ever larger texts, under a cap on memory.

    python -m benchmarks.big_training [--millions 1 10 100] [--folder FOLDER]

The texts are drawn from the English base trigram, with invented words for the names and rare words that it
lacks. 100 million tokens need 16 GB of free disk. The cap is on address space, as `ulimit -v` sets it on Linux.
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

import numpy as np

from benchmarks.client import FOREWORD
from foreword.workspace.base import english_file
from lmcore import BackoffModel, load
from lmcore.arrays import MISSING, Ints
from lmcore.counts.vocabulary import END, START

ORDER = 5
CAP = 4 * 10**9
OUTPUTS = {"own format": "model.lm", "ARPA": "model.arpa"}
INVENTED_WORDS, INVENTED_SHARE = 200_000, 0.06
"""With the base's 72,000 words, 100 million tokens then have about WikiText-103's 268,000 word types."""
SENTENCE_TOKENS = 25
"""On average. The base's own sentences are short, so it is made to go on past its ends."""
_STREAMS, _STEPS = 20_000, 50
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]


class Row(NamedTuple):
    tokens: int
    output: str
    ngrams: int
    seconds: float
    megabytes: float


class _Sampler:
    """Draws the next word of many texts at once: a listed n-gram by its probability, or else backs off."""

    def __init__(self, model: BackoffModel, rng: np.random.Generator) -> None:
        self._trie, self._rng = model.trie, rng
        markers = model.vocabulary.encode([START, END])
        self._sums, self._firsts = [], []
        for depth, probabilities in enumerate(model.probabilities):
            chances = probabilities * ~np.isin(model.trie.words(depth), markers)
            self._sums.append(np.append(0, chances.cumsum(dtype=np.float64)))
            followers = np.bincount(model.trie.histories(depth), minlength=model.trie.history_count(depth))
            self._firsts.append(np.append(0, followers.cumsum()))
        self._sums[0] /= self._sums[0][-1]

    def after(self, earlier: Ints, last: Ints) -> Ints:
        words = np.full(len(last), MISSING)
        for depth, histories in (2, self._trie.find(1, earlier, last)), (1, last), (0, last * 0):
            sums, firsts = self._sums[depth], self._firsts[depth]
            at = ((words == MISSING) & (histories != MISSING)).nonzero()[0]
            drawn = sums[firsts[histories[at]]] + self._rng.random(len(at))
            is_listed = drawn < sums[firsts[histories[at] + 1]]
            at, drawn = at[is_listed], drawn[is_listed]
            rising = drawn.argsort()  # A search for rising values stays in the processor's cache.
            words[at[rising]] = self._trie.words(depth, sums.searchsorted(drawn[rising], "right") - 1)
        return words


def _invented(number: int) -> str:
    digits = np.unravel_index(number, (len(_SYLLABLES),) * 3)
    return "".join(_SYLLABLES[digit] for digit in digits).capitalize()


def _batches(seed: int) -> Iterator[list[str]]:
    """Tokens without end, each with the space or the line break that follows it."""
    model, rng = load(english_file()), np.random.default_rng(seed)
    assert isinstance(model, BackoffModel)
    sampler, known = _Sampler(model, rng), len(model.vocabulary.words)
    words = [*model.vocabulary.words, *map(_invented, range(INVENTED_WORDS))]
    spelt = np.array([[f"{word} ", f"{word}\n"] for word in words], object)
    zipf = (1 / np.arange(100, 100 + INVENTED_WORDS)).cumsum()
    steps = [np.full(_STREAMS, model.vocabulary.ids[START])] * 2
    while True:
        steps = steps[-2:]
        for _ in range(_STEPS):
            steps.append(sampler.after(*steps[-2:]))
        ids = np.stack(steps[2:], axis=1).ravel()
        at = (rng.random(len(ids)) < INVENTED_SHARE).nonzero()[0]
        ids[at] = known + zipf.searchsorted(rng.random(len(at)) * zipf[-1])
        yield spelt[ids, (rng.random(len(ids)) < 1 / SENTENCE_TOKENS).astype(int)].tolist()


def write_text(path: Path, tokens: int, seed: int = 0) -> None:
    """Write tokenized text, one sentence to a line."""
    with path.open("w", encoding="utf-8") as file:
        for done, batch in zip(range(0, tokens, _STREAMS * _STEPS), _batches(seed), strict=False):
            file.write("".join(batch[: tokens - done]))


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
                writer.submit(write_text, text, tokens).result()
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
