"""The ways into the product: a writer's desk, the command line, and a running server."""

import pytest
from click.testing import CliRunner

from foreword.cli import main
from support.client import Editor
from support.writer import Writer


@pytest.fixture
def writer(tmp_path):
    writer = Writer(tmp_path / "notes")
    yield writer
    writer.workspace.close()


@pytest.fixture
def run():
    return lambda *arguments, stdin=None: CliRunner().invoke(main, list(map(str, arguments)), stdin)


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
