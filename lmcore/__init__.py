"""Language models for predicting and judging prose. `docs/library.md` is the guide.

The names in `__all__` and the module `kenlm` are the public interface; every other module is internal. The names are
imported from `public.py` at first use, so that the server does not load the whole toolkit as it starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lmcore.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "kenlm":  # It is not in `__all__`, where it would hide the real one.
            return import_module("lmcore.kenlm")
        public = import_module("lmcore.public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module 'lmcore' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
