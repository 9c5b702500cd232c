"""The public interface, which `lmcore` passes on."""

from lmcore.compression.compact import compact
from lmcore.compression.entropy_pruning import prune
from lmcore.compression.merging import interpolate
from lmcore.count_tables import effective_counts, held_out_counts, ngram_counts
from lmcore.errors import InputError, ModelWarning
from lmcore.estimators.backoff import BackoffModel
from lmcore.evaluate.comparison import compare
from lmcore.evaluate.scoring import Perplexity, next_words, perplexity, score, sentence_log_probabilities
from lmcore.formats.files import load, save
from lmcore.generation import generate
from lmcore.mixture.caches import RecentWords, RepeatedPhrases
from lmcore.mixture.ensemble import Mixture
from lmcore.model import LanguageModel
from lmcore.text.reading import read_sentences, tokenize
from lmcore.training import Corpus, train

__all__ = [
    "BackoffModel",
    "Corpus",
    "InputError",
    "LanguageModel",
    "Mixture",
    "ModelWarning",
    "Perplexity",
    "RecentWords",
    "RepeatedPhrases",
    "compact",
    "compare",
    "effective_counts",
    "generate",
    "held_out_counts",
    "interpolate",
    "load",
    "next_words",
    "ngram_counts",
    "perplexity",
    "prune",
    "read_sentences",
    "save",
    "score",
    "sentence_log_probabilities",
    "tokenize",
    "train",
]
