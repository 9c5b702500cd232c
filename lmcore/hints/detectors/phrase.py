"""A set phrase gone wrong, a plural that does not exist, or a doubled comparison: "vise versa", "more easier"."""

from collections.abc import Iterator

from lmcore.hints.context import Scan
from lmcore.hints.detector import Detector
from lmcore.hints.hint import Found
from lmcore.hints.wording import certain_deletion, certain_hint
from lmcore.language.english import grammar, set_phrases


class Phrase(Detector):
    def hints(self, scan: Scan) -> Iterator[Found]:
        words = scan.passage.words
        for at in scan.is_checked.nonzero()[0].tolist():
            for before, typed, meant, after in set_phrases.mistakes(words, at):
                last = at + len(typed) - 1
                shown = [
                    *words[at - sum(part[0] != "!" for part in before) : at],
                    meant,
                    *words[last + 1 : last + 1 + sum(part[0] not in "!$" for part in after)],
                ]
                phrase = " ".join(filter(None, shown)).replace(" - ", "-").replace(" ,", ",")
                if meant:
                    yield from certain_hint(scan, self, at, last, meant, phrase)
                else:
                    yield from certain_deletion(
                        scan, self, at, f"“{words[at - 1]}” takes no “{words[at]}” here."
                    )
            if noun := set_phrases.wrong_plural(words[at]):
                yield from certain_hint(
                    scan, self, at, at, noun, message=f"“{noun}” is uncountable, and has no plural."
                )
            elif words[at] in ("more", "most") and grammar.is_compared_twice(words, at):
                yield from certain_deletion(
                    scan, self, at, f"“{words[at + 1]}” compares by itself, without “{words[at]}”."
                )
