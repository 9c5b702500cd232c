"""Our own file: named arrays and a JSON header, mapped into memory and never executed.

    "FOREWORD" | version (uint32) | header length (uint32) | header | arrays | CRC-32 (uint32)

Numbers are little-endian. The header holds `facts`, and each array's type, shape and offset from
the end of the header. The header and each array are padded to a multiple of 64 bytes. The checksum
covers all that precedes it.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterator, Mapping
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmcore.errors import InputError
from lmcore.storage.atomic import open_to_map, replacing
from lmcore.storage.columns import Column, chunks

MAGIC = b"FOREWORD"
VERSION = 1
_OPENING = struct.Struct("<8sII")
_ALIGNMENT = 64
_CRC_RESIDUE = 0x2144DF1C
"""The CRC-32 of any bytes followed by their own CRC-32."""

Arrays = dict[str, NDArray[Any]]


def write_container(path: Path, facts: Mapping[str, Any], arrays: Mapping[str, Column]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        checksum = 0
        for part in _parts(facts, arrays):
            file.write(part)
            checksum = zlib.crc32(part, checksum)
        file.write(checksum.to_bytes(4, "little"))


def _parts(facts: Mapping[str, Any], arrays: Mapping[str, Column]) -> Iterator[bytes | memoryview]:
    index, offset = {}, 0
    for name, array in arrays.items():
        index[name] = {"type": array.dtype.newbyteorder("<").str, "shape": array.shape, "offset": offset}
        offset += _bytes_in(array) + -_bytes_in(array) % _ALIGNMENT
    header = json.dumps({"facts": facts, "arrays": index}).encode()
    header += b" " * (-(len(header) + _OPENING.size) % _ALIGNMENT)
    yield _OPENING.pack(MAGIC, VERSION, len(header)) + header
    for array in arrays.values():
        for chunk in chunks(array.reshape(-1) if isinstance(array, np.ndarray) else array):
            yield np.ascontiguousarray(chunk, array.dtype.newbyteorder("<")).view(np.uint8).data
        yield bytes(-_bytes_in(array) % _ALIGNMENT)


def _bytes_in(array: Column) -> int:
    return prod(array.shape) * array.dtype.itemsize


def read_container(path: Path) -> tuple[dict[str, Any], Arrays]:
    with open_to_map(path) as file:
        opening = file.read(_OPENING.size)
        magic, version, length = _OPENING.unpack(opening.ljust(_OPENING.size, b"\0"))
        if magic == MAGIC and version > VERSION:
            raise InputError(f"{path}: written by a newer Foreword (format {version}). Upgrade to read it.")
        checksum = zlib.crc32(opening)
        while block := file.read(1 << 20):  # Reading, unlike the map, leaves no pages in our memory.
            checksum = zlib.crc32(block, checksum)
        if magic != MAGIC or checksum != _CRC_RESIDUE:
            raise InputError(f"{path}: this model is damaged or cut short. Copy or train it again.")
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    first = _OPENING.size + length
    header = json.loads(data[_OPENING.size : first])
    return header["facts"], {
        name: np.frombuffer(data, at["type"], prod(at["shape"]), first + at["offset"]).reshape(at["shape"])
        for name, at in header["arrays"].items()
    }


def release(array: NDArray[Any]) -> None:
    """Give back the memory of the file that an array is mapped from. What is used again is read again."""
    owner: Any = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def pack_words(words: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(words, ensure_ascii=False).encode(), np.uint8)


def unpack_words(array: NDArray[np.uint8]) -> list[str]:
    words: list[str] = json.loads(array.tobytes())
    return words
