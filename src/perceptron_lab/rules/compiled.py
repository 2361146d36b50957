"""The training loop as machine code. Importing this is slow, so only long runs do."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.extending import intrinsic, register_jitable

from perceptron_lab.rules import loop, network, order, rule

MODULES = (rule, network, order, loop)
SOURCE = hashlib.sha256(b"".join(Path(inspect.getfile(m)).read_bytes() for m in MODULES)).digest()

# No fastmath, so that the results are the interpreter's. Nothing allocates, so no runtime.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

numba.config.SLP_VECTORIZE = 1  # the four partial sums become one vector
for module in MODULES:
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            register_jitable(forceinline=True, **OPTIONS)(function)


@intrinsic  # type: ignore[untyped-decorator]
def of_width(_: Any, array: Any, width: Any) -> Any:
    """The same array with its last dimension a constant, so that loops over it unroll."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.shape = builder.insert_value(view.shape, arguments[1], array.ndim - 1)
        return view._getvalue()

    return array(array, numba.intp), build


def compile_train(
    unit: int, batched: bool, width: int, arguments: tuple[Any, ...]
) -> Callable[..., tuple[int, int]]:
    """`loop.train` for one kind of unit, and arguments typed like these. Cached on disk.

    A `width` of 0 stands for any number of weights.
    """
    version = int.from_bytes(SOURCE[:4])

    def train(
        layers: Any, task: Any, X: Any, F: Any, w: Any, total: Any, memory: Any, steps: int,
        record: int, tape: Any,
    ) -> tuple[int, int]:  # fmt: skip
        _ = version  # the cache watches only this file and this closure
        if width:
            X, w, total = of_width(X, width), of_width(w, width), of_width(total, width)
        return loop.train(unit, layers, batched, task, X, F, w, total, memory, steps, record, tape)

    train.__qualname__ = f"train_{unit}_{batched:d}_{width}_{arguments[0] is None:d}"
    signature = tuple(map(numba.typeof, arguments))
    compiled: Callable[..., tuple[int, int]]
    compiled = numba.njit([signature], cache=True, nogil=True, **OPTIONS)(train)
    return compiled
