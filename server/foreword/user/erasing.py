"""Taking words and whole models off the disk, in every store that Foreword keeps."""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from pathlib import Path

from foreword.config import home
from foreword.index.learning import Reporter
from foreword.index.recovering_store import RecoveringStore
from foreword.user import report_file
from foreword.user.decisions import Decisions, as_decided
from lmcore.counts.sqlite.batch import Batch
from lmcore.counts.sqlite.store import CountStore
from lmcore.errors import InputError
from lmcore.text.words import HYPHEN


def forget(decisions: Decisions, words: Collection[str]) -> None:
    """The decision comes first: if the rest is cut short, each workspace finishes it when next opened."""
    decisions.forget(words)
    vetoes, is_compound = decisions.read().vetoes, any(HYPHEN in as_decided(word) for word in words)

    def is_suspect(token: str) -> bool:
        return vetoes.forgets(token) or (is_compound and token == HYPHEN)

    _erase(
        home.stores(),
        lambda store: store.rewrite(is_suspect, vetoes.cleanse, vetoes.cleanse_name),
        decisions.warn,
    )


def reset(stores: Iterable[Path], warn: Callable[[str], None]) -> None:
    """A store is emptied and not deleted, since a server may have it open."""
    _erase(stores, lambda store: store.update(Batch(dict.fromkeys(store.stamps()))), warn)


def reset_all(decisions: Decisions) -> None:
    """The sources go first, lest a running server learn them again. The models go whatever becomes of that."""
    try:
        decisions.clear()
    except InputError as error:
        raise InputError(
            f"The models are erased, but not your decisions. {error} To erase them, delete that file."
        ) from error
    finally:
        reset(home.stores(), decisions.warn)
        # A base that the user named may be an export of their own writing.
        for copy in home.cache_folder().glob("[0-9a-f]" * 20 + ".model"):
            copy.unlink(missing_ok=True)


def _erase(stores: Iterable[Path], change: Callable[[CountStore], None], warn: Callable[[str], None]) -> None:
    def work(store: CountStore) -> None:
        change(store)
        store.tidy(even_if_tidy=True)

    report_file.discard()
    failed: list[str] = []
    for path in filter(Path.exists, stores):
        with closing(RecoveringStore(path, path, Reporter(warn))) as stored:
            stored.use(work)
            failed += [] if stored.path else [str(path)]
    if failed:
        raise InputError(
            f"Not all could be erased. Delete {' and '.join(failed)}, or fix the fault and try again."
        )
