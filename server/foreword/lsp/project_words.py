"""The edit that adds a word to `hints.words` in a workspace's settings, and leaves the rest of the file as it is."""

from pathlib import Path
from typing import Any

from rapidfuzz.distance import Postfix, Prefix

from foreword.config.editing import with_setting
from foreword.config.settings import FILE_NAME
from foreword.lsp.lines import Lines
from lmcore.errors import InputError
from lmcore.text.decoding import decode


def edit_adding(word: str, root: Path, encoding: str, can_create: bool) -> dict[str, Any] | None:
    """None if the file is unusable, which the writer has been told, or is missing and the editor cannot create it."""
    path = root / FILE_NAME
    try:
        old = decode(path.read_bytes()) if path.exists() else ""
        new = with_word(old, word)
    except (OSError, InputError, ValueError, TypeError, AttributeError):
        return None
    start = Prefix.similarity(old, new)
    kept = Postfix.similarity(old[start:], new[start:])
    edits = [
        {"range": Lines(old, encoding).range(start, len(old) - kept), "newText": new[start : len(new) - kept]}
    ]
    if path.exists():
        return {"changes": {path.as_uri(): edits}}
    creation = {"kind": "create", "uri": path.as_uri(), "options": {"ignoreIfExists": True}}
    change = {"textDocument": {"uri": path.as_uri(), "version": None}, "edits": edits}
    return {"documentChanges": [creation, change]} if can_create else None


def with_word(settings: str, word: str) -> str:
    def add(words: Any) -> object:
        if words is None:
            return [word]
        words.append(word)  # In place, which keeps the list's layout and comments.
        return words

    return with_setting(settings, "hints.words", add)
