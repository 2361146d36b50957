"""The training loop as machine code, by numba. Importing numba is slow, so only long runs do."""

import hashlib
import os
import shutil
from contextlib import suppress
from functools import cache
from inspect import getfile
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from perceptron_lab.rules import loop

MOST_KEPT = 200  # compiled loops on disk
WITHOUT_NUMBA = "numba cannot be loaded here, so long runs are about 100 times slower."
is_allowed = True  # a process that many students share compiles nothing
notices: list[str] = []  # for a front end to take and show


@cache
def load_numba() -> Any:
    """The numba module, or None if it is missing or cannot be loaded."""
    os.environ.setdefault("NUMBA_SLP_VECTORIZE", "1")  # lets partial sums be added side by side
    try:
        import numba
        from numba.extending import register_jitable
    except Exception:  # a missing system library shows as one of several errors
        notices.append(WITHOUT_NUMBA)
        return None
    for function in loop.FUNCTIONS.values():
        register_jitable(error_model="numpy", forceinline=True)(function)
    return numba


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


def compiled(source: str, arguments: tuple[Any, ...]) -> loop.Train | None:
    """The loop, compiled for arguments like these. Without fastmath, no bit of a result changes."""
    if not is_allowed or not (numba := load_numba()):
        return None

    def build(*file: str) -> loop.Train:
        signatures = [tuple(map(numba.typeof, arguments))]
        jit = numba.njit(signatures, cache=bool(file), nogil=True, error_model="numpy")
        train: loop.Train = jit(loop.defined(source, *file))
        return train

    folder = folder_for(source)
    for _ in range(2):
        with suppress(Exception):  # a cache that is damaged is built again
            return build(source_file(folder, source))
        shutil.rmtree(folder, ignore_errors=True)
    return build()  # there is nowhere to keep one
