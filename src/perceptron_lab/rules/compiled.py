"""The training loop as machine code. Importing this is slow, so only long runs do."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.compiler import Compiler
from numba.extending import intrinsic, register_jitable

from perceptron_lab.rules import exponential, loop, network, order, rule, spelt_out
from perceptron_lab.rules.spelt_out import DOUBLE, INT64, NARROW, SPELT_OUT

MODULES = (rule, network, order, exponential, loop)
FILES = [Path(inspect.getfile(module)) for module in (*MODULES, spelt_out)]
SOURCE = hashlib.sha256(b"".join(map(Path.read_bytes, FILES))).digest()

# No fastmath, so that the results are the interpreter's. Nothing allocates, so no runtime.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

binding.set_option("", "-unroll-threshold=1200")  # enough to unroll a network's layers


class Deferred(Compiler):  # type: ignore[misc]
    """Leaves a function to be optimised with the whole, when the lengths of its loops are known."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        library = self.state.library = self.state.targetctx.codegen().create_library("part")
        library.enable_object_caching()
        library._optimize_final_module = lambda: None


for module in MODULES:
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__ and function not in SPELT_OUT:
            register_jitable(forceinline=True, pipeline_class=Deferred, **OPTIONS)(function)


@intrinsic  # type: ignore[untyped-decorator]
def of_width(_: Any, matrix: Any, width: Any) -> Any:
    """The same matrix with its width a constant, so that loops along a row unroll."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        view = context.make_array(matrix)(context, builder, arguments[0])
        view.shape = builder.insert_value(view.shape, arguments[1], 1)
        view.strides = cgutils.pack_array(builder, [builder.mul(arguments[1], INT64(8)), INT64(8)])
        return view._getvalue()

    return matrix(matrix, numba.intp), build


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def on_stack(_: Any, array: Any, length: Any) -> Any:
    """A copy that nothing else can point to, which the compiler may then keep in registers."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        view, n = context.make_array(array)(context, builder, arguments[0]), length.literal_value
        cells = cgutils.alloca_once(builder, ir.ArrayType(DOUBLE, n))
        cells.align = 64
        data = builder.bitcast(cells, DOUBLE.as_pointer())
        cgutils.raw_memcpy(builder, data, view.data, INT64(n), 8)
        view.data, view.shape = data, cgutils.pack_array(builder, [INT64(n)])
        return view._getvalue()

    return array(array, length), build


@intrinsic  # type: ignore[untyped-decorator]
def with_bias(_: Any, task: Any, fixed: Any) -> Any:
    """The same task with `fixed_bias` a constant."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.insert_value(*arguments, loop.Task._fields.index("fixed_bias"))

    return task(task, numba.boolean), build


def compile_train(kind: loop.Kind, arguments: tuple[Any, ...]) -> Callable[..., tuple[int, int]]:
    """`loop.train` for one kind of learner, and arguments typed like these. Cached on disk."""
    unit, batched, fixed_bias, hidden, shape = kind
    sizes, width, outputs = np.array(shape, np.int64), shape[0] + 1, shape[-1]
    single = hidden is None
    copied = width if single and width <= NARROW else 0
    version = int.from_bytes(SOURCE[:4])

    def train(
        task: Any, X: Any, F: Any, w: Any, total: Any, memory: Any, steps: int, record: int,
        tape: Any,
    ) -> tuple[int, int]:  # fmt: skip
        _ = version  # the cache watches only this file and this closure
        layers = None if single else network.Layers(sizes, hidden)  # type: ignore[arg-type]
        task, X, F = with_bias(task, fixed_bias), of_width(X, width), of_width(F, outputs)
        own_w, own_total = w, total
        if copied:
            own_w, own_total = on_stack(w, copied), on_stack(total, copied)
        result = loop.train(
            unit, layers, batched, task, X, F, own_w, own_total, memory, steps, record, tape
        )
        for j in range(copied):
            w[j], total[j] = own_w[j], own_total[j]
        return result

    train.__qualname__ = "_".join(map(str, ("train", *kind[:-1], *shape)))
    signatures = [tuple(map(numba.typeof, arguments))]
    compiled: Callable[..., tuple[int, int]]
    try:
        compiled = numba.njit(signatures, cache=True, nogil=True, **OPTIONS)(train)
    except (OSError, RuntimeError):  # there is nowhere to keep a cache
        compiled = numba.njit(signatures, nogil=True, **OPTIONS)(train)
    return compiled
