"""Time each format's reader on one core, and on ten times as much of some awkward inputs.

python -m benchmarks.reading DIR...

Each format is timed on the files of that format in the folders, or else on their Markdown.
"""

import gc
import sys
import time
from collections import defaultdict
from pathlib import Path

from foreword.index.files import list_prose, read_text
from lmcore.text.markup import syntax_for
from lmcore.text.prose import Prose
from lmcore.text.syntax import Syntax

NAMES = ["a.md", "a.txt", "a.rst", "a.tex", "a.typ", "a.org", "a.adoc", "a.html", "a.eml", "COMMIT_EDITMSG"]
AWKWARD = [
    "word ",
    "a",
    "{",
    "[",
    "> ",
    "*a ",
    "<b>",
    "$",
    "`",
    "\\emph{",
    "- ",
    "\n",
    " ",
    "<!--\n\n",
    "```a\n\nAn old hat\n\n",
]


def seconds(syntax: Syntax, texts: list[str]) -> float:
    began = time.process_time()
    for text in texts:
        Prose.of(syntax.mask(text))
    return time.process_time() - began


def main() -> None:
    gc.set_threshold(200_000)  # As the command line does.
    texts: dict[Syntax | None, list[str]] = defaultdict(list)
    for folder in sys.argv[1:]:
        for path, _ in list_prose(Path(folder).resolve()).files.values():
            texts[syntax_for(path.name)].append(read_text(path))
    print(f"{'format':10}{'words a second':>16}   the worst growth from 50 kB to 500 kB")
    for syntax in filter(None, map(syntax_for, NAMES)):
        sample = texts[syntax] or texts[syntax_for("a.md")]
        speed = sum(len(text.split()) for text in sample) / seconds(syntax, sample)
        times = {
            bit: [seconds(syntax, [bit * (size // len(bit))]) for size in (50_000, 500_000)]
            for bit in AWKWARD
        }
        bit = max(times, key=lambda bit: times[bit][1] / max(times[bit][0], 0.005))
        print(
            f"{syntax.name:10}{speed:16,.0f}   {times[bit][0]:.3f} s to {times[bit][1]:.3f} s, on {bit!r}",
            flush=True,
        )


if __name__ == "__main__":
    main()
