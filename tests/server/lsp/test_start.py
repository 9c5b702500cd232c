import subprocess
import sys


def test_a_warm_start_does_not_import_sqlite_utils(writer, run):
    writer.has_written("We said hello to Quibblewick.")
    run("ban", "synergy")
    program = (
        "import sys; from foreword.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "print('sqlite_utils' in sys.modules)"
    )
    command = [sys.executable, "-c", program, "suggest", "--workspace", writer.root, "We said "]
    cold, warm = (
        subprocess.run(command, capture_output=True, text=True).stdout.split()[-1] for _ in range(2)
    )
    assert (cold, warm) == ("True", "False")


def test_a_first_start_leaves_pandas_alone_and_importable(tmp_path_factory, monkeypatch):
    (folder := tmp_path_factory.mktemp("packages")).joinpath("pandas.py").write_text(
        "print('pandas'); NA = None"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder))
    program = (
        "from lmcore.counts.sqlite.store import CountStore; CountStore(); print('opened'); import pandas"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["opened", "pandas"]
