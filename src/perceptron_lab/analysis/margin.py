"""The best margin γ, and the widest gap between two classes.

The shortest w with A·w ≥ 1 has length 1/γ, where A's rows are ±x.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints

WORK = 60e9  # matrix entries that one search may touch: some seconds' worth
OVERHEAD = 200_000  # the interpreter's time for one step, in entries
SLACK = 1e-9  # a row this near to its goal has met it
ACCURACY = 1e-6  # of a margin that is reported
TINY = 1e-100  # dividing by less could overflow


@dataclass(frozen=True)
class Answer:
    """What a solver claims about A·w ≥ r."""

    w: Floats | None  # None if there is no such w
    shares: Floats  # a multiplier u ≥ 0 for each row; with no w, u·A = 0 and u·r > 0


class ShortestWeights:
    """min |w| subject to A·w ≥ r, by the dual method of Goldfarb and Idnani (1983).

    Some rows are held at their goals, with w = u·A[held] and u ≥ 0. The row that falls shortest
    joins them, and any whose u drops to 0 on the way is let go. Nothing forms A·Aᵀ, which would
    square the bad scaling of raw data.
    """

    def __init__(self, width: int) -> None:
        self.A, self.r = np.empty((0, width)), np.empty(0)
        self.w, self.u = np.zeros(width), np.empty(0)
        self.held: list[int] = []
        # Q's first k rows are an orthonormal basis of the k held rows, and Q = Mᵀ·A[held].
        self.Q, self.M = np.zeros((2, width, width))
        self.work = 0.0

    def add(self, A: Floats, r: Floats) -> None:
        self.A, self.r = np.vstack([self.A, A]), np.append(self.r, r)

    def solve(self) -> Answer | None:
        """Carry on from the last answer. None if the work runs out."""
        for _ in range(10 * len(self.A)):  # any more, and rounding is leading it in circles
            self.work += self.A.size + OVERHEAD
            if self.work > WORK:
                break
            short = self.r - self.A @ self.w
            short[self.held] = 0
            # Look over all the rows only now and then: the worst few stay bad for a while.
            rows = worst_rows(short, SLACK, 1 + len(self.w) // 8)
            if not len(rows):
                return Answer(self.w, self._shares(self.u))
            A, r = self.A[rows], self.r[rows]
            for _ in range(1 + len(rows) // 4):
                short = r - A @ self.w
                i = int(short.argmax())
                if short[i] > SLACK and (proof := self._meet(int(rows[i]))):
                    return proof
                r[i] = -np.inf
        return None

    def _meet(self, row: int) -> Answer | None:
        """Move w until the row meets its goal, or return the proof that it cannot."""
        a, share = self.A[row], 0.0
        while True:
            k = len(self.held)
            Q, M = self.Q[:k], self.M[:k, :k]
            self.work += 5 * Q.size + OVERHEAD

            # a = c·A[held] + s, with s at right angles to them. Twice, for what rounding left.
            y = Q @ a
            s = a - y @ Q
            s -= (Q @ s) @ Q
            c, length = M @ y, float(np.linalg.norm(s))
            if k == len(a) or length <= 1e-14 * np.linalg.norm(a):
                s, length = np.zeros_like(s), 0.0

            to_goal = (self.r[row] - a @ self.w) / length**2 if length else np.inf
            falling = c > 1e-14 * np.abs(c).max(initial=0)
            to_zero = np.divide(self.u, c, out=np.full(k, np.inf), where=falling)
            step = min(to_goal, to_zero.min(initial=np.inf))
            if step == np.inf:
                shares = self._shares(-c)
                shares[row] = 1
                return Answer(None, shares)

            self.w, self.u, share = self.w + step * s, self.u - step * c, share + step
            if step == to_goal:
                self.Q[k] = s / length
                self.M[k, :k], self.M[:k, k], self.M[k, k] = 0, -c / length, 1 / length
                self.held.append(row)
                self.u = np.append(self.u, share)
                return None
            self._release(int(to_zero.argmin()))

    def _release(self, i: int) -> None:
        """Reflect the basis so that only held row i needs its last vector, and drop both."""
        k = len(self.held)
        Q, M = self.Q[:k], self.M[:k, :k]
        self.work += 10 * Q.size
        v = M[i] / np.linalg.norm(M[i])
        v[-1] += np.copysign(1, v[-1])
        v /= np.sqrt(abs(v[-1]))  # now |v|² = 2, and I − v·vᵀ is the reflection
        vQ, Mv = v @ Q, M @ v
        for start in range(0, k, 32):  # in strips that fit the cache
            strip = slice(start, start + 32)
            Q[strip] -= v[strip, None] * vQ
            M[strip] -= Mv[strip, None] * v
        M[i], self.u[i], self.held[i] = M[-1], self.u[-1], self.held[-1]
        self.u, self.held = self.u[:-1], self.held[:-1]

    def _shares(self, of_held: Floats) -> Floats:
        shares = np.zeros(len(self.A))
        shares[self.held] = np.maximum(of_held, 0)
        return shares


def worst_rows(short: Floats, above: float, most: int) -> Ints:
    """The rows that fall furthest short, of those that do so by more than `above`."""
    rows = np.flatnonzero(short > above)
    return rows if len(rows) <= most else rows[np.argpartition(short[rows], -most)[-most:]]


def batch_size(A: Floats) -> int:
    """How many rows to hand a solver at a time. Few of a million ever matter."""
    return 100 + 2 * len(A.T)


def first_batch(A: Floats) -> Ints:
    """Rows from all over the table, which may be sorted by class."""
    return np.arange(0, len(A), 1 + len(A) // batch_size(A))


def best_margin(A: Floats) -> tuple[Floats, float] | None:
    """The best w and its margin γ. None if γ is 0, or cannot be pinned down."""
    unit = np.ldexp(1.0, np.frexp(max(A.max(), -A.min()))[1])  # a power of 2 divides exactly
    if unit < TINY:
        return None
    solver = ShortestWeights(A.shape[1])
    given = np.empty(0, dtype=np.int64)
    rows = first_batch(A)
    while len(rows):
        given = np.append(given, rows)
        solver.add(A[rows] / unit, np.ones(len(rows)))
        solver.work += 2 * A.size
        answer = solver.solve()
        if answer is None or answer.w is None:
            return None
        w, u = answer.w / unit, answer.shares
        z = A @ w
        short = 1 - z
        short[given] = 0
        rows = worst_rows(short, SLACK, batch_size(A))

    # γ is at least this w's margin, and at most the length of any weighted mean of the rows.
    low = float(z.min() / np.linalg.norm(w))
    high = np.linalg.norm(u @ solver.A) / u.sum() * unit
    return (w, low) if abs(high - low) <= ACCURACY * low else None


@dataclass(frozen=True)
class Gap:
    """The widest empty band between two classes. At its edges, z is 1 and −1."""

    weights: Floats  # the bias first
    width: float


def widest_gap(features: Floats, positive: Flags, x0: int) -> Gap | None:
    """The gap, or None if there is none or it cannot be found accurately.

    Unlike γ, this takes no account of the size of the bias. It is the shortest w with
    w·(p − n) ≥ 2 for each positive example p and negative example n.
    """
    if not x0:  # the boundary passes through the origin
        best = best_margin(features * np.where(positive, 1.0, -1.0)[:, None])
        return Gap(np.append(0.0, best[0]), 2 * best[1]) if best else None
    centre = features.mean(axis=0)
    unit = float(np.abs(features - centre).max())
    if positive.all() or not positive.any() or unit < TINY:
        return None
    above, below = ((features[side] - centre) / unit for side in (positive, ~positive))
    solver = ShortestWeights(len(centre))
    pairs = min(len(above), len(below), batch_size(features))
    w: Floats | None = solver.w
    while w is not None:
        high, low = above @ w, below @ w
        if high.min() - low.max() >= 2 - ACCURACY:
            bias = -(high.min() + low.max()) / 2 - w @ centre / unit
            weights = np.append(bias / x0, w / unit)
            sizes = np.abs(weights) * np.append(1, np.abs(features).max(axis=0))
            weights[sizes < 1e-10] = 0  # only rounding
            return Gap(weights, 2 * unit / float(np.linalg.norm(w)))
        # Pair the examples nearest to the boundary with the very nearest on the other side.
        nearest_above = above[worst_rows(-high, -np.inf, pairs)]
        nearest_below = below[worst_rows(low, -np.inf, pairs)]
        solver.add(nearest_above - below[low.argmax()], np.full(pairs, 2.0))
        solver.add(above[high.argmin()] - nearest_below, np.full(pairs, 2.0))
        solver.work += features.size + 1000 * OVERHEAD
        answer = solver.solve()
        w = answer.w if answer else None
    return None
