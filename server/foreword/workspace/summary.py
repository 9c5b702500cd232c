"""What is learnt, from where, and where it is kept: what `foreword status` shows."""

from dataclasses import dataclass
from typing import Any

from foreword.workspace.decisions import Decided
from foreword.workspace.personal import Personal, holds
from foreword.workspace.settings import NO_BASE
from foreword.workspace.shelf import Shelf
from foreword.workspace.workspace import Workspace
from lmcore.counts.store import CountStore
from lmcore.text.words import is_word


@dataclass(frozen=True)
class Summary:
    workspace: str
    files: int
    words: int
    vocabulary: int
    learnt: list[str]
    skipped: dict[str, str]
    sources: list[dict[str, Any]]
    banned: list[str]
    forgotten: int
    base: str
    weights: dict[str, float]
    stored: str
    bytes: int
    personal_stored: str
    personal_bytes: int


def summarise(workspace: Workspace) -> Summary:
    knowledge, folder, shelves = workspace.knowledge, workspace.folder, workspace.shelves()
    learnt = sorted(folder.use(CountStore.digests)) if folder and folder.exists else []
    return Summary(
        workspace=str(workspace.root or ""),
        files=len(learnt),
        words=workspace.words_learnt,
        vocabulary=sum(map(is_word, knowledge.written.vocabulary)) if knowledge.written else 0,
        learnt=learnt,
        skipped={
            name: why for shelf in shelves.values() for name, why in shelf.use(CountStore.problems).items()
        },
        sources=describe_sources(workspace.personal, workspace.decided),
        banned=sorted(knowledge.vetoes.banned),
        forgotten=len(knowledge.vetoes.forgotten),
        base=workspace.settings.base if knowledge.base.model else NO_BASE,
        weights={name: round(share, 4) for name, share in knowledge.shares.items()},
        stored=str(folder.path or "") if folder else "",
        bytes=_size(folder),
        personal_stored=str(workspace.personal.path or ""),
        personal_bytes=_size(workspace.personal),
    )


def describe_sources(personal: Personal, decided: Decided) -> list[dict[str, Any]]:
    sizes = personal.use(CountStore.sizes) if personal.exists else {}
    rows = []
    for source in decided.sources:
        own = [size for name, size in sizes.items() if holds(source, name, decided.vetoes)]
        rows.append({"path": source.path, "commits": source.commits, "texts": len(own), "tokens": sum(own)})
    return rows


def _size(shelf: Shelf | None) -> int:
    return shelf.path.stat().st_size if shelf and shelf.path and shelf.path.exists() else 0
