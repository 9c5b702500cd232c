"""Commit messages."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

COMMIT = Syntax("commit", mask_layout)
