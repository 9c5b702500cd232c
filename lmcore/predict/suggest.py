"""A cursor in a buffer in, the words to offer out."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lmcore.model import Prediction
from lmcore.predict.casing import Cased, choose_form, form_weights, usual_fit
from lmcore.predict.draft import Draft
from lmcore.predict.knowledge import Knowledge
from lmcore.text.buffer import Buffer
from lmcore.text.cursor import read_slot, word_around
from lmcore.text.prose import Place
from lmcore.text.words import fold, is_plain_word, is_word, spelling

_LENGTH_BONUS = 0.5
"""Words are ranked by probability times the keys saved to this power."""
_NO_SAVING = 0.3
"""What a word counts for when accepting it costs as much as typing its last letter."""
_RARE_USES = 2
"""A word used no more often than this may be a slip."""
_NAME_DEPTH = 4
"""After a capital inside a sentence, so many times more words are tried: names lie below common words."""
_APOSTROPHE_REACH = 20_000


class Suggestion(NamedTuple):
    text: str
    probability: float
    """That this is the word, given all that was typed."""
    start: int
    end: int
    """The span of the buffer that `text` replaces."""


@dataclass(frozen=True)
class _Context:
    """What stays the same from one letter of a word to the next."""

    prediction: Prediction
    place: Place
    apostrophe: str


class Suggester:
    def __init__(self) -> None:
        self.draft = Draft()
        self._last: tuple[tuple[object, ...], _Context | None] = (), None

    def suggest(self, knowledge: Knowledge, buffer: Buffer, offset: int, count: int = 10) -> list[Suggestion]:
        start, end = word_around(buffer.text, offset)
        context = self._context(knowledge, buffer, start, offset, end)
        if context is None:
            return []
        typed, rest = spelling(buffer.text[start:offset]), fold(buffer.text[offset:end])
        apostrophe = next((mark for mark in "'’" if mark in buffer.text[start:end]), context.apostrophe)
        is_inside_word = bool(typed and rest) and self._is_known(knowledge, typed.lower() + rest)
        suggestions = []
        for form, probability in self._ranked(
            knowledge, context, typed, count, rest if is_inside_word else ""
        ):
            absorbs_rest = bool(rest) and form.lower()[len(typed) :].endswith(rest)
            if absorbs_rest and not typed:
                if form.lower() == rest:
                    continue
                absorbs_rest = False
            text = form.replace("'", apostrophe)
            if not unicodedata.is_normalized("NFC", buffer.text[start:offset]):
                text = unicodedata.normalize("NFD", text)
            suggestions.append(Suggestion(text, probability, start, end if absorbs_rest else offset))
        return suggestions[:count]

    def _context(
        self, knowledge: Knowledge, buffer: Buffer, start: int, offset: int, end: int
    ) -> _Context | None:
        index = buffer.index_at(start)
        piece, origin = buffer.pieces[index], int(buffer.starts[index])
        if piece.is_region:
            return None
        before = piece.text[: start - origin]
        in_lower_case = buffer.text[start:offset].islower() and not before[-2:-1].isalnum()
        key = (
            knowledge.model,
            buffer,
            self.draft.version,
            index,
            before,
            piece.text[end - origin :],
            in_lower_case,
        )
        if key != self._last[0]:
            context = None
            if slot := read_slot(piece, start - origin, end - origin, in_lower_case):
                prediction = knowledge.model.after(self.draft.history(buffer, index, slot))
                context = _Context(prediction, slot.place, _apostrophe(buffer.text, start))
            self._last = key, context
        return self._last[1]

    def _ranked(
        self, knowledge: Knowledge, context: _Context, typed: str, count: int, ending: str
    ) -> Iterator[tuple[str, float]]:
        prefix, usual = typed.lower(), usual_fit(typed, context.place)
        depth = (count + 4) * (_NAME_DEPTH if usual < 0.5 or ending else 1)
        words = context.prediction.candidates(prefix, depth)
        scored = sorted(zip((-context.prediction.of(words)).round(14).tolist(), words, strict=True))
        mass = context.prediction.mass(prefix)
        mass = usual * (mass + sum(p for p, word in scored if not is_word(word)))
        options = []
        for negated, word in scored:
            if len(options) >= depth:
                break
            if word[len(prefix) :].endswith(ending) and self._is_fit_to_offer(knowledge, word):
                form, fit = self._cased(knowledge, word, typed, context.place)
                mass -= negated * (fit - usual)
                if form != typed:
                    keys_saved = max(len(form) - len(typed) - 1, _NO_SAVING)
                    options.append((negated * fit * keys_saved**_LENGTH_BONUS, form, -negated * fit))
        options.sort()
        if (
            options
            and (likeliest := max(options, key=lambda option: option[2])) not in options[: min(count, 5)]
        ):
            options.remove(likeliest)  # A word that the writer has their eye on must not vanish.
            options.insert(min(count, 5) - 1, likeliest)
        return ((form, min(weight / mass, 1.0)) for _, form, weight in options if weight)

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

    def _cased(self, knowledge: Knowledge, word: str, typed: str, place: Place) -> Cased:
        uses = [(self.draft.frequency(word), self.draft.spellings.forms.get(word, {}))]
        if knowledge.written:
            uses.append((knowledge.frequency(word), knowledge.written.spellings.forms.get(word, {})))
        return choose_form(form_weights(word, uses, knowledge.dictionary.forms(word), place), typed, place)


def _apostrophe(text: str, offset: int) -> str:
    """The kind that the text around an offset uses most. Quotes in code are no apostrophes."""
    first, last = max(offset - _APOSTROPHE_REACH, 0), offset + _APOSTROPHE_REACH
    if text.find("’", first, last) < 0:
        return "'"
    return (
        "’"
        if text.count("’", first, last) >= text.count("'s", first, last) + text.count("n't", first, last)
        else "'"
    )
