"""The workspace's held-out sample in; what to ask a transformer, and from its answers its weight, out."""

from collections.abc import Sequence

import numpy as np

from lmcore.counts.vocabulary import END, START
from lmcore.hints.opinion import Trial
from lmcore.predict.advice import PRIORS
from lmcore.predict.casing import choose_form
from lmcore.predict.fitting import fit_trust, pooled
from lmcore.predict.knowledge import Knowledge
from lmcore.predict.mixture import Trust, Votes, tables
from lmcore.predict.usage import Usage
from lmcore.text.prose import place_of
from lmcore.text.words import CODE, NUMBER, gap_between, is_word

_STAND_INS = {CODE: "`name`", NUMBER: "2"}


class Calibration:
    PASSAGES, TOKENS = 2, 400
    """So much takes a transformer about two seconds to read."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.trials: list[list[Trial]] = []
        """For each passage, one for each of its words."""
        self._votes: list[Votes] = []
        weights = tables([knowledge.trust[name] for name in knowledge.model.sources])
        for words, votes in knowledge.held_out(self.PASSAGES, self.TOKENS):
            is_tried = np.array([is_word(word) for word in words], bool)
            mixed = (votes.weights(*weights) * votes.probabilities).sum(axis=0)
            self._votes.append(
                Votes(mixed[is_tried], votes.evidence.max(axis=0)[is_tried], votes.situations[is_tried])
            )
            self.trials.append(_trials(words, knowledge.usage(knowledge.identifier.after(words))))

    def trust(self, gains: Sequence[Sequence[float]]) -> Sequence[Trust]:
        batches = [
            (
                Votes(
                    np.array([ours.probabilities, np.exp(logs)]),
                    np.outer([1, 0], ours.evidence),
                    ours.situations,
                ),
                np.isfinite(logs),
            )
            for ours, logs in zip(self._votes, gains, strict=True)
            if len(logs)
        ]
        return fit_trust(pooled(batches), PRIORS) if batches else PRIORS


def _trials(words: list[str], usage: Usage) -> list[Trial]:
    """The counts keep no text, so it is spelt out again from its tokens."""
    trials, earlier, sentence, forms = [], "", "", list[str]()
    for word in words:
        if word in (START, END):
            earlier, sentence, forms = (
                earlier + sentence + "\n" * (bool(forms) and is_word(forms[-1].lower())),
                "",
                [],
            )
            continue
        place = place_of(forms, len(forms))
        form = choose_form(usage.forms(word, place), "", place).text if is_word(word) else word
        gap = gap_between(forms[-1], form) if forms else " " * (earlier[-1:] not in "\n")
        if is_word(word):
            trials.append(Trial(earlier, sentence, sentence + gap + form))
        sentence += gap + _STAND_INS.get(form, form)
        forms.append(form)
    return trials
