"""Separability with no rounding, for rows that floating point cannot tell from cancelling.

A witness is a u ≥ 0 with u·A = 0 and Σ u = 1 over the strict rows. Where there is none, the
simplex method's multipliers are a w that separates the rows.
"""

from collections.abc import Callable
from fractions import Fraction
from math import gcd, lcm

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints

MOST_WORK = 1e7  # operations on small whole numbers: about a second
READING = 100  # the work in making one number a fraction


def is_surely_witness(A: Floats, strict: Flags) -> bool:
    """Whether these rows would cancel however they had been rounded. It takes n + 1 of them."""
    A = A[:, A.any(axis=0)]
    if len(A) != A.shape[1] + 1:
        return False
    system = np.vstack([(A / np.abs(A).max(axis=0, initial=0)).T, strict])
    sizes = np.linalg.svd(system, compute_uv=False)
    if sizes[-1] < 1e-9 * sizes[0]:
        return False
    u = np.linalg.solve(system, np.eye(len(A))[-1])
    doubt = 10 * len(A) * np.finfo(float).eps * sizes[0] / sizes[-1] * np.linalg.norm(u)
    return bool(u.min() > doubt)


def whole(row: list[Fraction]) -> list[int]:
    """The row scaled up to whole numbers, which changes the sign of no product with it."""
    denominator = lcm(*(value.denominator for value in row))
    return [int(value * denominator) for value in row]


def as_floats(w: list[int]) -> Floats:
    """The weights in their lowest terms, and scaled down further if a float cannot hold them."""
    common = gcd(*w) or 1
    excess = max(map(abs, w)) // common // 2**53
    return np.array([value / (common * max(1, excess)) for value in w])


def simplex(
    rows: list[list[int]], strict: list[bool], work: float
) -> tuple[list[int] | None, list[int], float]:
    """A w, or else the places of a witness's rows; neither if the work runs out. And the work left.

    Pivoting keeps every entry whole (Edmonds), and Bland's rule keeps it from going in circles.
    """
    k, equations = len(rows), len(rows[0]) + 1
    identity = np.eye(equations, dtype=int)
    columns = [[*row, int(is_strict)] for row, is_strict in zip(rows, strict, strict=True)]
    table = np.hstack(
        [np.array(columns, object).T, identity.astype(object), identity[:, -1:].astype(object)]
    )
    table = np.vstack([table, table.sum(axis=0)])  # the last line is what remains to be made 0
    basis, divisor = list(range(k, k + equations)), 1
    while table[-1, -1]:
        work -= table.size * (2 + divisor.bit_length() / 200) ** 2  # long numbers cost more
        if work <= 0:
            break
        entering = next((j for j in range(k) if table[-1, j] > 0), None)
        if entering is None:
            return [-value for value in table[-1, k : k + equations - 1]], [], work
        rising = [i for i in range(equations) if table[i, entering] > 0]
        line = min(rising, key=lambda i: (Fraction(table[i, -1], table[i, entering]), basis[i]))
        pivot_line, pivot = table[line].copy(), table[line, entering]
        table = (table * pivot - np.outer(table[:, entering], pivot_line)) // divisor
        table[line], basis[line], divisor = pivot_line, entering, pivot
    witness = [j for i, j in enumerate(basis) if j < k and table[i, -1] > 0]
    return None, witness if work > 0 else [], work


def decide_exactly(
    A: Floats, strict: Flags, exact_row: Callable[[int], list[Fraction]], suspects: Ints
) -> tuple[Floats | None, Ints | None]:
    """A w, or a witness, or neither if it is too much work. It begins with the suspects."""
    chosen, work = suspects.tolist() or [int(strict.argmax())], MOST_WORK
    while work > 0:
        work -= READING * len(chosen) * A.shape[1]
        if work <= 0:
            break
        rows = [whole(exact_row(i)) for i in chosen]
        w, witness, work = simplex(rows, strict[chosen].tolist(), work)
        if w is None:
            return None, np.array(chosen)[witness] if witness else None
        # Only the rows that floating point leaves in doubt are checked exactly.
        rounded = as_floats(w)
        z, size = A @ rounded, np.abs(A) @ np.abs(rounded)
        doubtful = np.flatnonzero(z <= 1e-12 * size)
        work -= A.size / 100
        wrong = []
        for i in doubtful[np.argsort(z[doubtful])].tolist():
            exact_z = sum(a * b for a, b in zip(exact_row(i), w, strict=True))
            work -= READING * len(w)
            if exact_z < 0 or (exact_z == 0 and strict[i]):
                wrong.append(i)
            if len(wrong) > len(w) or work <= 0:
                break
        if not wrong and work > 0:
            return rounded, None
        chosen += wrong
    return None, None
