"""How often a writer has cased each word in each way.

A store keeps one line for each word, such as "Rust 4 0 2 RUST 1 0 0", and reads it when asked: most words
never are, and tables for all would take longer to build than the rest of a model.
"""

from collections.abc import Mapping

from lmcore.text.prose import Place

Forms = dict[str, list[int]]
"""`forms[form][place]` is a count. Plain lower case is counted only after a name."""
_PLACES = len(Place)


class Spellings:
    """The forms of every word, for a text that is small and keeps changing."""

    def __init__(self) -> None:
        self.forms: dict[str, Forms] = {}

    def add(self, counts: Mapping[tuple[str, int], int], sign: int = 1) -> None:
        for (form, place), count in counts.items():
            _add(forms := self.forms.setdefault(word := form.lower(), {}), form, place, sign * count)
            if not forms:
                del self.forms[word]


def parse_forms(line: str) -> Forms:
    fields = iter(line.split())
    return {form: [int(a), int(b), int(c)] for form, a, b, c in zip(*[fields] * (1 + _PLACES), strict=True)}


def respell(lines: list[str], counts: Mapping[tuple[str, int], int], ids: Mapping[str, int]) -> list[int]:
    """Add some counts to the words' lines, which are in the order of their ids. Returns the ids of those changed."""
    changed: dict[int, Forms] = {}
    for (form, place), count in counts.items():
        if count:
            if (forms := changed.get(index := ids[form.lower()])) is None:
                forms = changed[index] = parse_forms(lines[index]) if lines[index] else {}
            _add(forms, form, place, count)
    for index, forms in changed.items():
        lines[index] = " ".join([f"{form} {a} {b} {c}" for form, (a, b, c) in sorted(forms.items())])
    return list(changed)


def _add(forms: Forms, form: str, place: int, count: int) -> None:
    places = forms.setdefault(form, [0] * _PLACES)
    places[place] += count
    if not any(places):
        del forms[form]
