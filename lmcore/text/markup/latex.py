"""latex, read as plain text."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

LATEX = Syntax("latex", mask_layout)
