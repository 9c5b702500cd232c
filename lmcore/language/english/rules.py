"""The rules of English: which words get confused, a or an, and what counts as rightly spelt."""

import re
from collections.abc import Container, Sequence

from lmcore.language.edit_distance import edit_cost
from lmcore.language.english import word_forms
from lmcore.language.language import Rules
from lmcore.vocabulary import END, START

DIALECTS = "us", "gb"
_CONFUSED = """
    their there they're | your you're | its it's | then than | to too | affect effect | affects effects
    lose loose | losing loosing | whose who's | were where we're | accept except | whether weather | know no now
    knew new | here hear | quite quiet | through threw thorough though | thought though taught | of off
    advice advise | breath breathe | choose chose choice | passed past | principal principle | lead led
    peace piece | right write | weak week | whole hole | which witch | site sight cite | than that | let's lets
    complement compliment | desert dessert | stationary stationery | precede proceed | personal personnel
    brake break | buy by | our are hour | sea see | seen scene | wait weight | waist waste | wood would
    live leave | lives leaves | life live | safe save | belief believe | proof prove | loss lose lost | feel fill
    this these | that those | much many | less fewer | who which | other others another | good well | bare bear
    meat meet | plain plane | role roll | some sum | steal steel | allowed aloud | fair fare
    wander wonder | later latter | sense since | because cause | can't cant | won't wont | we'll well | form from
"""
_BEFORE_THE_PLAIN_FORM = frozenset(
    "a an one each every another this to will can would should must not i you we they people could may don't "
    "doesn't".split()
)
"""After any other word, a final s is seldom an error that nearby words could show."""
_UNCLEAR_SOUND = re.compile("h|x|eu|ew|on[ce]|u(?!n[^ia]|[mlpg])|[^aeiouy]{3}|(?:and|are|also|into)$")
_VOWELS, _SOUNDS = "aeiou", ("aeiouy", "csz", "ckq", "gj", "mn", "dt", "fv", "bp")
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm qa wsz edx rfc tgv yhb ujn ikm ol".split()


def _confusion_sets() -> dict[str, list[str]]:
    others: dict[str, list[str]] = {}
    for group in map(str.split, re.split(r"[|\n]", _CONFUSED)):
        for word in group:
            others.setdefault(word, []).extend(other for other in group if other != word)
    others["of"].append("have")  # As in "could of". Nobody errs the other way.
    return others


class English(Rules):
    calendar = frozenset(
        "monday tuesday wednesday thursday friday saturday sunday january february april june july september "
        "october november december".split()
    )
    salutations, titles = ("dear",), ("sir", "madam", "miss", "professor")
    commonest_words = "the", "of", "and"
    confusion_sets = _confusion_sets()
    articles = {"a": ["an"], "an": ["a"]}  # noqa: RUF012
    prepositions = "of in on at for to with from by about into as".split()
    function_words = "the a an to of in for is are be it have that with on".split()
    one_letter_words = "a", "i"
    can_be_doubled = "had", "that", "there"
    numerals = "two three four five six seven eight nine ten".split()
    negations = "not", "never"
    class_clues = (
        [*"the a these will is have he they very of".split(), START],
        [*"the of is are to be".split(), END],
    )

    def is_correct(self, word: str, dictionary: Container[str]) -> bool:
        """A word with digits or accents is beyond the dictionary, and passes."""
        stem = self.without_possessive(word)
        return (
            stem in dictionary
            or word_forms.is_listed(stem)
            or (word.endswith(("'d", "'ll", "'ve", "'re")) and word.partition("'")[0] in dictionary)
            or not (stem.isascii() and stem.replace("'", "").isalpha())
        )

    def is_derived(self, word: str, dictionary: Container[str]) -> bool:
        return any(len(stem) > 2 and stem in dictionary for stem in word_forms.without_an_affix(word))

    def is_clipped(self, word: str, before: bool, after: bool) -> bool:
        """As in thinkin', o' and 'ome."""
        return (after and (word.endswith("in") or len(word) < 3)) or (before and word[0] in "aeiout")

    def without_possessive(self, word: str) -> str:
        return word.removesuffix("'s")

    def is_possessive(self, word: str) -> bool:
        """Unlike "that's"."""
        return word.endswith("'s") and word_forms.is_listed(word[:-2])

    def singular_and_plural(self, word: str) -> Sequence[str]:
        return (stem := word.removesuffix("s")), f"{stem}s"

    def inflections(self, word: str) -> list[str]:
        return word_forms.inflections(word)

    def irregular_forms(self, word: str) -> list[str]:
        """For "teached", the forms of "teach" that no rule gives."""
        stems = [word[:-cut] for cut in (1, 2)] if word.endswith(("ed", "s")) else []
        forms = ((stem, form) for stem in stems for form in self.inflections(stem))
        return [form for stem, form in forms if not form.startswith(stem[:-1] + stem[-1:].strip("e"))]

    def is_free_choice(self, before: str, word: str, other: str) -> bool:
        return word.endswith("s") and len(other) < len(word) and before not in _BEFORE_THE_PLAIN_FORM

    def article_for(self, word: str) -> str | None:
        """Before a word of one or two letters, "a" could be a letter's name."""
        if len(word) < 3 or _UNCLEAR_SOUND.match(word):
            return None
        return "an" if word[0] in _VOWELS else "a"

    def article_clashes(self, article: str, word: str) -> bool:
        return (article == "a") == (word[0] in _VOWELS)

    def edit_cost(self, typed: str, meant: str) -> float:
        return edit_cost(typed, meant, "aeiouy'h", _SOUNDS, _KEYBOARD)
