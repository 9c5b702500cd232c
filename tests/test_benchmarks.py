import random

from support.needs import CHECKOUT
from support.prose import invent


def test_quality_is_measured_on_any_folder(writer, monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT)
    from benchmarks.quality import measure

    for seed in range(8):
        writer.has_written(invent(random.Random(seed), 60))
    keys, clean, fixed = measure(writer.root, 100).values()
    assert float(keys.split()[0]) > 30 and float(clean) < 30 and 20 < float(fixed.rstrip("%")) <= 100
