"""The path that a `file:` URI names."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from pygls.uris import to_fs_path


def path_of(uri: str) -> Path | None:
    """None for any other scheme. pygls would take `localhost` for a folder, and lose bytes that are not UTF-8."""
    try:
        scheme, host, path, _, _ = urlsplit(uri)
        if scheme != "file" or not path:
            return None
        name = path if host.lower() in ("", "localhost") else f"//{host}{path}"
        return Path(_local_name(name)).resolve()
    except ValueError:  # Such as for a null byte.
        return None


def _local_name(quoted: str) -> str:
    if os.name == "nt":
        return to_fs_path(f"file:{quoted}") or quoted
    return os.fsdecode(unquote_to_bytes(quoted))
