"""Curves, drawn by plotext.

A NaN or a wild segment would abort the process, so it is given none.
"""

from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from perceptron_lab.ui.cells.braille import BITS, is_braille
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.ui.views.strokes import Patterns
from perceptron_lab.views.scene import Curve
from perceptron_lab.work import Background, complete

# Its import takes a third of a second, so a scene with a curve waits for this.
PLOTEXT: Background[Any] = Background(lambda: import_module("plotext"))
# For a dotted curve: each pattern becomes the top dot of its left column.
ONE_DOT_A_COLUMN = np.array(
    [next((bit for bit in BITS[:, 0] if pattern & bit), 0) for pattern in range(256)], np.uint8
)


def patterns_of_curve(axes: Axes, curve: Curve) -> Patterns:
    columns, rows = axes.places(curve.xs, curve.ys)
    shares = np.clip([columns / axes.width, 1 - rows / axes.height], 0.001, 0.999).round(3)
    patterns = drawn(axes.width, axes.height, *map(tuple, shares.tolist()))
    return patterns if curve.stroke == "solid" else ONE_DOT_A_COLUMN[patterns]


@lru_cache(maxsize=64)
def drawn(width: int, height: int, xs: tuple[float], ys: tuple[float]) -> Patterns:
    """Return the braille for a curve, whose points are given as shares of the page."""
    plotext = complete(PLOTEXT.wait())
    figure = plotext.figure
    plotext.terminal.limit(False, False)
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    for ruler in map(figure.ruler, "xy"):
        ruler.lim(0, 1)
        ruler.frequency(0)
        ruler.alignment(lim="edge")
    figure.draw(figure.signal(list(xs), list(ys), marker="braille").lines())
    text = figure.build().string(colorless=True).replace("\n", "")
    chars = np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(height, width)
    return np.where(is_braille(chars), chars & 0xFF, 0).astype(np.uint8)
