"""A small chart of an error's history, in bars or in line-drawing characters."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line
from perceptron_lab.views.history import History

BARS = " ▁▂▃▄▅▆▇█"
LINES_FOR_A_CURVE = 5  # with fewer, bars show the history more finely than a curve can


def column_values(past: History, count: int) -> Floats:
    """Return an error for each of so many columns, spread evenly over the steps.

    A column may cover many steps. It shows their least or their greatest error, whichever is
    further from the column before, so that a swing is drawn as a swing.
    """
    middles = np.linspace(past.steps[0], past.steps[-1], count)
    nearest = np.searchsorted((past.steps[1:] + past.steps[:-1]) / 2, middles)
    least, greatest = past.least[nearest], past.greatest[nearest]
    columns = np.searchsorted((middles[1:] + middles[:-1]) / 2, past.steps)
    np.minimum.at(least, columns, past.least)
    np.maximum.at(greatest, columns, past.greatest)

    values = [float(past.errors[0])]
    for low, high in zip(least[1:].tolist(), greatest[1:].tolist(), strict=True):
        values.append(high if high - values[-1] > values[-1] - low else low)
    values[-1] = float(past.errors[-1])  # the chart ends on the error that is written above it
    return np.array(values)


def lines(shares: Floats, height: int, counts_mistakes: bool) -> list[Line]:
    """Draw these heights, each from 0 to 1, on so many lines."""
    if height < LINES_FOR_A_CURVE:
        return bars(shares, height)
    return curve(shares, height, counts_mistakes)


def curve(shares: Floats, height: int, counts_mistakes: bool) -> list[Line]:
    levels = (shares * (height - 1)).round().astype(int)
    if counts_mistakes:  # even one mistake must not look like none
        levels = np.maximum(levels, shares > 0)
    cells = np.full((height, len(levels)), " ")
    before = levels[0]
    for x, level in enumerate(levels):
        if level == before:
            cells[level, x] = "─"
        else:
            cells[min(before, level) : max(before, level), x] = "│"
            cells[before, x], cells[level, x] = "╮╰" if level < before else "╯╭"
        before = level
    return [[("".join(row), "bars")] for row in cells[::-1]]


def bars(shares: Floats, height: int) -> list[Line]:
    """Draw a bar for each share. Only a share of 0 gets the lowest one."""
    eighths = 1 + np.ceil(shares * (8 * height - 1) - 1e-9).astype(int)
    rows = (np.clip(eighths - 8 * below, 0, 8).tolist() for below in reversed(range(height)))
    return [[("".join(BARS[level] for level in row), "bars")] for row in rows]
