"""A folder in, everything under it that is not hidden, ignored, vendored or excluded out.

Only regular files are opened, and no link is followed. Libraries that walk by Git's rules open whatever is
called `.gitignore`, and wait for ever if that is a pipe.
"""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec

from lmcore.errors import InputError
from lmcore.precedence import give_way
from lmcore.text.decoding import decode

IGNORE_FILES = ".ignore", ".gitignore"
MOST_ENTRIES = 200_000
"""A folder with more files and folders than this, ignored ones aside, is not a place of writing."""
_VENDORED = ["node_modules/", "vendor/", "third_party/", "site-packages/", "bower_components/", "*.egg-info/"]


class _Rules(NamedTuple):
    folder: str
    patterns: GitIgnoreSpec
    cause: str

    def ignores(self, path: str) -> bool | None:
        """None if no pattern speaks of it. A folder's path ends in a slash."""
        return self.patterns.check_file(path[len(self.folder) :].lstrip(os.sep)).include


def walk(
    root: Path,
    exclude: Iterable[str] = (),
    warn: Callable[[str], None] = lambda message: None,
    *,
    only: Collection[Path] | None = None,
    excluded_by: Callable[[Path], Iterable[str]] = lambda folder: (),
    pass_over: Callable[[os.DirEntry[str], str], None] = lambda entry, cause: None,
) -> Iterator[tuple[Path, os.stat_result]]:
    """With `only`, it keeps to those paths and the folders that lead to them.

    `excluded_by` gives the patterns of folders above and below. `pass_over` hears of what rules leave out.
    """
    wanted = None if only is None else {str(step) for path in only for step in (path, *path.parents)}
    above = (_rules(folder, excluded_by(folder), "excluded") for folder in root.parents)
    firm = [_rules(root, exclude, "excluded"), _rules(root, _VENDORED, "vendored")]
    firm += [rules for rules in above if rules.patterns and not rules.ignores(f"{root}/")]
    waiting, count = [(root, firm, _inherited(root))], 0
    while waiting:
        folder, firm, outer = waiting.pop()
        if folder != root and (patterns := excluded_by(folder)):
            firm = [_rules(folder, patterns, "excluded"), *firm]
        nearest_first = [*_read(folder, *IGNORE_FILES), *outer]
        try:
            entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                warn(f"Skipped a folder: {error}")
            continue
        for entry in entries:
            if wanted is not None and entry.path not in wanted:
                continue
            give_way()
            is_folder = entry.is_dir(follow_symlinks=False)
            if cause := _cause_to_omit(entry.path + "/" * is_folder, (*firm, *nearest_first)):
                pass_over(entry, cause)
                continue
            if (count := count + 1) > MOST_ENTRIES:
                raise InputError(
                    f"{root} holds over {MOST_ENTRIES:,} files. Open a smaller folder, or set `exclude`."
                )
            with suppress(OSError):
                yield (path := folder / entry.name), entry.stat(follow_symlinks=False)
                waiting += [(path, firm, nearest_first)] * is_folder


def _cause_to_omit(path: str, ranked: Iterable[_Rules]) -> str | None:
    for rules in ranked:
        if rules.patterns and (verdict := rules.ignores(path)) is not None:
            return rules.cause if verdict else None
    return None


def _inherited(root: Path) -> list[_Rules]:
    """The rules of the repository that holds a folder, but for those that ignore the folder itself."""
    found: list[_Rules] = []
    for folder in (root, *root.parents) if root.is_absolute() else (root,):
        found += _read(folder, *IGNORE_FILES) if folder != root else []
        if os.path.exists(folder / ".git"):
            everywhere = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
            found += _read(folder, ".git/info/exclude", everywhere)
            return [rules for rules in found if folder == root or not rules.ignores(f"{root}/")]
    return []


def _read(folder: Path, *names: str | Path) -> list[_Rules]:
    found = []
    for name in names:
        with suppress(OSError, InputError):
            if stat.S_ISREG((folder / name).lstat().st_mode):
                found.append(_rules(folder, decode((folder / name).read_bytes()).splitlines()))
    return found


def _rules(folder: Path, lines: Iterable[str], cause: str = "ignored") -> _Rules:
    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError):  # As in Git, a pattern that makes no sense matches nothing.
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return _Rules(str(folder), GitIgnoreSpec(patterns, backend="simple"), cause)
