"""Is there a w with no empirical error? A linear program says, and the data confirm it.

Each example is a row a = ±x of A, signed by its class. A *strict* row needs a·w > 0; one that
the tie rule favours needs only a·w ≥ 0. Either such a w exists, or some rows cancel: u·A = 0 with
u ≥ 0 and a strict row among them (Motzkin's theorem). Those rows are the witness. It is
called a proof only once it has been checked with no rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
lazy import highspy

from perceptron_lab.analysis.exact import decide_exactly, is_surely_witness
from perceptron_lab.analysis.margin import (
    TINY,
    Answer,
    ShortestWeights,
    batch_size,
    best_margin,
    first_batch,
    worst_rows,
)
from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.formulas.arithmetic import ROUNDING
from perceptron_lab.rules.paper import as_fraction

EPSILON = float(np.finfo(np.float64).eps)
WIDE = 100  # features past which a sparse simplex method is too slow on these dense rows
WORK = 2e9  # simplex iterations × matrix entries, with the passes over the data
ATTEMPTS = 5  # each in a frame more magnified than the last


@dataclass(frozen=True)
class Separability:
    """The verdict on a set of examples, with its evidence."""

    separable: bool | None  # None if neither answer could be confirmed within the work allowed
    weights: Floats | None  # a separating w: the best one, where the margin is known
    margin: float | None  # γ, with x₀ included; None if unknown or zero, or the bias is held
    radius: float  # R, the longest x, with x₀ included
    witness: tuple[int, ...]  # at most n + 2 rows, counted from 0, that alone are not separable
    bias_is_obstacle: bool  # a free bias would make the examples separable

    @property
    def mistake_bound(self) -> float | None:
        """(R/γ)²: the most updates that a perceptron can make from zero weights."""
        return None if self.margin is None else (self.radius / self.margin) ** 2


ExactRow = Callable[[int], list[Fraction]]


def separability(
    X: Floats,
    positive: Flags,
    tie: str,
    fixed_bias: float | None = None,
    with_margin: bool = True,
    exact_row: ExactRow | None = None,
    may_add_bias: bool = True,
) -> Separability:
    """Decide for the rows of X, whose column 0 is x₀. `fixed_bias` holds w₀."""
    m, x0 = len(X), X[0, 0]
    radius = float(np.sqrt(np.einsum("ij,ij->i", X, X).max()))
    free = fixed_bias is None and x0 != 0
    sign = np.where(positive, 1.0, -1.0)
    # A free bias can always be nudged off a tie.
    strict = (positive != (tie == "positive")) | (free or tie == "mistake")

    A = np.zeros((m + 1, X.shape[1]))
    np.multiply(X, sign[:, None], out=A[:m])

    def exact(i: int) -> list[Fraction]:
        if i == m or not exact_row:
            return list(map(as_fraction, A[i].tolist()))
        return [Fraction(A[i, 0]), *(int(sign[i]) * value for value in exact_row(i)[1:])]

    if fixed_bias and x0:
        # Any w whose w₀ has the right sign can be scaled to the held one: one more strict row.
        A[m, 0] = np.sign(fixed_bias)
        w, witness = _decide(A, np.append(strict, True), exact)
        w = None if w is None else w * (fixed_bias / w[0])
    else:
        A[:m, 0] *= free
        w, witness = _decide(A[:m], strict, exact)

    if w is not None:
        best = best_margin(A[:m]) if with_margin and fixed_bias is None else None
        w, margin = best or (w, None)
        if not free:
            w[0] = fixed_bias or 0.0
        return Separability(True, w + 0.0, margin, radius, (), False)
    if witness is None:
        return Separability(None, None, None, radius, (), False)

    A[:m, 0] = sign
    obstacle = may_add_bias and not free and _decide(A[:m], np.full(m, True), exact)[0] is not None
    rows = tuple(sorted(int(i) for i in witness if i < m))
    return Separability(False, None, None, radius, rows, obstacle)


@dataclass(frozen=True)
class _Frame:
    """Coordinates in which a solver's fixed tolerances make sense."""

    centre: Floats
    axes: Floats

    @staticmethod
    def around(A: Floats) -> _Frame:
        """Standardise by medians, which an outlier cannot move."""
        centre = np.quantile(A * A[:, :1], 0.5, axis=0, method="lower")
        centre[0] = 0  # column 0 is ±1, or 0 where there is no bias to take up a shift
        distances = np.abs(A - A[:, :1] * centre).T
        spread = [np.median(d[d > 0]) if d.any() else 1.0 for d in distances]
        return _Frame(centre, np.diag(1 / np.maximum(spread, TINY)))

    def rows(self, A: Floats) -> tuple[Floats, Floats]:
        """The rows in this frame, each divided by its size; and those sizes."""
        A = (A - A[:, :1] * self.centre) @ self.axes
        size = np.where(A.any(axis=1), np.abs(A).max(axis=1, initial=TINY), 1.0)
        return A / size[:, None], size

    def weights(self, v: Floats) -> Floats:
        """The data's w for this frame's v."""
        w = self.axes @ _tidy(v)
        shift = self.centre @ w
        w[0] = w[0] - shift if abs(w[0] - shift) > 4 * EPSILON * abs(shift) else 0.0
        return w

    def magnified(self, A: Floats) -> _Frame:
        """Stretch the directions in which these rows all but cancel."""
        _, sigma, V = np.linalg.svd(self.rows(A)[0], full_matrices=False)
        stretch = 1 / np.clip(sigma, 1e-6, 1) - 1
        return _Frame(self.centre, self.axes + (self.axes @ V.T * stretch) @ V)


class _LinearProgram:
    """min t subject to A·w + r·t ≥ r and t ≥ 0. The least t is 0 if A·w ≥ r can hold, else 1."""

    def __init__(self, width: int) -> None:
        self.highs = highspy.Highs()
        self.optimal = highspy.HighsModelStatus.kOptimal
        for option, value in {"output_flag": False, "threads": 1, "presolve": "off"}.items():
            self.highs.setOptionValue(option, value)
        self.highs.addVars(width, np.full(width, -np.inf), np.full(width, np.inf))
        self.highs.addCol(1.0, 0.0, np.inf, 0, [], [])
        self.work = 0.0

    def add(self, A: Floats, r: Floats) -> None:
        table = np.column_stack([A, r])
        m, n = table.shape
        starts, columns = np.arange(m) * n, np.tile(np.arange(n), m)
        self.highs.addRows(m, r, np.full(m, np.inf), m * n, starts, columns, table.ravel())

    def solve(self) -> Answer | None:
        """Carry on from the last answer. None if the solver fails or the work runs out."""
        if self.work >= WORK:
            return None
        entries = self.highs.getNumRow() * self.highs.getNumCol() + 20_000
        self.highs.setOptionValue("simplex_iteration_limit", int((WORK - self.work) / entries))
        self.highs.run()
        self.work += entries * max(1, self.highs.getInfo().simplex_iteration_count)
        if self.highs.getModelStatus() != self.optimal:
            return None
        solution = self.highs.getSolution()
        *w, t = solution.col_value
        return Answer(np.array(w) if t < 0.5 else None, np.array(solution.row_dual))


def _decide(A: Floats, strict: Flags, exact_row: ExactRow) -> tuple[Floats | None, Ints | None]:
    """A confirmed w, or a confirmed witness, or neither."""
    w, witness = _search(A, strict)
    if w is not None or (witness is not None and is_surely_witness(A[witness], strict[witness])):
        return w, witness
    return decide_exactly(A, strict, exact_row, np.arange(0) if witness is None else witness)


def _search(A: Floats, strict: Flags) -> tuple[Floats | None, Ints | None]:
    """In floating point: a confirmed w, or rows that cancel to their last digits, or neither."""
    rows = first_batch(A)
    frame = _Frame.around(A[rows])
    work = 0.0
    for _ in range(ATTEMPTS):
        solver = (ShortestWeights if A.shape[1] > WIDE else _LinearProgram)(A.shape[1])
        solver.work = work
        given = np.empty(0, dtype=np.int64)

        # Solve for a few rows, then add those that the answer gets most wrong.
        while len(rows):
            given = np.append(given, rows)
            solver.add(frame.rows(A[rows])[0], strict[rows].astype(np.float64))
            solver.work += A.size
            answer = solver.solve()
            if answer is None or answer.w is None:
                break
            w = frame.weights(answer.w)
            short = _shortfall(A, strict, w)
            if not short.any():
                return w, None
            suspects = given[short[given] > 0]
            short[given] = 0
            rows = worst_rows(short, 0, batch_size(A))

        if answer is None:
            break
        if answer.w is None:
            u = answer.shares / frame.rows(A[given])[1]
            for noise in (1e-8, 1e-14):  # a small share may be rounding, or may be needed
                used = answer.shares > noise * answer.shares.max()
                suspects = given[used]
                if _cancel(A[suspects] * u[used, None], strict[suspects]):
                    return None, suspects
        # The answer was true only to the solver's tolerance: look closer where it failed.
        frame, rows, work = frame.magnified(A[suspects]), given, solver.work
    return None, None


def _shortfall(A: Floats, strict: Flags, w: Floats) -> Floats:
    """0 for a row that w surely gets right; otherwise more, the further wrong it is."""
    z = A @ w
    parts = np.array_split(A, 1 + A.size // 50_000)
    size = np.concatenate([np.abs(part) @ np.abs(w) for part in parts])
    right = np.where(strict, z > _rounding(A) * size, z >= -ROUNDING / 2 * size)
    return np.where(right, 0.0, np.abs(z) + 1)


def _cancel(A: Floats, strict: Flags) -> bool:
    """Whether u·A = 0 to the last digits of the data, for a u near 1 that takes in a strict row."""
    A = A[:, A.any(axis=0)]
    A = A / np.abs(A).sum(axis=0)
    u = np.ones(len(A))
    # Correct u for the solver's rounding, keeping the strict rows' share as it is.
    u -= np.linalg.lstsq(np.vstack([A.T, strict / len(A)]), np.append(u @ A, 0))[0]
    u = np.maximum(u, 0)
    return bool(u @ strict > 0.5 and np.all(np.abs(u @ A) <= _rounding(A) * (u @ np.abs(A))))


def _rounding(A: Floats) -> float:
    """The most that rounding can add to a sum across a row, relative to its terms."""
    return (len(A.T) + 8) * EPSILON


def _tidy(v: Floats) -> Floats:
    """Without the entries that are only rounding."""
    return np.where(np.abs(v) > ROUNDING / 100 * np.abs(v).max(), v, 0.0)
