import os
import subprocess
import sys


def test_piped_output_is_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "a.md").write_text("Привет, мир. Привет, друг.", "utf-8")
    command = [sys.executable, "-m", "foreword", "suggest", "--workspace", tmp_path, "При"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Привет" in done.stdout.decode()
