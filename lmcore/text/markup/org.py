"""org, read as plain text."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

ORG = Syntax("org", mask_layout)
