"""reStructuredText."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

RST = Syntax("rst", mask_layout)
