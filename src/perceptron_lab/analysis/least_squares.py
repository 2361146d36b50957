"""Regression without search: the weights of least squared error, in closed form."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.formulas.arithmetic import ROUNDING

EPSILON = float(np.finfo(np.float64).eps)
BLOCK_CELLS = 50_000  # taken at a time: memory stays flat, and the work stays in the cache


@dataclass(frozen=True)
class LeastSquares:
    """The best linear fit. Columns are numbered as in X, so the first feature is 1."""

    weights: Floats  # bias first; one minimiser of many, if columns are constant or dependent
    error: float  # the mean squared error there
    constant: tuple[int, ...]  # columns that are all zero, or that only repeat a free bias
    dependent: tuple[int, ...]  # columns that are combinations of one another


def least_squares(X: Floats, f: Floats, fixed_bias: float | None = None) -> LeastSquares:
    """Minimise the mean of (f − w·x)². Column 0 of X is x₀; `fixed_bias` holds w₀."""
    m, x0 = len(X), float(X[0, 0])
    free = fixed_bias is None and x0 != 0
    weights = np.zeros(X.shape[1])
    weights[0] = fixed_bias or 0.0
    f = f - weights[0] * x0

    # A free bias puts the fit through the means. Taking away the first row before the mean
    # removes a large offset exactly.
    first, mean = np.zeros((2, X.shape[1]))
    if free:
        first = np.append(X[0, 1:], f[0])
        mean = np.sum([b.sum(axis=0) for b in _blocks(X, f, first, mean)], axis=0) / m

    # [X f] = Q·R, and the small triangle R has the same least-squares solution.
    R = np.zeros((len(first), len(first)))
    for block in _blocks(X, f, first, mean):
        R = np.asarray(np.linalg.qr(np.vstack([R, block]), mode="r"))
    spread = np.hypot.reduce(R, axis=0)
    size = spread + np.sqrt(m) * np.abs(first + mean)
    constant = spread[:-1] < 1e-150  # any less, and its weight could overflow
    R[:, :-1] *= ~constant
    scale = np.where(constant, 1.0, spread[:-1])
    inverse, dependent = _pseudo_inverse(R[:, :-1] / scale, size[:-1] / scale)
    w = inverse @ R[:, -1] / scale

    # Fitting the residuals in turn wins back the last digits.
    slope = np.zeros_like(w)
    for block in _blocks(X, f, first, np.zeros_like(mean)):
        residuals = block[:, -1] - block[:, :-1] @ w - (mean[-1] - mean[:-1] @ w)
        slope += residuals @ ((block[:, :-1] - mean[:-1]) / scale)
    w += inverse @ (slope @ inverse) / scale

    # What rounding alone could have made is 0 on paper.
    noise = 2 * EPSILON * (size[-1] + np.abs(w) @ size[:-1])
    doubt = min(noise + ROUNDING / 100 * spread[-1], 1e-9 * spread[-1])
    w[constant | (np.abs(w) * scale <= doubt)] = 0.0
    weights[1:] = w
    if free:
        bias = (first[-1] - first[:-1] @ w) + (mean[-1] - mean[:-1] @ w)
        doubt = min(noise * ROUNDING / EPSILON, noise + 1e-9 * spread[-1])
        weights[0] = bias / x0 if abs(bias) * np.sqrt(m) > doubt else 0.0

    squares = sum(np.sum((b[:, -1] - b[:, :-1] @ w) ** 2) for b in _blocks(X, f, first, mean))
    error = float(squares / m) if squares > noise**2 else 0.0
    return LeastSquares(weights + 0.0, error, _columns(constant), _columns(dependent))


def _blocks(X: Floats, f: Floats, first: Floats, mean: Floats) -> Iterator[Floats]:
    """The centred table [x₁ … xₙ f], some rows at a time."""
    rows = max(BLOCK_CELLS // X.shape[1], 4 * X.shape[1])
    for start in range(0, len(X), rows):
        block = np.column_stack([X[start : start + rows, 1:], f[start : start + rows]])
        block -= first
        block -= mean
        yield block


def _pseudo_inverse(R: Floats, size: Floats) -> tuple[Floats, Flags]:
    """R⁺ and the dependent columns, for unit columns that were `size` long before centring."""
    varies = R.any(axis=0)
    U, sigma, V = np.linalg.svd(R[:, varies], full_matrices=False)
    # A direction is lost if the rounding of the data, or of the factorising, is as large.
    noise = EPSILON * (np.abs(V) @ size[varies] + 50 * sigma.max(initial=0))
    kept = sigma > np.minimum(noise, 1e-3)
    inverse = np.zeros(R.T.shape)
    inverse[varies] = (V[kept].T / sigma[kept]) @ U[:, kept].T

    dependent = np.zeros_like(varies)
    if not kept.all():
        blur = 10 * noise[~kept].max() / sigma[kept].min()
        dependent[varies] = np.linalg.norm(V[~kept], axis=0) > min(blur, 1e-3)
    return inverse, dependent


def _columns(flags: Flags) -> tuple[int, ...]:
    return tuple(int(j) + 1 for j in np.flatnonzero(flags))
