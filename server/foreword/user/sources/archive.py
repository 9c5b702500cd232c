"""Reading a zip archive of XML in bounded memory, whatever its headers claim."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.parsers import expat

from lmcore.errors import InputError

LARGEST_UNPACKED = 50_000_000
"""In bytes, for the parts that are read. Pictures are never unpacked, and do not count."""
_LARGEST_INDEX = 4_000_000
"""In bytes: room for some 40,000 names."""
_LONGEST_TAG = 2_000_000
_DEEPEST = 500
_CHUNK = 1 << 16


class _File(io.BufferedReader):
    """`zipfile` takes in the index of names at one read, and then makes an object of each entry."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _LARGEST_INDEX:
            raise InputError("it holds too many files")
        return super().read(size)


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file, self._left = file, LARGEST_UNPACKED

    def __contains__(self, name: str) -> bool:
        return name in self._file.NameToInfo

    def reserve(self, names: list[str]) -> None:
        """Refuses at once if these parts would pass the limit. `zipfile` unpacks no more than is claimed."""
        if not all(name in self for name in names):
            raise InputError("it is damaged: a part is missing")
        if sum(self._file.getinfo(name).file_size for name in names) > self._left:
            raise InputError(f"it unpacks to more than {LARGEST_UNPACKED // 1_000_000} MB")

    def chunks(self, name: str) -> Iterator[bytes]:
        self.reserve([name])
        entry = self._file.getinfo(name)
        self._left -= entry.file_size
        if entry.flag_bits & 1:
            raise InputError("it is encrypted")
        # With any other method, `zipfile` puts no bound on what one read unpacks.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is compressed in a way that documents are not")
        with self._file.open(entry) as part:
            while chunk := part.read(_CHUNK):
                yield chunk

    def parse(
        self,
        name: str,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Streams a part to the handlers. Names of tags and attributes come without their namespaces."""
        depth = fed = 0

        def opened(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            if (depth := depth + 1) > _DEEPEST:
                raise InputError("its XML is nested too deeply")
            start(_local(tag), {_local(key): value for key, value in attributes.items()})

        def closed(tag: str) -> None:
            nonlocal depth
            depth -= 1
            if end:
                end(_local(tag))

        parser = expat.ParserCreate(intern=None)
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_declarations
        parser.StartElementHandler, parser.EndElementHandler = opened, closed
        parser.CharacterDataHandler = text
        for chunk in self.chunks(name):
            parser.Parse(chunk, False)
            if (fed := fed + len(chunk)) - parser.CurrentByteIndex > _LONGEST_TAG:
                raise InputError("its XML holds an overlong tag")
        parser.Parse(b"", True)


@contextmanager
def unzipped(path: Path) -> Iterator[Archive]:
    """Whatever goes wrong with the archive inside the block becomes an InputError with the cause alone."""
    try:
        if not path.is_file():
            raise InputError("it is not a regular file" if path.exists() else "it does not exist")
        with _File(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            yield Archive(archive)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from error
    except (
        zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, NotImplementedError, ValueError,
        LookupError, OverflowError,
    ) as error:  # fmt: skip
        raise InputError("it is damaged, or locked with a password") from error


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_declarations(_name: str, _system: str | None, _public: str | None, has_subset: bool) -> None:
    if has_subset:
        raise InputError("its XML declares entities or other markup of its own")
