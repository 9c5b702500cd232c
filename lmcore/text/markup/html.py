"""HTML."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

HTML = Syntax("html", mask_layout)
