"""Runs the benchmarks, and prints their tables as Markdown.

python3 run.py benchmarks [engine|commands|screen|classroom [PART OF A CASE'S NAME]]
"""

import subprocess
import sys
from importlib import import_module

NAMES = ("engine", "commands", "screen", "classroom")


def report(name: str, *only: str) -> None:
    header, *rows = import_module(name).measure(*only)
    print(f"## {name.capitalize()}\n")
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        for name in NAMES:  # each in a process of its own, so that none warms or swells another
            subprocess.run([sys.executable, __file__, name], check=True)
    elif sys.argv[1] in NAMES:
        report(*sys.argv[1:])
    else:
        sys.exit(__doc__)
