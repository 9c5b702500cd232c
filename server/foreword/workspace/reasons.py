"""A text in; why each of its suggestions is likely out: which sources, and which files."""

from dataclasses import dataclass
from functools import partial

from foreword.workspace.workspace import Workspace
from lmcore.counts.store import ORDER, CountStore
from lmcore.counts.vocabulary import START
from lmcore.predict.suggest import Suggester
from lmcore.text.buffer import Buffer
from lmcore.text.cursor import word_around
from lmcore.text.markup.markdown import MARKDOWN
from lmcore.text.prose import Prose
from lmcore.text.words import fold

_WORDS, _FILES = 3, 5


@dataclass(frozen=True)
class Use:
    source: str
    file: str
    phrase: str
    count: int


@dataclass(frozen=True)
class Reason:
    text: str
    probability: float
    """After the words before it, whatever letters of it were typed."""
    sources: dict[str, float]
    """Each source's share of that."""
    files: list[Use]
    """Where the longest phrase that ends in it was learnt."""


def reasons(workspace: Workspace, text: str) -> list[Reason]:
    """For the last word of the text if it is a known one, and for the first suggestions."""
    knowledge, start = workspace.knowledge, word_around(text, len(text))[0]
    history = Prose.of(MARKDOWN.mask(text[:start] + "X")).words[:-2] or [START]
    prediction = knowledge.model.after(history)
    offered = [
        s.text for s in Suggester().suggest(knowledge, Buffer(text, MARKDOWN), len(text)) if not s.is_phrase
    ]
    found: list[Reason] = []
    for form in [text[start:], *offered]:
        parts = {
            name: weight * float(part.of([fold(form)])[0])
            for name, (weight, part) in prediction.parts.items()
        }
        if (total := sum(parts.values())) and len(found) < _WORDS:
            shares = {name: round(part / total, 3) for name, part in parts.items() if part}
            found.append(Reason(form, total, shares, _uses(workspace, [*history, fold(form)][-ORDER:])))
    return found


def _uses(workspace: Workspace, words: list[str]) -> list[Use]:
    uses: list[Use] = []
    for source, shelf in workspace.shelves().items():
        for first in range(len(words)):
            if counts := shelf.use(partial(CountStore.occurrences, phrase=words[first:])):
                phrase = " ".join(word for word in words[first:] if word != START)
                uses += [Use(source, name, phrase, count) for name, count in counts.most_common(_FILES)]
                break
    return uses
