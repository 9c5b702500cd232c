"""Lists every word of the American Hunspell dictionary.

Looking a word up in Hunspell's own way takes too long for a key press, and loading it too long
for a start, so the affixes are applied once and the list is kept.
"""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any


def english_words() -> dict[str, list[str]]:
    """The `words` of en_US, and those of them that it marks as `taboo`: never to be suggested."""
    from spylls.hunspell import Dictionary

    # Given the bare name, spylls would look in the current folder first.
    dictionary = Dictionary.from_files(str(files("spylls.hunspell") / "data" / "en" / "en_US"))
    words, taboo = set(), set()
    for entry in dictionary.dic.words:
        if dictionary.aff.ONLYINCOMPOUND not in entry.flags:
            forms = set(_forms(entry, dictionary.aff))
            words |= forms
            if dictionary.aff.NOSUGGEST in entry.flags:
                taboo |= forms
    # The letter would pass for the usual spelling of the pronoun.
    return {"words": sorted(words - {"i"}), "taboo": sorted(taboo)}


def _forms(entry: Any, affixes: Any) -> Iterator[str]:
    def fitting(table: Any) -> list[Any]:
        return [a for flag in entry.flags for a in table.get(flag, ()) if a.cond_regexp.search(entry.stem)]

    suffixed = [(entry.stem.removesuffix(s.strip) + s.add, s.crossproduct) for s in fitting(affixes.SFX)]
    yield entry.stem
    yield from (form for form, _ in suffixed)
    for prefix in fitting(affixes.PFX):
        stems = [entry.stem, *(form for form, crosses in suffixed if crosses and prefix.crossproduct)]
        yield from (prefix.add + stem.removeprefix(prefix.strip) for stem in stems)
