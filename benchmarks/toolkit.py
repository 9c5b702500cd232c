"""Time training beside IRSTLM, and scoring beside KenLM.

    python -m benchmarks.toolkit TRAIN TEST

Both files hold one tokenized sentence to a line. It needs `irstlm` on the path and `kenlm` from PyPI.
Training is timed as a whole process; scoring starts from a loaded model and sentences in memory.
"""

import argparse
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import lmcore
from benchmarks.client import FOREWORD

ORDER = 5
SCORING_RUNS = 5


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def run(command: list[str], output: Path) -> Cost:
    """What a command costs. It must write `output`."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode or not output.exists():
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6)


def time_training(text: Path, native: Path, arpa: Path) -> None:
    # IRSTLM expects the sentence markers in its input.
    marked, theirs = arpa.with_name("marked.txt"), arpa.with_name("irstlm.arpa")
    with text.open("rb") as lines, marked.open("wb") as file:
        file.writelines(b"<s> %b </s>\n" % line.strip() for line in lines)
    peer = run(["irstlm", "tlm", f"-tr={marked}", f"-n={ORDER}", "-lm=sb", "-ps=no", f"-o={theirs}"], theirs)
    train = [*FOREWORD, "lm", "train", str(text), "--order", str(ORDER), "--tokenized", "-o"]
    costs = {
        "IRSTLM, ARPA": peer,
        "Foreword, own format": run([*train, str(native)], native),
        "Foreword, ARPA": run([*train, str(arpa)], arpa),
    }
    print(f"{f'training, order {ORDER}':24}{'seconds':>9}{'CPU s':>9}{'speed':>9}{'peak MB':>12}")
    for name, (seconds, processor, peak) in costs.items():
        print(f"{name:24}{seconds:9.2f}{processor:9.2f}{peer.seconds / seconds:8.1f}x{peak:12.0f}")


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
