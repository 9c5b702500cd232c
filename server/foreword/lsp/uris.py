"""A URI in, a path out."""

from pathlib import Path

from pygls.uris import to_fs_path


def path_of(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.lower().startswith("file:") else None
    return Path(name).resolve() if name and "\0" not in name else None
