"""Time training beside IRSTLM, and scoring beside KenLM.

    python -m benchmarks.toolkit TRAIN TEST

Both files hold one tokenized sentence to a line. It needs `irstlm` on the path and `kenlm` from PyPI.
Training is timed as a whole process; scoring starts from a loaded model and sentences in memory.
"""

import argparse
import importlib
import shutil
import sys
import tempfile
import timeit
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import lmcore
from benchmarks.client import FOREWORD
from benchmarks.processes import timed
from lmcore import kenlm as adapter

ORDER = 5
SCORING_RUNS, WORDS_FROM_STATES = 5, 100_000


def time_training(text: Path, native: Path, arpa: Path) -> None:
    # IRSTLM expects the sentence markers in its input.
    marked, theirs = arpa.with_name("marked.txt"), arpa.with_name("irstlm.arpa")
    with text.open("rb") as lines, marked.open("wb") as file:
        file.writelines(b"<s> %b </s>\n" % line.strip() for line in lines)
    peer = timed(["irstlm", "tlm", f"-tr={marked}", f"-n={ORDER}", "-lm=sb", "-ps=no", f"-o={theirs}"])
    if not theirs.exists():
        sys.exit(f"IRSTLM wrote no model:\n{peer.output[-2000:]}")
    train = [*FOREWORD, "lm", "train", str(text), "--order", str(ORDER), "--tokenized", "-o"]
    costs = {
        "IRSTLM, ARPA": peer,
        "Foreword, own format": timed([*train, str(native)]),
        "Foreword, ARPA": timed([*train, str(arpa)]),
    }
    print(f"{f'training, order {ORDER}':24}{'seconds':>9}{'CPU s':>9}{'speed':>9}{'peak MB':>12}")
    for name, done in costs.items():
        times = f"{done.seconds:9.2f}{done.processor_seconds:9.2f}{peer.seconds / done.seconds:8.1f}x"
        print(f"{name:24}{times}{done.megabytes:12.0f}")


def time_scoring(text: Path, native: Path, arpa: Path) -> None:
    kenlm = importlib.import_module("kenlm")
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    ours, theirs = lmcore.load(native), kenlm.Model(str(arpa), config)
    sentences = list(lmcore.read_sentences([text], tokenized=True))
    lines = [" ".join(sentence) for sentence in sentences]
    tokens = sum(len(sentence) + 1 for sentence in sentences)

    def loop() -> float:
        return float(sum(theirs.score(line) for line in lines))

    def batch() -> float:
        return float(lmcore.sentence_log_probabilities(ours, sentences).sum())

    scorers = {"KenLM, Python loop": loop, "Foreword, batch": batch}
    best = {name: min(timeit.repeat(score, number=1, repeat=SCORING_RUNS)) for name, score in scorers.items()}
    peer = best["KenLM, Python loop"]
    print(f"\n{f'scoring {tokens:,} tokens':24}{'seconds':>9}{'speed':>9}{'perplexity':>12}")
    for name, seconds in best.items():
        print(f"{name:24}{seconds:9.3f}{peer / seconds:8.2f}x{10 ** (-scorers[name]() / tokens):12.2f}")
    words = " ".join(lines).split()[:WORDS_FROM_STATES]
    print(f"\n{'one word from a state':24}{'µs':>9}")
    for name, module, model in ("KenLM", kenlm, theirs), ("Foreword", adapter, adapter.Model(ours)):
        seconds = min(
            timeit.repeat(partial(word_by_word, module, model, words), number=1, repeat=SCORING_RUNS)
        )
        print(f"{name:24}{1e6 * seconds / len(words):9.2f}")


def word_by_word(module: Any, model: Any, words: list[str]) -> None:
    state, following = module.State(), module.State()
    for word in words:
        model.BaseScore(state, word, following)
        state, following = following, state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    arguments = parser.parse_args()
    if not shutil.which("irstlm") or not find_spec("kenlm"):
        parser.error("a peer is missing. Run `apt install irstlm` and `pip install kenlm`.")
    with tempfile.TemporaryDirectory() as folder:
        native, arpa = Path(folder, "model.lm"), Path(folder, "model.arpa")
        time_training(arguments.train, native, arpa)
        time_scoring(arguments.test, native, arpa)


if __name__ == "__main__":
    main()
