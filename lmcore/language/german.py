"""The rules of German."""

import regex

from lmcore.language.language import Rules

_NOUN = regex.compile(
    r"..(?:(?:ung|heit|keit|schaft|[st]ion|tät|tur|enz|anz)(?:en)?|nis(?:se[ns]?)?|tums?|lings?|ismus|ment(?:s|en?)?)$"
)
"""These endings nearly always mark a noun."""


class German(Rules):
    digraphs = {"ä": "ae", "ö": "oe", "ü": "ue"}  # noqa: RUF012

    def usual_case(self, word: str) -> str:
        return word.capitalize() if _NOUN.search(word) else word
