"""Downloads and converts a transformer. Nothing else in Foreword uses the network."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout

from foreword.config import home
from lmcore.errors import InputError
from lmcore.extras import require

_SHORT_NAMES = {
    "smollm2-135m": "HuggingFaceTB/SmolLM2-135M",
    "gpt2": "openai-community/gpt2",
    "gpt-2": "openai-community/gpt2",
}
_REVISIONS = {
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
}
"""The commits that the published figures were measured on. Any other model is fetched as it stands."""
_FILES = "config.json", "tokenizer.json", "model*.safetensors"
"""These are data. A repository's code and pickles are never fetched."""
_MOST_BYTES = 2 * 10**9
"""A larger model could not answer between two keys."""
_LICENCE = re.compile(r"^license:[ \t]*(\S+)", re.MULTILINE)
_UNSTATED = "not stated"


@dataclass(frozen=True)
class Offer:
    """A model that was found, and is not yet fetched."""

    name: str
    licence: str
    size: int
    folder: Path | None = None
    revision: str | None = None
    """Of a model on the hub. What is fetched is what was described."""


def find(model: str) -> Offer:
    require("neural")
    name, folder = _SHORT_NAMES.get(model.lower(), model), Path(model).expanduser()
    offer = _in_folder(folder.resolve()) if folder.is_dir() else _on_hub(name)
    if offer.size > _MOST_BYTES:
        raise InputError(f"{offer.name} has {offer.size / 1e9:.1f} GB. Choose a model of at most 2 GB.")
    return offer


def install(offer: Offer) -> Path:
    """Until the new one is whole, the one installed before stays as it is."""
    from lmcore.neural.conversion import check_config, convert

    path = home.transformer_file()
    with _scratch_folder() as scratch:
        if not offer.folder:
            _fetch(offer, scratch, _FILES[:1])
            check_config(json.loads((scratch / _FILES[0]).read_bytes()))
            _fetch(offer, scratch, _FILES)
        convert(
            offer.folder or scratch,
            made := scratch / path.name,
            {"name": offer.name, "licence": offer.licence},
        )
        made.replace(path)
    return path


def remove() -> Path | None:
    """The file that was deleted, if there was one."""
    with _scratch_folder():
        was_there = (path := home.transformer_file()).exists()
        path.unlink(missing_ok=True)
    return path if was_there else None


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """An empty folder, for one process at a time. An installation that was killed leaves its download there."""
    home.make_private(home.cache_folder())
    lock = FileLock(home.cache_folder() / "transformer.lock", blocking=False, mode=0o600)
    scratch = home.transformer_file().with_suffix(".part")
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            "Another `foreword neural install` is running. Try again when it has ended."
        ) from None
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        home.make_private(scratch)
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def _in_folder(folder: Path) -> Offer:
    if lacking := [pattern for pattern in _FILES if not any(folder.glob(pattern))]:
        raise InputError(f"{folder} has no {lacking[0]}. Choose a folder that holds a whole model.")
    card = folder / "README.md"
    licence = card.is_file() and _LICENCE.search(card.read_text("utf-8", "replace"))
    size = sum(path.stat().st_size for pattern in _FILES for path in folder.glob(pattern))
    return Offer(folder.name, licence[1] if licence else _UNSTATED, size, folder)


def _on_hub(name: str) -> Offer:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise InputError(
            f"{name} is no folder. Give SmolLM2-135M, gpt2, a folder, or OWNER/NAME on Hugging Face."
        )
    with _using_hub(name):
        from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

        info = model_info(name, revision=_REVISIONS.get(name), token=False)
        present = [file.rfilename for file in info.siblings or ()]
        if lacking := [pattern for pattern in _FILES if not any(fnmatch(file, pattern) for file in present)]:
            raise InputError(f"{name} has no {lacking[0]}. Choose a model that has.")
        files = [file for file in present if any(fnmatch(file, pattern) for pattern in _FILES)]
        size = sum(
            get_hf_file_metadata(hf_hub_url(name, file, revision=info.sha), token=False).size or 0
            for file in files
        )
    return Offer(
        name, str((info.card_data and info.card_data.get("license")) or _UNSTATED), size, revision=info.sha
    )


def _fetch(offer: Offer, folder: Path, patterns: tuple[str, ...]) -> None:
    with _using_hub(offer.name):
        from huggingface_hub import snapshot_download

        snapshot_download(
            offer.name,
            revision=offer.revision,
            allow_patterns=list(patterns),
            local_dir=folder,
            cache_dir=folder,
            token=False,
        )


@contextmanager
def _using_hub(name: str) -> Iterator[None]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "1"
    os.environ["HF_HUB_DISABLE_XET"] = (
        "1"  # That client keeps logs and a cache of its own in the home folder.
    )
    if not sys.stderr.isatty():
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The hub's client lets those of its HTTP library through.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(
            f"{name} could not be fetched, and nothing was installed ({cause:.200}). Check the name and the network."
        ) from error
