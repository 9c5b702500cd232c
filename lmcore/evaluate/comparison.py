"""Several models and one held-out text in, their perplexities side by side out."""

import warnings
from collections.abc import Iterable, Mapping

from lmcore.counts.corpus import Sentences
from lmcore.errors import ModelWarning
from lmcore.evaluate.scoring import Perplexity, perplexity
from lmcore.model import LanguageModel


def compare(
    models: Mapping[str, LanguageModel] | Iterable[tuple[str, LanguageModel]], sentences: Sentences
) -> dict[str, Perplexity]:
    """Each named model's perplexity, the best first. Given as pairs, they need not all be in memory."""
    sentences = list(sentences)
    results: dict[str, Perplexity] = {}
    first: tuple[str, set[str]] | None = None
    for name, model in models.items() if isinstance(models, Mapping) else models:
        first = first or (name, set(model.vocabulary))
        if set(model.vocabulary) != first[1]:
            message = (
                f"{first[0]} and {name} have different vocabularies, so their perplexities cannot be "
                "compared: the fewer words a model knows, the easier its task. Give both one vocabulary."
            )
            warnings.warn(message, ModelWarning, stacklevel=2)
        results[name] = perplexity(model, sentences)
    return dict(sorted(results.items(), key=lambda item: item[1].perplexity))
