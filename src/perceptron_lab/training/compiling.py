"""The training loop as machine code, by numba. Importing numba is slow, so only long runs do."""

import os
from functools import cache
from typing import Any

from perceptron_lab.training import loop
lazy from perceptron_lab.training.loop_cache import cached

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


def compiled(source: str, arguments: tuple[Any, ...]) -> loop.Train | None:
    """The loop, compiled for arguments like these. Without fastmath, no bit of a result changes."""
    if not is_allowed or not (numba := load_numba()):
        return None

    def build(*file: str) -> loop.Train:
        signatures = [tuple(map(numba.typeof, arguments))]
        jit = numba.njit(signatures, cache=bool(file), nogil=True, error_model="numpy")
        train: loop.Train = jit(loop.defined(source, *file))
        return train

    return cached(source, build) or build()
