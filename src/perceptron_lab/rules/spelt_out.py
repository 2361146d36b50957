"""A few inner loops, spelt out in LLVM's terms: on wide data that doubles their speed or more.

Each does its plain twin's arithmetic in the same order, so the results are the interpreter's.
"""

import inspect
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from perceptron_lab.rules import exponential, loop, network, rule

BIT, INT32, INT64, DOUBLE = ir.IntType(1), ir.IntType(32), ir.IntType(64), ir.DoubleType()
FOUR, EIGHT = ir.VectorType(DOUBLE, 4), ir.VectorType(DOUBLE, 8)
PART = numba.types.Array(numba.float64, 1, "C", aligned=False)  # what network.part returns
CACHED = 50_000  # data with no more cells than this stay near the processor
AHEAD = 12  # how many steps early a row is sent for
NARROW = 32  # up to this many weights of a single unit are kept in registers, or near them

SPELT_OUT: set[Callable[..., Any]] = set()


class Code:
    """LLVM's builder, with operations that serve for a double and a vector of them alike."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self.builder, name)

    def llvm(self, name: str, result: Any, *values: Any) -> Any:
        signature = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.module, signature, f"llvm.{name}")
        return self.call(function, values)

    def spread(self, value: Any, kind: Any) -> Any:
        if kind == DOUBLE:
            return value
        first = self.insert_element(kind(None), value, INT32(0))
        return self.shuffle_vector(first, first, ir.VectorType(INT32, kind.count)(None))

    def any(self, bits: Any) -> Any:
        if bits.type == BIT:
            return bits
        return self.llvm(f"vector.reduce.or.v{bits.type.count}i1", BIT, bits)

    def negligible(self, value: Any, beside: Any) -> Any:
        kind = value.type
        fabs = "fabs.f64" if kind == DOUBLE else f"fabs.v{kind.count}f64"
        bound = self.fmul(self.spread(DOUBLE(rule.ROUNDING), kind), self.llvm(fabs, kind, beside))
        return self.fcmp_ordered("<=", self.llvm(fabs, kind, value), bound)

    def address(self, array: Any, j: Any, kind: Any) -> Any:
        return self.bitcast(self.gep(array.data, [j], inbounds=True), kind.as_pointer())

    def read(self, array: Any, j: Any, kind: Any) -> Any:
        return self.load(self.address(array, j, kind), align=8)

    def write(self, array: Any, j: Any, value: Any) -> None:
        self.store(value, self.address(array, j, value.type), align=8)

    def least(self, a: Any, b: Any) -> Any:
        return self.llvm("umin.i64", INT64, a, b)

    def look_up(self, table: list[float], k: Any) -> Any:
        cells = cgutils.create_constant_array(DOUBLE, table)
        constant = cgutils.global_constant(self.module, "table", cells)
        return self.load(self.gep(constant, [INT64(0), k]))

    def variable(self, value: Any) -> Any:
        return cgutils.alloca_once_value(self.builder, value)

    def count(self, start: Any, stop: Any, step: int) -> Iterator[Any]:
        """Yields the counter once; what is built meanwhile is the body of the loop."""
        with cgutils.for_range_slice(self.builder, start, stop, INT64(step)) as (j, _):
            yield j

    def along(self, array: Any, eights: bool = True) -> Iterator[tuple[Any, Any]]:
        """Yields (j, kind) in a loop over eights, in one over fours, and at each double left."""
        n, start = self.extract_value(array.shape, 0), INT64(0)
        if eights:  # they do more at once, but a narrow single unit's next step would wait longer
            wide = self.icmp_unsigned(">", n, INT64(0 if array._fe_type == PART else NARROW))
            start = self.select(wide, self.and_(n, INT64(-8)), start)
            for j in self.count(INT64(0), start, 8):
                yield j, EIGHT
        for j in self.count(start, self.and_(n, INT64(-4)), 4):
            yield j, FOUR
        for k in range(3):
            with self.if_then(self.icmp_unsigned(">", self.and_(n, INT64(3)), INT64(k))):
                yield self.add(self.and_(n, INT64(-4)), INT64(k)), DOUBLE


def spells_out(function: Callable[..., Any], result: Any) -> Callable[[Callable[..., Any]], None]:
    """Have numba use the decorated builder wherever `function` is called."""

    def register(build: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value)
                if isinstance(kind, numba.types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return build(Code(builder), *arguments) or context.get_dummy_value()

        def typer(*_: Any) -> Any:
            return result

        signature = inspect.signature(function)
        typer.__signature__ = signature  # type: ignore[attr-defined]
        type_callable(function)(lambda _: typer)
        lower_builtin(function, *[numba.types.Any] * len(signature.parameters))(lower)
        SPELT_OUT.add(function)

    return register


@spells_out(rule.negligible, numba.boolean)
def negligible(code: Code, value: Any, beside: Any) -> Any:
    # A branch that is foreseen costs the next step nothing, where a select would hold it up.
    return code.llvm("expect.i1", BIT, code.negligible(value, beside), BIT(0))


@spells_out(rule.dot, numba.float64)
def dot(code: Code, w: Any, x: Any) -> Any:
    # Adding to −0 is free. Only a zero's sign can differ, and weighted_sum makes any zero +0.
    sums = {kind: code.variable(code.spread(DOUBLE(-0.0), kind)) for kind in (FOUR, DOUBLE)}
    for j, kind in code.along(x, eights=False):
        term = code.fmul(code.read(w, j, kind), code.read(x, j, kind))
        code.store(code.fadd(code.load(sums[kind]), term), sums[kind])
    a, b, c, d = (code.extract_element(code.load(sums[FOUR]), INT32(k)) for k in range(4))
    return code.fadd(code.fadd(code.fadd(a, c), code.fadd(b, d)), code.load(sums[DOUBLE]))


@spells_out(network.part, PART)
def part(code: Code, array: Any, start: Any, n: Any) -> Any:
    """A slice, without the care for ends that are negative or too far."""
    array.data = code.address(array, start, DOUBLE)
    array.shape, array.nitems = cgutils.pack_array(code.builder, [n]), n
    code.assume(code.icmp_signed(">=", n, INT64(0)))
    return array._getvalue()


@spells_out(rule.update, numba.boolean)
def update(code: Code, w: Any, x: Any, alpha_delta: Any) -> Any:
    bits = {DOUBLE: BIT, FOUR: ir.VectorType(BIT, 4), EIGHT: ir.VectorType(BIT, 8)}
    changed = {kind: code.variable(bits[kind](None)) for kind in bits}
    for j, kind in code.along(x):
        old = code.read(w, j, kind)
        change = code.fmul(code.read(x, j, kind), code.spread(alpha_delta, kind))
        new = code.fadd(old, change)
        cancelled = code.negligible(new, change)
        differs = code.fcmp_unordered("!=", new, old)
        code.store(code.or_(code.load(changed[kind]), differs), changed[kind])
        if kind == EIGHT:
            code.write(w, j, code.select(cancelled, kind(None), new))
        else:
            code.write(w, j, new)
            with code.if_then(code.any(cancelled), likely=False):
                code.llvm("sideeffect", ir.VoidType())  # or the branch would be made a select
                code.write(w, j, code.select(cancelled, kind(None), new))
    return reduce(code.or_, [code.any(code.load(flags)) for flags in changed.values()])


@spells_out(rule.accumulate, numba.none)
def accumulate(code: Code, total: Any, x: Any, delta: Any) -> None:
    for j, kind in code.along(x):
        term = code.fmul(code.read(x, j, kind), code.spread(delta, kind))
        code.write(total, j, code.fadd(code.read(total, j, kind), term))


def send_for(code: Code, matrix: Any, row: Any) -> None:
    """Ask for the start of a row to be brought into the cache; the processor fetches the rest."""
    width = code.extract_value(matrix.shape, 1)
    last = code.least(code.sub(width, INT64(1)), INT64(64))
    for at in code.count(INT64(0), code.add(last, INT64(8)), 8):
        j = code.add(code.mul(row, width), code.least(at, last))
        cell = code.address(matrix, j, ir.IntType(8))
        code.llvm("prefetch.p0", ir.VoidType(), cell, INT32(0), INT32(3), INT32(1))


@spells_out(loop.row_at, numba.intp)
def row_at(code: Code, place: Any, order: Any, X: Any, F: Any) -> Any:
    with code.if_then(code.icmp_unsigned(">", X.nitems, INT64(CACHED))):
        ahead = code.least(code.add(place, INT64(AHEAD)), code.sub(order.nitems, INT64(1)))
        for matrix in X, F:
            send_for(code, matrix, code.read(order, ahead, INT64))
    row = code.read(order, place, INT64)
    code.assume(code.icmp_signed(">=", row, INT64(0)))
    return row


@spells_out(exponential.fine, numba.float64)
def fine(code: Code, rounded: Any) -> Any:
    # The last bits of `rounded` count sixty-fourths, and are quicker to read than to convert.
    first = DOUBLE(exponential.SIXTY_FOURTHS - 32).bitcast(INT64)
    return code.look_up(exponential.FINE, code.sub(code.bitcast(rounded, INT64), first))


@spells_out(exponential.coarse, numba.float64)
def coarse(code: Code, k: Any) -> Any:
    return code.look_up(exponential.COARSE, code.add(k, INT64(len(exponential.COARSE) // 2)))
