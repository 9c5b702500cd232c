"""The ways to run a transformer, side by side: `python -m benchmarks.runtimes MODEL_FOLDER TEXT`.

A step reads 8 tokens after 500 that are known already, which is what the search does at a key press. The
peers need `transformers` and `ctranslate2`, in a folder that `--peers` names: they pin other versions than ours.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np

KNOWN, NEW = 500, 8
Loaded = tuple[Callable[[], object], Callable[[], float]]
"""One step, and the mean natural logarithm of the known tokens' chances."""


def _onnx(path: str, tokens: list[int]) -> Loaded:
    from lmcore.formats.container import read_container
    from lmcore.neural.runtime import Runtime

    runtime = Runtime(*read_container(Path(path)))
    cache, sees = runtime.empty_cache(KNOWN + NEW), np.tri(KNOWN + NEW, dtype=bool)

    def step(start: int, end: int) -> list[float]:
        rows = runtime.step(tokens[start:end], sees[start:end], [*range(end - start)], *cache, start)
        return list(rows[range(end - start), tokens[start + 1 : end + 1]])

    chances = [chance for start in range(0, KNOWN, 20) for chance in step(start, start + 20)]
    return lambda: step(KNOWN, KNOWN + NEW), lambda: float(np.log(chances).mean())


def _torch(path: str, tokens: list[int]) -> Loaded:
    torch = import_module("torch")
    torch.set_grad_enabled(False)
    model = import_module("transformers").AutoModelForCausalLM.from_pretrained(path, dtype=torch.float32)
    cache = model(torch.tensor([tokens[:KNOWN]]), logits_to_keep=1).past_key_values

    def step() -> None:
        model(torch.tensor([tokens[KNOWN : KNOWN + NEW]]), past_key_values=cache)
        cache.crop(-NEW)

    known = torch.tensor([tokens[: KNOWN + 1]])
    return step, lambda: -float(model(known, labels=known).loss)


def _ctranslate(path: str, tokens: list[int]) -> Loaded:
    """It cannot extend a cache, so this is its best case: the known text never changes."""
    generator = import_module("ctranslate2").Generator(path, intra_threads=os.cpu_count())
    names = json.loads(Path(path, "vocabulary.json").read_bytes())
    known, new = ([names[token] for token in part] for part in (tokens[:KNOWN], tokens[KNOWN : KNOWN + NEW]))
    return (
        lambda: generator.generate_batch(
            [new], static_prompt=known, max_length=1, include_prompt_in_result=False
        ),
        lambda: statistics.fmean(generator.score_batch([known + new[:1]])[0].log_probs),
    )


def _measure(kind: str, path: str, tokens: str) -> None:
    step, mean_log = {"onnx": _onnx, "torch": _torch, "ctranslate": _ctranslate}[kind](
        path, json.loads(tokens)
    )
    times = []
    for _ in range(30):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{statistics.median(times) * 1000:.0f} ms | {peak:.0f} MB | {np.exp(-mean_log()):.2f} |")


def _prepare(folder: str, text: str, scratch: str) -> None:
    from lmcore.formats.container import read_container
    from lmcore.neural.conversion import convert
    from lmcore.neural.runtime import Runtime

    for bits in 32, 8, 4:
        convert(Path(folder), path := Path(scratch, str(bits)), {}, bits)
    print(Runtime(*read_container(path)).encode(Path(text).read_text("utf-8"))[: KNOWN + NEW + 1])


def _apart(work: Callable[..., None], *arguments: str, path: str = "") -> str:
    """In a process of its own, so that its memory is its own."""
    script = f"import sys; from benchmarks.runtimes import {work.__name__} as work; work(*sys.argv[1:])"
    command, environment = [sys.executable, "-c", script, *arguments], os.environ | {"PYTHONPATH": path}
    return subprocess.run(
        command, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


def _to_ctranslate(folder: str, path: str) -> None:
    import_module("ctranslate2.converters").TransformersConverter(folder).convert(path, quantization="int8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("text")
    parser.add_argument("--peers")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tokens = _apart(_prepare, given.folder, given.text, scratch)
        print("| runtime | a step | memory | perplexity |\n| --- | --- | --- | --- |")
        for bits in 32, 8, 4:
            print(f"| ONNX Runtime, {bits} bits |", _apart(_measure, "onnx", f"{scratch}/{bits}", tokens))
        if peers := given.peers:
            print("| PyTorch, 32 bits |", _apart(_measure, "torch", given.folder, tokens, path=peers))
            _apart(_to_ctranslate, given.folder, path := f"{scratch}/ct", path=peers)
            print("| CTranslate2, 8 bits |", _apart(_measure, "ctranslate", path, tokens, path=peers))


if __name__ == "__main__":
    main()
