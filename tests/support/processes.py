"""Looking at processes through /proc."""

import sys
from contextlib import suppress
from pathlib import Path

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Finds processes through /proc.")


def children_of(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = status.read_text().rpartition(")")[2].split()[:2]
            found += [int(status.parent.name)] * (int(parent) == pid and state != "Z")
    return found


def maps_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/maps").read_text()
    return ""
