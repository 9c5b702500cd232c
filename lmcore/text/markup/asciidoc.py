"""asciidoc, read as plain text."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

ASCIIDOC = Syntax("asciidoc", mask_layout)
