"""Comments and docstrings in source code."""

from lmcore.text.syntax import Syntax


def comments_syntax(name: str, language: str) -> Syntax | None:
    return None
