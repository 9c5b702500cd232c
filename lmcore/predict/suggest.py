"""A cursor in a buffer in, the words to offer out."""

import unicodedata
from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from lmcore.predict.casing import choose_form, usual_fit
from lmcore.predict.draft import Draft
from lmcore.predict.knowledge import Knowledge
from lmcore.predict.mixture import MixedPrediction
from lmcore.predict.topic import tilted
from lmcore.text.buffer import Buffer
from lmcore.text.cursor import read_slot, word_around
from lmcore.text.prose import Place
from lmcore.text.words import fold, is_plain_word, is_word, spelling

_LENGTH_BONUS = 0.55
"""Words are ranked by probability times the keys saved to this power."""
_NO_SAVING = 1e-4
"""What a word counts for when accepting it costs as much as typing its last letter."""
_RARE_USES = 2
"""A word used no more often than this may be a slip."""
_NAME_DEPTH = 4
"""After a capital inside a sentence, so many times more words are tried: names lie below common words."""
_IN_VIEW = 5
"""The likeliest word stays among so many, even when it saves few keys: the writer has an eye on it."""
_APOSTROPHE_REACH = 50
"""In pieces."""


class Suggestion(NamedTuple):
    text: str
    probability: float
    """That this is the word, given all that was typed."""
    start: int
    end: int
    """The span of the buffer that `text` replaces."""


class _Option(NamedTuple):
    cost: float
    form: str
    chance: float


@dataclass(frozen=True)
class _Context:
    """What stays the same from one letter of a word to the next."""

    prediction: MixedPrediction
    place: Place
    apostrophe: str


class Suggester:
    def __init__(self) -> None:
        self.draft = Draft()
        self._last: tuple[tuple[object, ...], _Context | None] = (), None

    def suggest(self, knowledge: Knowledge, buffer: Buffer, offset: int, count: int = 10) -> list[Suggestion]:
        index = buffer.index_at(offset)
        piece, origin = buffer.pieces[index], int(buffer.starts[index])
        text, offset = piece.text, offset - origin
        start, end = word_around(text, offset)
        context = self._context(knowledge, buffer, index, start, offset, end)
        if context is None:
            return []
        typed, rest = spelling(text[start:offset]), fold(text[offset:end])
        apostrophe = next((mark for mark in "'’" if mark in text[start:end]), context.apostrophe)
        is_inside_word = bool(typed and rest) and self._is_known(knowledge, typed.lower() + rest)
        is_decomposed = not unicodedata.is_normalized("NFC", text[start:offset])
        suggestions = []
        for form, probability in self._ranked(
            knowledge, context, typed, count, rest if is_inside_word else ""
        ):
            if not typed and form.lower() == rest:
                continue
            absorbs_rest = bool(typed) and form.lower()[len(typed) :].endswith(rest)
            form = (unicodedata.normalize("NFD", form) if is_decomposed else form).replace("'", apostrophe)
            suggestions.append(
                Suggestion(form, probability, origin + start, origin + (end if absorbs_rest else offset))
            )
        return suggestions[:count]

    def _context(
        self, knowledge: Knowledge, buffer: Buffer, index: int, start: int, offset: int, end: int
    ) -> _Context | None:
        piece = buffer.pieces[index]
        if piece.is_region:
            return None
        before = piece.text[:start]
        in_lower_case = piece.text[start:offset].islower() and not before[-2:-1].isalnum()
        key = (knowledge.model, buffer, self.draft.version, index, before, piece.text[end:], in_lower_case)
        if key != self._last[0]:
            context = None
            if slot := read_slot(piece, start, end, in_lower_case):
                prediction = knowledge.model.after(self.draft.history(buffer, index, slot))
                context = _Context(prediction, slot.place, _apostrophe(buffer, index))
            self._last = key, context
        return self._last[1]

    def _ranked(
        self, knowledge: Knowledge, context: _Context, typed: str, count: int, ending: str
    ) -> Iterator[tuple[str, float]]:
        prefix, usual = typed.lower(), usual_fit(typed, context.place)
        words = context.prediction.candidates(
            prefix, (count + 4) * (_NAME_DEPTH if usual < 0.5 or ending else 1)
        )
        plain, likelihoods = tilted(knowledge, context.prediction, words)
        chances = {
            word: p
            for word, p in zip(words, likelihoods.round(14).tolist(), strict=True)
            if p and is_word(word)
        }
        mass = usual * (max(context.prediction.mass(prefix) - float(plain.sum()), 0) + sum(chances.values()))
        likeliest = max(chances, key=chances.__getitem__, default="")
        # Letter case can only lower a word's worth, so the rest need no look once the list is full.
        worth = {
            w: p * max(len(w) - len(prefix) - 1, _NO_SAVING) ** _LENGTH_BONUS for w, p in chances.items()
        }
        options: list[_Option] = []
        for word in (
            [likeliest, *sorted(worth.keys() - {likeliest}, key=lambda w: (-worth[w], w))] if chances else ()
        ):
            if len(options) >= count and worth[word] <= -options[count - 1].cost:
                break
            if word[len(prefix) :].endswith(ending) and self._is_fit_to_offer(knowledge, word):
                form, fit = choose_form(self._forms(knowledge, word, context.place), typed, context.place)
                mass += chances[word] * (fit - usual)
                if form != typed:
                    insort(options, _Option(-worth[word] * fit, form, chances[word] * fit))
        if (
            options
            and (watched := max(options, key=lambda o: o.chance)) not in options[: min(count, _IN_VIEW)]
        ):
            options.remove(watched)
            options.insert(min(count, _IN_VIEW) - 1, watched)
        return ((option.form, min(option.chance / mass, 1.0)) for option in options)

    def _uses(self, knowledge: Knowledge, word: str) -> int:
        """An open file is usually a saved one too, so the two counts are not added."""
        return max(knowledge.frequency(word), self.draft.frequency(word))

    def _is_known(self, knowledge: Knowledge, word: str) -> bool:
        return word in knowledge.dictionary or self._uses(knowledge, word) > 0

    def _is_fit_to_offer(self, knowledge: Knowledge, word: str) -> bool:
        if not is_word(word):
            return False
        uses = self._uses(knowledge, word)
        if not uses and (not is_plain_word(word) or knowledge.dictionary.is_offensive(word)):
            return False
        return uses > _RARE_USES or not knowledge.looks_like_slip(word)

    def _forms(self, knowledge: Knowledge, word: str, place: Place) -> dict[str, float]:
        drafted = self.draft.spellings.forms.get(word)
        return knowledge.forms(word, place, (self.draft.frequency(word), drafted) if drafted else None)


def _apostrophe(buffer: Buffer, index: int) -> str:
    """The kind that the prose nearest to a piece uses, looking back first."""
    back = reversed(buffer.pieces[max(index - _APOSTROPHE_REACH, 0) : index + 1])
    near = chain(back, buffer.pieces[index + 1 : index + _APOSTROPHE_REACH])
    return next((piece.apostrophe for piece in near if piece.apostrophe), "'")
