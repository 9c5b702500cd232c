import pytest

from support.writer import Writer


@pytest.fixture
def writer(tmp_path):
    writer = Writer(tmp_path / "notes")
    yield writer
    writer.workspace.close()
