"""Finds a sentence that opens in lower case, which the splitter takes for more of the one before."""

from collections.abc import Iterator

from lmcore.hints.context import Scan
from lmcore.hints.passage import Passage
from lmcore.language.english.paradigms import tags
from lmcore.text.words import CLOSING_QUOTE, NUMBER, analyse
from lmcore.vocabulary import START

_STOPS = ".", "?", "!"
_OPENS_SENTENCES = 5e-5
"""A word that opens a smaller share of them may be the name of a command."""
_LONGEST_ABBREVIATION = 4
_ALSO_ABBREVIATIONS = frozenset(
    "in no nos ref refs temp lit ex fem gal gram pop sing cap chap app art par pub sat wed mar calif".split()
)
_SUBJECTS = frozenset("i we you he she they".split())
_OBJECTS = frozenset("me us you him her it them this that".split())


def lower_case_openings(scan: Scan) -> Iterator[int]:
    """Only where the sentence before has its capital and this one is finished, so notes in lower case are left alone.

    The first word of a paragraph is never one: it may go on from a list, a formula or a block of code.
    """
    passage, model = scan.passage, scan.context.usage.language.model
    assert model
    for stop in scan.where(_STOPS):
        at = stop + 1
        if (
            passage.is_plain[at]
            and passage.piece(at).masked[passage.items[stop].end : passage.items[at].start].isspace()
            and passage.words[passage.ends[at] - 1] in (*_STOPS, CLOSING_QUOTE, ")")
            and passage.stands_alone(at)
            and _ends_a_sentence(scan, stop)
            and _has_capital(passage, stop)
            and model.after([START]).of([passage.words[at]])[0] > _OPENS_SENTENCES
        ):
            yield at


def _ends_a_sentence(scan: Scan, stop: int) -> bool:
    """The mark may instead close an abbreviation, an outcry or a name: "5 in. wide", "Alas! he fell"."""
    passage = scan.passage
    if not passage.is_word[stop - 1]:
        return False
    earlier, word, mark, following = passage.words[stop - 2 : stop + 2]
    has_subject, is_short = following.partition("'")[0] in _SUBJECTS, len(word) <= _LONGEST_ABBREVIATION
    if mark != ".":
        return has_subject and earlier != START and not passage.is_quoted[stop]
    is_name = not passage.is_lower[stop - 1]
    is_whole = (
        tags(word) or word in _OBJECTS or (is_name and not is_short and scan.context.dictionary.forms(word))
    )
    is_doubtful = word in _ALSO_ABBREVIATIONS or (is_short and (is_name or earlier == NUMBER))
    return bool(is_whole and analyse(f"{word}.").may_close) and (has_subject or not is_doubtful)


def _has_capital(passage: Passage, at: int) -> bool:
    """Whether the first word of a token's sentence has one."""
    first = next(index for index in range(passage.sentence_start(at), at) if passage.is_word[index])
    return passage.items[first].form[0].isupper()
