"""Loading a model in any format, and saving one in the format that its name asks for."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.estimate import Estimate
from lmcore.formats import sphinx
from lmcore.formats.arpa_reader import read_arpa
from lmcore.formats.arpa_writer import write_arpa
from lmcore.formats.native import adopt_traits, read_native, traits, write_native
from lmcore.model import LanguageModel
from lmcore.scheme import Scheme
from lmcore.storage import container
from lmcore.text.decoding import EncodingOf, detect_encoding

_ARPA_NOTE = "foreword 1 "
"""Opens the comment in which an ARPA file carries what its format has no place for."""


def is_arpa(path: Path) -> bool:
    """Whether a name asks for ARPA when a model is saved."""
    return path.name.lower().endswith((".arpa", ".arpa.gz"))


def is_native(path: Path) -> bool:
    return _opening(path).startswith(container.MAGIC)


def load(path: str | os.PathLike[str]) -> LanguageModel:
    """Read our own format, ARPA (plain or gzipped) or a Sphinx binary, whatever the file is called."""
    return read_model(Path(path), detect_encoding)


def read_model(path: Path, encoding_of: EncodingOf) -> LanguageModel:
    """As `load`, with the caller's way to tell an ARPA file's encoding."""
    told: list[str] = []

    def noted(data: bytes) -> str:
        told.append(encoding_of(data))
        return told[-1]

    stamp, model = _stamp(path), _read(path, noted)
    model.source = _File(path.absolute(), stamp, told[-1] if told else None) if path.is_file() else None
    return model


@dataclass(frozen=True)
class _File:
    path: Path
    stamp: tuple[int, int]
    encoding: str | None

    def is_unchanged(self) -> bool:
        return self.path.is_file() and _stamp(self.path) == self.stamp

    def load(self, scheme: Scheme) -> LanguageModel:
        """A process reads the file once, however many tasks bring the model. Each gets its own object."""
        shared = _shared(self)
        vars(model := object.__new__(type(shared))).update(vars(shared), scheme=scheme)
        return model


@lru_cache(maxsize=4)
def _shared(file: _File) -> LanguageModel:
    """On another machine, a copy of the file has another time, so only its size is compared."""
    if _stamp(file.path)[0] != file.stamp[0]:
        raise InputError(f"{file.path} has changed since its model was pickled. Load it again.")
    return read_model(file.path, lambda data: file.encoding or detect_encoding(data))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _read(path: Path, encoding_of: EncodingOf) -> LanguageModel:
    if is_native(path):
        return read_native(path)
    if _opening(path).startswith(sphinx.MAGIC):
        return sphinx.read_sphinx(path)
    model, comments = read_arpa(path, encoding_of)
    for comment in comments:
        if comment.startswith(_ARPA_NOTE):
            with suppress(ValueError, KeyError, TypeError):  # Anybody may have edited a comment.
                adopt_traits(model, json.loads(comment.removeprefix(_ARPA_NOTE)))
    return model


def save(model: LanguageModel | Estimate, path: str | os.PathLike[str]) -> None:
    """Write ARPA if the name ends in `.arpa` or `.arpa.gz`, else our own format. It is whole or not there."""
    path = Path(path)
    if not is_arpa(path):
        write_native(model, path)
    elif isinstance(model, BackoffModel | Estimate):
        is_plain = model.scheme == Scheme() and model.is_normalised
        write_arpa(model, path, [] if is_plain else [_ARPA_NOTE + json.dumps(traits(model))])
    else:
        raise InputError(
            f"{path}: ARPA holds only a single n-gram model. Choose a name that does not end in .arpa."
        )


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(sphinx.MAGIC))
