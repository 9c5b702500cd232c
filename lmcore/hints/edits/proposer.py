"""Gathers the edits that the detectors propose, keeps the promising ones, and works out their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmcore.arrays import Flags, Floats, Ints
from lmcore.hints.context import Context, Scan
from lmcore.hints.detector import Detector, EditDetector, Strength
from lmcore.hints.edits.candidates import KINDS, Edits
from lmcore.hints.edits.features import edit_features, gain, windows
from lmcore.hints.kinds import Kind
from lmcore.memo import remembered
from lmcore.network import Features

_WELL_PLACED = 2.2
"""A word is above suspicion when it and the next have at least this pointwise mutual information."""
_LEAST_GAIN, _LEAST_PMI_GAIN, _CLEAR_GAIN = -3.0, 0.7, 4.0
"""A first, quick look with the general model alone drops the edits that gain less."""


@dataclass(frozen=True)
class Proposals:
    edits: Edits
    strengths: Ints
    features: Features

    @property
    def gains(self) -> Floats:
        """The log of how many times likelier each edit makes its window."""
        return self.features.rows[:, self.features.names.index("mixed gain")]


class Proposer:
    def __init__(self, context: Context, detectors: Sequence[Detector]) -> None:
        self._context = context
        self.detectors = {found.kind: found for found in detectors if isinstance(found, EditDetector)}
        self.replacements = remembered(self._replacements, 20_000)

    def propose(self, scan: Scan) -> Proposals:
        """The edits' words are added to the passage's vocabulary."""
        passage, pmi = scan.passage, np.subtract(*scan.log_probabilities.mixed)
        suspects = scan.is_checked & ((np.minimum(pmi, np.roll(pmi, -1)) < _WELL_PLACED) | ~scan.is_known)
        others = (detector.edits(passage, suspects) for detector in self.detectors.values())
        edits = Edits.joined([self._replacing(scan, suspects.nonzero()[0]), *filter(None, others)])
        edits, strengths = (edits := edits[scan.here[edits.at]]), np.zeros(len(edits), np.int64)
        for kind, detector in self.detectors.items():
            if type(detector).strength is not EditDetector.strength:  # Most have none, and edits are many.
                own = edits[edits.are(kind)].each(passage.tokens.vocabulary)
                strengths[edits.are(kind)] = [detector.strength(passage, edit) for edit in own]
        kept = self._is_promising(scan, edits) | (strengths == Strength.CERTAIN)
        return Proposals(edits[kept], strengths[kept], edit_features(scan, edits[kept], self.detectors))

    def _replacements(self, word: str) -> list[tuple[Kind, Sequence[str], float]]:
        is_unknown = not self._context.is_known(word)
        asked = (found for found in self.detectors.values() if found.is_for_unknown_words == is_unknown)
        namers = {tuple(new): detector for detector in asked for new in detector.replacements(word)}
        return [(by.kind, new, by.cost(word, new)) for new, by in namers.items() if new != (word,)]

    def _replacing(self, scan: Scan, at: Ints) -> Edits:
        vocabulary = scan.passage.tokens.vocabulary
        distinct, which = np.unique(scan.passage.tokens.ids[at], return_inverse=True)
        groups = [self.replacements(word) for word in vocabulary.decode(distinct)]
        flat, sizes = [each for group in groups for each in group], np.array(list(map(len, groups)), np.int64)
        counts = sizes[which]
        rows = np.arange(counts.sum()) + ((sizes.cumsum() - sizes)[which] - counts.cumsum() + counts).repeat(
            counts
        )
        vocabulary.add([word for _, new, _ in flat for word in new])
        return Edits(
            np.array([KINDS.index(kind) for kind, _, _ in flat], np.int64)[rows],
            at.repeat(counts),
            np.ones(len(rows), np.int64),
            vocabulary.encode([new[0] for _, new, _ in flat])[rows],
            vocabulary.encode(["".join(new[1:]) for _, new, _ in flat])[rows],
            np.array([cost for _, _, cost in flat], np.float64)[rows],
        )

    def _is_promising(self, scan: Scan, edits: Edits) -> Flags:
        tree, old, new = windows(scan, edits, following=1)
        logs, alone = self._context.scorer.general(tree)
        gains, pmi_gains = gain(logs, old, new), gain(logs - alone, old, new)
        promising: Flags = (gains > _LEAST_GAIN) & ((pmi_gains > _LEAST_PMI_GAIN) | (gains > _CLEAR_GAIN))
        always = [KINDS.index(kind) for kind, detector in self.detectors.items() if detector.is_always_scored]
        promising |= (~scan.is_known[edits.at] & (edits.removed == 1)) | np.isin(edits.kinds, always)
        return promising
