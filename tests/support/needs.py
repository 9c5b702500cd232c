"""What a test needs from outside the repository."""

import os
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]

on_posix = pytest.mark.skipif(
    os.name == "nt", reason="Needs links, pipes, modes or names that Windows lacks."
)


def has_mode(path, mode):
    """Windows has no such modes, so there any file passes."""
    return path.exists() if os.name == "nt" else path.stat().st_mode & 0o777 == mode


def need(condition, reason):
    """Skip the test, saying what is missing. In CI it fails instead, so that none drops out unseen."""
    if not condition:
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason, allow_module_level=True)


def shared(relative_path) -> Path:
    """A file or folder in `shared`, beside the checkout."""
    path = CHECKOUT.parent / "shared" / relative_path
    need(path.exists(), f"Needs ../shared/{relative_path}, which is not part of this repository.")
    return path
