"""Curves, drawn by plotext. A NaN or a wild segment would abort the process, so it sees none."""

from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.ui.canvas import SPACE, Canvas
from perceptron_lab.ui.look import Cells
from perceptron_lab.ui.palette import INK
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.work import Background

# Its import takes a third of a second, so views peek at this before they draw.
PLOTEXT: Background[Any] = Background(lambda: import_module("plotext"))


def graph(page: Canvas, axes: Axes, xs: Floats, ys: Floats, ink: str, glyph: str = "") -> None:
    """A line through the points, in small blocks unless a glyph is given."""
    columns, rows = axes.places(xs, ys)
    shares = np.clip([columns / axes.width, 1 - rows / axes.height], 0.001, 0.999).round(3)
    marker = glyph or ("*" if page.ascii else "hd")
    chars = drawn(page.width, page.height, marker, *map(tuple, shares.tolist()))
    line = chars != SPACE
    if glyph:  # so that a line beneath it still shows
        line[:, 1::2] &= page.chars[:, 1::2] == SPACE
    page.chars[line], page.inks[line] = chars[line], INK[ink]


@lru_cache(maxsize=64)
def drawn(width: int, height: int, marker: str, xs: tuple[float], ys: tuple[float]) -> Cells:
    plotext = PLOTEXT.results[0]
    figure = plotext.figure
    plotext.terminal.limit(False, False)
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    for ruler in map(figure.ruler, "xy"):
        ruler.lim(0, 1)
        ruler.frequency(0)
        ruler.alignment(lim="edge")
    figure.draw(figure.signal(list(xs), list(ys), marker=marker).lines())
    text = figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(height, width)
