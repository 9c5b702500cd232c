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
