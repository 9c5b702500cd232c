"""A back-off model as columns, which may be too large for memory. Training makes one, and files take it."""

from dataclasses import dataclass, field

from lmcore.counts.trie import Trie
from lmcore.estimators.backoff import BackoffModel
from lmcore.scheme import Scheme
from lmcore.storage.columns import Column
from lmcore.vocabulary import Vocabulary


@dataclass
class Estimate:
    """The fields are those of a `BackoffModel`."""

    vocabulary: Vocabulary
    keys: list[Column]
    probabilities: list[Column]
    weights: list[Column]
    is_normalised: bool = True
    scheme: Scheme = field(default_factory=Scheme)
    fitted: dict[str, tuple[float, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, model: "BackoffModel | Estimate") -> "Estimate":
        if isinstance(model, Estimate):
            return model
        return cls(
            model.vocabulary,
            [*model.trie.keys],
            [table[:] for table in model.probabilities],
            [table[:] for table in model.weights],
            model.is_normalised,
            model.scheme,
            model.fitted,
        )

    @property
    def order(self) -> int:
        return len(self.keys)

    def model(self) -> BackoffModel:
        """All of it, in memory."""
        keys, probabilities, weights = (
            [column[:] for column in columns] for columns in (self.keys, self.probabilities, self.weights)
        )
        model = BackoffModel(self.vocabulary, Trie(keys), probabilities, weights)
        model.is_normalised, model.scheme, model.fitted = self.is_normalised, self.scheme, self.fitted
        return model
