"""Finding the general model and the dictionary, and converting them once into the user's cache."""

import hashlib
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path
from typing import TypeVar

from foreword.workspace import home
from foreword.workspace.settings import ENGLISH, NO_BASE
from lmcore.errors import InputError
from lmcore.formats.container import pack_words, read_container, unpack_words, write_container
from lmcore.formats.files import is_native, load
from lmcore.formats.hunspell import english_words
from lmcore.formats.native import read_native, write_native
from lmcore.predict.base import Base
from lmcore.predict.dictionary import Dictionary
from lmcore.predict.languages import WordLists

T = TypeVar("T")

_WORD_LISTS = "en_US.words"
_NO_ENGLISH = (
    "General English is not installed, so only your own writing is used. Install Foreword with "
    "Python 3.11 to 3.13, for which the pocketsphinx package has wheels, or set `base` to a model's path."
)


def load_base(setting: str) -> Base | None:
    return None if setting == NO_BASE else _load(*_source(setting))


@cache
def load_dictionary() -> Dictionary:
    return Dictionary(**_word_lists())


@cache
def find_word_lists() -> WordLists:
    """The lists of the `languages` extra, if it is installed."""
    try:
        folder = Path(str(metadata.distribution("wordfreq").locate_file("wordfreq/data")))
    except metadata.PackageNotFoundError:
        return WordLists()
    files = {
        path.name.split("_")[1].split(".")[0]: path
        for size in ("small", "large")
        for path in sorted(folder.glob(f"{size}_*.gz"))
    }
    return WordLists(
        {code: files[code] for code in sorted(files.keys() - {"en", "ja", "zh"})}, files.get("en")
    )


def convert(setting: str) -> None:
    """Fill the cache, so that whoever loads the base and the dictionary next does so at once."""
    if not (home.cache_folder() / _WORD_LISTS).exists():
        _word_lists()
    if setting != NO_BASE and not (home.cache_folder() / _source(setting)[1]).exists():
        load_base(setting)


def _word_lists() -> dict[str, list[str]]:
    def write(lists: dict[str, list[str]], path: Path) -> None:
        write_container(path, {}, {name: pack_words(words) for name, words in lists.items()})

    def read(path: Path) -> dict[str, list[str]]:
        return {name: unpack_words(array) for name, array in read_container(path)[1].items()}

    return _cached(_WORD_LISTS, english_words, write, read)


def english_file() -> Path:
    try:
        package = metadata.distribution("pocketsphinx")
    except metadata.PackageNotFoundError:
        raise InputError(_NO_ENGLISH) from None
    return Path(str(package.locate_file("pocketsphinx/model/en-us/en-us.lm.bin")))


def _source(setting: str) -> tuple[Path, str]:
    """The base's file, and a name in the cache that changes when it does."""
    source = english_file() if setting == ENGLISH else Path(setting)
    try:
        status = source.stat()
    except OSError as error:
        raise InputError(f"The base model {source} cannot be read: {error.strerror}.") from error
    if setting == ENGLISH:
        return source, f"en-us-{status.st_size}.model"
    stamp = repr((setting, status.st_size, status.st_mtime_ns))
    return source, f"{hashlib.sha256(stamp.encode()).hexdigest()[:20]}.model"


@lru_cache(maxsize=4)
def _load(source: Path, name: str) -> Base:
    try:
        return Base(
            load(source)
            if is_native(source)
            else _cached(name, lambda: load(source), write_native, read_native)
        )
    except OSError as error:
        raise InputError(f"The base model {source} cannot be read: {error.strerror}.") from error


def _cached(
    name: str, make: Callable[[], T], write: Callable[[T, Path], None], read: Callable[[Path], T]
) -> T:
    path = home.cache_folder() / name
    try:
        return read(path)
    except (OSError, InputError):
        made = make()
    try:
        home.make_private(path.parent)
        write(made, path)
    except OSError:
        return made  # Without a cache each start is slower, and that is all.
    return read(path)
