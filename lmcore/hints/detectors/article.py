"""An article that does not suit the next sound: "a apple". Where the spelling does not tell, the models decide."""

from collections.abc import Iterable, Sequence

from lmcore.hints.detector import EditDetector, Strength
from lmcore.hints.edits.candidates import Edit
from lmcore.hints.passage import Passage


class Article(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        return zip(self.rules.articles.get(word, ()))

    def strength(self, passage: Passage, edit: Edit) -> Strength:
        word = passage.words[edit.at + 1]
        is_plain = passage.is_lower[edit.at + 1] and word in self.context.dictionary
        return (
            Strength.CERTAIN if is_plain and [self.rules.article_for(word)] == edit.words else Strength.USUAL
        )
