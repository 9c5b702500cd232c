import pytest


@pytest.fixture
def notes(tmp_path, monkeypatch, converted_base):
    """A workspace that is also the current folder. `slip.md` has one hint, and `clean.md` none."""
    root = tmp_path / "notes"
    root.mkdir()
    (root / "foreword.toml").touch()
    (root / "clean.md").write_text("We went to the house in the morning.\n")
    (root / "slip.md").write_text("# News\n\nWe did not recieve the letter.\n")
    monkeypatch.chdir(root)
    return root
