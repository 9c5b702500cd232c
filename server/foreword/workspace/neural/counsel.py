"""The transformer's part in one workspace: its advice on words, at a fitted weight, and on hints."""

import math
import time
from collections.abc import Sequence
from itertools import count
from weakref import WeakKeyDictionary

from foreword.workspace.neural.process import Job, Process
from lmcore.hints.opinion import Judge, Trial
from lmcore.predict.advice import Adviser
from lmcore.predict.calibration import Calibration
from lmcore.predict.knowledge import Knowledge
from lmcore.text.buffer import Piece

_MOST_TRIALS = 2000
"""In one look at a document in an editor: some 8,000 words and a minute's work. So opening a novel does not keep
the machine busy. The rest gets its second opinion a paragraph at a time, when it is edited."""


class Counsel:
    """For the thread that learns, except that any may read `adviser`."""

    def __init__(self, process: Process) -> None:
        self.process, self.adviser = process, Adviser(process.outlook)
        self._sample: list[bytes] = []
        self._fitting: tuple[Calibration, list[Job]] | None = None
        self._awaited: WeakKeyDictionary[Piece, list[Job]] = WeakKeyDictionary()

    def fit(self, knowledge: Knowledge) -> None:
        """Begin fitting the weight, if the sample is new, and finish if the answers have come."""
        sample = [
            passage.tobytes() for store in list(knowledge.stores.values())[:1] for passage in store.sample
        ]
        if (sample := sample[: Calibration.PASSAGES]) != self._sample:
            self._sample, calibration = sample, Calibration(knowledge)
            jobs = [self.process.try_out(trials, rank=(0,)) for trials in calibration.trials]
            self._fitting = calibration, list(filter(None, jobs))
        if self._fitting and _are_done(self._fitting[1]):
            (calibration, _), self._fitting = self._fitting, None
            trust = calibration.trust(list(map(self.process.gains, calibration.trials)))
            self.adviser = Adviser(self.process.outlook, trust)

    def judge(self) -> Judge:
        """For one look at a document. The latest look is served first, and from its top."""
        left = math.inf if self.process.is_patient else _MOST_TRIALS
        age, turns = -time.monotonic(), count()

        def answers(piece: Piece, trials: list[Trial]) -> Sequence[float]:
            nonlocal left
            if left > 0 and (job := self.process.try_out(trials, (age, next(turns)))):
                self._awaited.setdefault(piece, []).append(job)
                left -= len(job.trials)
            return self.process.gains(trials)

        return answers

    def has_news_of(self, piece: Piece) -> bool:
        """True once, when all that was asked about a piece has been answered."""
        return piece in self._awaited and _are_done(self._awaited[piece]) and bool(self._awaited.pop(piece))


def _are_done(jobs: list[Job]) -> bool:
    return all(job.done.is_set() for job in jobs)
