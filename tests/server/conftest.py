import pytest

from support.client import Editor


@pytest.fixture
def unready(converted_base):
    """A server that has been sent nothing. Every test also checks that it ends cleanly."""
    editor = Editor()
    yield editor
    editor.leave()


@pytest.fixture
def editor(unready, tmp_path):
    """A server whose workspace is `tmp_path`, with one file that it has learnt."""
    (tmp_path / "first.md").write_text("I lost my iPhone. We said hello to Quibblewick.\n\n" * 5)
    unready.initialize(tmp_path).wait_until_learnt()
    return unready
