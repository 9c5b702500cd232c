"""Mail."""

from lmcore.text.markup.plain import mask_layout
from lmcore.text.syntax import Syntax

MAIL = Syntax("mail", mask_layout)
