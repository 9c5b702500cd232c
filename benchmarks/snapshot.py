"""List every hint on a folder of prose, and a sample of suggestions in it, so that a change shows as a diff.

    python -m benchmarks.snapshot DIR [--workspace DIR] [--sensitivity N] [--places N] > before.txt

It uses only the commands and LSP, so it runs against any release. It starts from an empty FOREWORD_HOME.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.client import FOREWORD, Client


def run(home: Path, folder: Path, *arguments: str | Path) -> str:
    environment = os.environ | {"FOREWORD_HOME": str(home)}
    done = subprocess.run([*FOREWORD, *arguments], env=environment, cwd=folder, stdout=subprocess.PIPE)
    if done.returncode > 1:
        raise SystemExit(done.returncode)
    return done.stdout.decode()


def hints(home: Path, folder: Path, workspace: Path, sensitivity: int) -> Iterator[str]:
    options = "--format", "json", "--workspace", workspace, "--sensitivity", str(sensitivity)
    for hint in json.loads(run(home, folder, "check", *options, ".")):
        yield json.dumps(hint, ensure_ascii=False)


def suggestions(home: Path, folder: Path, workspace: Path, places: int) -> Iterator[str]:
    """At words chosen by a seed, after up to five of their letters."""
    run(home, folder, "index")
    names, chance = json.loads(run(home, folder, "status", "--json"))["learnt"], random.Random(1)
    with closing(Client(workspace, home)) as client:
        while not client.is_ready:
            time.sleep(0.1)
            client.complete("untitled:none", 0, 0)
        for name in sorted(chance.choices(names, k=places)):
            text = (folder / name).read_text("utf-8", "replace")
            word = chance.choice([*re.finditer(r"\w+|\Z", text)])
            before = text[: min(word.start() + chance.randrange(6), word.end())]
            line = before.rpartition("\n")[2]
            uri = client.open(f"snapshot{Path(name).suffix}", before)
            offered = client.complete(uri, before.count("\n"), len(line.encode("utf-16-le")) // 2)
            yield f"{name}:{len(before)} {line[-30:]!r} -> {' | '.join(offered)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workspace", type=Path, help="what is learnt; by default the folder itself")
    parser.add_argument("--sensitivity", type=int, default=3)
    parser.add_argument("--places", type=int, default=500)
    given = parser.parse_args()
    folder, workspace = given.folder.resolve(), (given.workspace or given.folder).resolve()
    with tempfile.TemporaryDirectory() as home:
        print(*hints(Path(home), folder, workspace, given.sensitivity), sep="\n")
        print(*suggestions(Path(home), folder, workspace, given.places), sep="\n")


if __name__ == "__main__":
    main()
