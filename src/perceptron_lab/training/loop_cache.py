"""Compiled loops on disk, so that each kind of learner is compiled only once."""

import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from inspect import getfile
from pathlib import Path

from platformdirs import user_cache_path

from perceptron_lab.training import loop

MOST_KEPT = 200  # loops


def folder_for(source: str) -> Path:
    """A folder named after all that the loop depends on, since numba watches only one file."""
    files = sorted({getfile(f) for f in loop.FUNCTIONS.values()} | {loop.__file__})
    digest = hashlib.sha256(f"{source}{loop.CONSTANTS}".encode())
    for file in files:
        digest.update(Path(file).read_bytes())
    return user_cache_path("perceptron-lab", appauthor=False) / "loops" / digest.hexdigest()[:24]


def source_file(folder: Path, source: str) -> str:
    """The path of a file that holds the source, beside which numba keeps its cache."""
    file = folder / "loop.py"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(source, "utf-8")
        for old in sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-MOST_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    return str(file)


def cached(source: str, build: Callable[[str], loop.Train]) -> loop.Train | None:
    """What `build` makes of a file with this source, or None if there is nowhere to keep one."""
    folder = folder_for(source)
    for _ in range(2):
        with suppress(Exception):  # a cache that is damaged is built again
            return build(source_file(folder, source))
        shutil.rmtree(folder, ignore_errors=True)
    return None
