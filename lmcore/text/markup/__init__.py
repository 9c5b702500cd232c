"""The formats that can be read, one to a file, and how one is chosen."""

from pathlib import PurePath

from lmcore.text.markup.markdown import MARKDOWN
from lmcore.text.markup.plain import PLAIN
from lmcore.text.syntax import Syntax

READER_VERSION = 1
"""Raise this when any text comes to be read differently. Stored models then read their files again."""

_BY_SUFFIX = {
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mkd", ".mdx"], MARKDOWN),
    **dict.fromkeys([".txt", ".text", ".rst"], PLAIN),
}
_BY_LANGUAGE = {
    **dict.fromkeys(["markdown", "mdx", "markdown.mdx"], MARKDOWN),
    **dict.fromkeys(["text", "plaintext", "rst", "restructuredtext"], PLAIN),
}
_NOT_PROSE = {"cmakelists.txt", "requirements.txt", "constraints.txt", "robots.txt"}


def syntax_for(name: str, language: str = "") -> Syntax | None:
    """The format of a file, by the editor's language id or else its name; None if it is not prose."""
    path = PurePath(name.lower())
    by_name = None if path.name in _NOT_PROSE else _BY_SUFFIX.get(path.suffix)
    by_language = _BY_LANGUAGE.get(language.lower())
    # Editors say "plain text" of whatever they do not know.
    return (by_name or by_language) if by_language is PLAIN else (by_language or by_name)
