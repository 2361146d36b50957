"""A field is a value at each point of a grid, from a rectangle's top left to its bottom right."""

from collections.abc import Iterable
from functools import lru_cache
from typing import cast

import numpy as np
from contourpy import contour_generator

from perceptron_lab.arrays import Floats
from perceptron_lab.views.spans import Span

VAST = 1e150  # any two numbers below this can be multiplied
PEN_UP = np.full((1, 2), np.nan)


def finite(values: Floats) -> Floats:
    """Clip the values to a range that is safe to compute with. NaN becomes the least."""
    return np.fmin(np.fmax(values, -VAST), VAST)


def grid(across: Span, up: Span, columns: int, rows: int) -> Floats:
    """Return each point's (x, y), in an array of the shape (rows, columns, 2)."""
    points = np.empty((rows, columns, 2))
    points[..., 0] = np.linspace(*across, columns)
    points[..., 1] = np.linspace(up[1], up[0], rows)[:, None]
    return points


def grid_shape(aspect: float, points: float) -> tuple[int, int]:
    """Return the columns and rows of a grid with about so many points."""
    return max(3, round((points * aspect) ** 0.5)), max(3, round((points / aspect) ** 0.5))


def contours(field: Floats, across: Span, up: Span, levels: Iterable[float] = (0,)) -> Floats:
    """Return a path along which the field has these values."""
    tracer = contour_generator(z=field, line_type="ChunkCombinedNan")
    found = (cast(tuple[list[Floats | None]], tracer.lines(level))[0][0] for level in levels)
    parts = [part for path in found if path is not None for part in (path, PEN_UP)]
    if not parts:
        return np.empty((0, 2))
    size = np.array([across[1] - across[0], up[0] - up[1]])
    shares = np.concatenate(parts) / (np.array(field.shape[::-1]) - 1)
    return np.asarray(shares * size + (across[0], up[1]))


def resampled(field: Floats, rows: int, columns: int, is_smooth: bool = True) -> Floats:
    """Return the field's values at the middles of so many pixels.

    Smoothing is exact for a plane.
    """
    if not is_smooth:
        down, right = (
            ((np.arange(fine) + 0.5) * coarse / fine).astype(int)
            for coarse, fine in zip(field.shape, (rows, columns), strict=True)
        )
        return np.asarray(field[down[:, None], right])
    return interpolation(field.shape[0], rows) @ field @ interpolation(field.shape[1], columns).T


@lru_cache(maxsize=128)
def interpolation(coarse: int, fine: int) -> Floats:
    """Return the matrix that interpolates linearly, from `coarse` values to `fine` pixels."""
    at = (np.arange(fine) + 0.5) * (coarse - 1) / fine
    low = at.astype(int)
    matrix = np.zeros((fine, coarse))
    matrix[np.arange(fine), low], matrix[np.arange(fine), low + 1] = 1 - (at - low), at - low
    return matrix
