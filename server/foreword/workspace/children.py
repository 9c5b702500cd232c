"""Starting one of our own modules as a process, which talks through its standard input and output."""

import os
import subprocess
import sys

_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
"""A child decides for itself how many cores to take."""


def start_child(module: str, *arguments: str, buffered: bool = True) -> subprocess.Popen[bytes]:
    # Without -P, Python would import from the current folder, which is the writer's.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if os.environ.get("FOREWORD_DEBUG") else subprocess.DEVNULL,
        bufsize=-1 if buffered else 0,
        env=os.environ | _ENVIRONMENT,
    )
