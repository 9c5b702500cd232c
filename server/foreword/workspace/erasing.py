"""Taking words and whole models off the disk, in every store that Foreword keeps."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from foreword.workspace import home
from foreword.workspace.base import erase_copies
from foreword.workspace.decisions import Decisions
from foreword.workspace.learning import Reporter
from foreword.workspace.shelf import Shelf
from lmcore.counts.batch import Batch
from lmcore.counts.store import CountStore
from lmcore.errors import InputError


def forget(decisions: Decisions, words: Iterable[str]) -> None:
    """The decision comes first: if the rest is cut short, each workspace finishes it when next opened."""
    decisions.forget(words)
    vetoes = decisions.read().vetoes
    _erase(home.stores(), lambda store: store.rewrite(vetoes.forgets, vetoes.cleanse, vetoes.cleanse_name))


def reset(stores: Iterable[Path]) -> None:
    """A store is emptied and not deleted, since a server may have it open."""
    _erase(stores, lambda store: store.update(Batch(dict.fromkeys(store.stamps()))))


def reset_all(decisions: Decisions) -> None:
    """The sources go first, lest a running server learn them again. The models go whatever becomes of that."""
    try:
        decisions.clear()
    except InputError as error:
        raise InputError(
            f"The models are erased, but not your decisions. {error} To erase them, delete that file."
        ) from error
    finally:
        reset(home.stores())
        erase_copies()


def _erase(stores: Iterable[Path], change: Callable[[CountStore], None]) -> None:
    def work(store: CountStore) -> None:
        change(store)
        store.tidy(even_if_tidy=True)

    home.report_file().unlink(missing_ok=True)
    problems: list[str] = []
    for path in filter(Path.exists, stores):
        with closing(Shelf(path, path, Reporter(warn=(said := list[str]()).append))) as shelf:
            shelf.use(work)
            problems += [] if shelf.path else said
    if problems:
        raise InputError(
            f"Not all could be erased. Delete the file, or mend this and try again. {' '.join(problems)}"
        )
