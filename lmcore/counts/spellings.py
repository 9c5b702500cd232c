"""How often a writer has cased each word in each way."""

from collections.abc import Mapping

from lmcore.text.prose import Place


class Spellings:
    """`forms[word][form][place]` is a count. Plain lower case is counted only after a name."""

    def __init__(self) -> None:
        self.forms: dict[str, dict[str, list[int]]] = {}

    def add(self, counts: Mapping[tuple[str, int], int], sign: int = 1) -> None:
        for (form, place), count in counts.items():
            forms = self.forms.setdefault(word := form.lower(), {})
            places = forms.setdefault(form, [0] * len(Place))
            places[place] += sign * count
            if not any(places):
                del forms[form]
                if not forms:
                    del self.forms[word]

    def plus(self, counts: Mapping[tuple[str, int], int]) -> "Spellings":
        """A changed copy, which shares the entries that did not change."""
        copy = Spellings()
        copy.forms = dict(self.forms)
        for word in {form.lower() for form, _ in counts} & self.forms.keys():
            copy.forms[word] = {form: list(places) for form, places in self.forms[word].items()}
        copy.add(counts)
        return copy
