"""Lists the texts to learn from what a writer wrote elsewhere."""

from collections.abc import Callable, Iterator
from pathlib import Path

from foreword.index.learning import Text
from foreword.user.sources.commits import commit_items
from foreword.user.sources.paths import path_items
from lmcore.errors import InputError


def items_of(path: Path, me: tuple[str, ...], commits: bool, warn: Callable[[str], None]) -> Iterator[Text]:
    """The texts of a file, folder or mailbox; with `commits`, a repository's messages instead of its files.

    `me` holds the writer's addresses, and defaults to Git's `user.email`. Items can be read in any order,
    and after the listing has ended. Raises InputError if the source as a whole is unusable.
    """
    try:
        path.stat()
        path = path.resolve()
        yield from commit_items(path, me, warn) if commits else path_items(path, me, warn)
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
