"""The sentences that each register's model is trained on, freed of what is peculiar to single sources."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lmcore.text.words import CODE, NUMBER, is_word
from lmcore.vocabulary import UNKNOWN
from training.english.lexicon import Lexicon
from training.english.sources import SOURCES

LETTERS, DIALOGUE = "letters", "dialogue"
NAMES = {one.register: [s.name for s in SOURCES if s.register == one.register] for one in SOURCES}
NAMES[LETTERS] = [LETTERS]
"""The sources of each register."""
_FEWEST_USES, _FEWEST_MARKS = 3, 1000
_MOST_UNKNOWN = 0.3
"""A sentence with more unknown words is code, or in another language."""
_UNEDITED = LETTERS, "conversation"
"""There, an unknown word is mostly a slip, and its sentence is dropped, unless it greets somebody."""
_GREETINGS = "dear ", "hi ", "hello "
_NAME_FLOOR, _NAME_FACTOR = 30, 2
"""A source keeps so many uses of a name, plus so many times those of the source that is third in using it."""
_SPEECH = re.compile(r"“ ([^“”\n]+?) ([.?!,])(?: ”|$)", re.MULTILINE)


class Registers:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self._folder, self._lexicon = folder, lexicon
        self._uses = {name: Counter(self._text(name).split()) for names in NAMES.values() for name in names}
        total = Counter[str]()
        for uses in self._uses.values():
            total.update(uses)
        words = lexicon.common | {word for word in lexicon.forms if total[word] >= _FEWEST_USES}
        words |= {lexicon.other_spelling[word] for word in words & lexicon.other_spelling.keys()}
        marks = {token for token, uses in total.items() if len(token) == 1 and uses >= _FEWEST_MARKS}
        self.vocabulary = sorted(words | {CODE, NUMBER} | {mark for mark in marks if not is_word(mark)})
        self._most = {
            word: _NAME_FLOOR + _NAME_FACTOR * sorted(uses[word] for uses in self._uses.values())[-3]
            for word in words
            if total[word] > _NAME_FLOOR and word not in lexicon.forms[word] and not re.match(r"i\b", word)
        }

    def sentences(self, register: str) -> Iterator[list[str]]:
        """Half the documents are spelt in each dialect. A name that one source overuses partly becomes unknown.

        `DIALOGUE` is what the people in fiction say, without its quotation marks.
        """
        rng, dialects = random.Random(register), self._lexicon.dialects
        others = {word: self._lexicon.other_spelling.get(word, word) for word in self.vocabulary}
        spellings = [
            {word: other if dialects.get(word) == unwanted else word for word, other in others.items()}
            for unwanted in ("us", "gb")
        ]
        for name in NAMES["fiction" if register == DIALOGUE else register]:
            uses = self._uses[name]
            kept = {word: most / uses[word] for word, most in self._most.items() if uses[word] > most}
            for document in self._text(name).split("\n\n"):
                spelling = rng.choice(spellings)
                for line in _spoken(document) if register == DIALOGUE else document.splitlines():
                    words = [spelling.get(word, UNKNOWN) for word in line.split()]
                    may_be_unknown = register not in _UNEDITED or line.startswith(_GREETINGS)
                    if words and words.count(UNKNOWN) <= may_be_unknown * _MOST_UNKNOWN * len(words):
                        yield [
                            UNKNOWN if word in kept and rng.random() > kept[word] else word for word in words
                        ]

    def _text(self, name: str) -> str:
        return (self._folder / "tokens" / f"{name}.txt").read_text("utf-8")


def _spoken(document: str) -> list[str]:
    """A comma before the closing mark stands for a full stop."""
    return [f"{words} {mark.replace(',', '.')}" for words, mark in _SPEECH.findall(document)]
