"""The errors under the weights, each with its history and that history's scale."""

from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.rules.hypothesis import LARGEST
from perceptron_lab.run.best import Best
from perceptron_lab.run.run import Run
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes.numbers import within
from perceptron_lab.views import history

BARS = " ▁▂▃▄▅▆▇█"
TALLEST = 12  # lines of a chart
FOR_A_CURVE = 5  # with fewer lines, bars show the history more finely than a curve can
USUAL = 6  # lines for an error and its chart


class Measure(NamedTuple):
    name: str
    gauge: history.Gauge
    is_unseen: bool  # it is taken on examples that the learner never meets
    rows: int  # that its mistakes are counted out of; 0 to show a share


def best(lab: Lab) -> Best | None:
    """The pocket, or the best weights of a perceptron that has ended without converging."""
    run = lab.run
    if lab.quiz.question:
        return None
    if run.setup.settings.pocket:
        return Best(tuple(run.state.best.tolist()), run.state.best_error, True)
    return run.ending.best if run.ending and run.ending.step == run.state.step else None


def measures(run: Run) -> list[Measure]:
    own = history.gauge(run.segment, history.NOW)
    name = "loss" if run.setup.learner.is_surface else "error"
    found = [Measure(name, own, False, len(own.X) if own.exact else 0)]
    if kind := run.experiment.unseen_kind:
        unseen = history.gauge(run.segment, history.PAST, run.experiment)
        rows = len(unseen.X) if unseen.exact and kind != "true" else 0
        found.append(Measure(kind, unseen, True, rows))
    return found


def lines_wanted(lab: Lab) -> int:
    return USUAL * (2 if lab.run.experiment.unseen_kind else 1)


def error_text(run: Run, error: float, rows: int, digits: int) -> str:
    """In the file's own units."""
    if run.setup.learner.counts_mistakes and 0 < rows < 10_000:
        return f"{round(error * rows)}/{rows}"
    return within(min(float(error) * run.setup.error_unit, LARGEST), digits + 4, digits)


def lines(lab: Lab, width: int, room: int) -> tuple[list[Line], list[Line]]:
    """At most `room` lines, and then the figures for which there was no room."""
    run, digits = lab.run, lab.viewing.digits
    if lab.quiz.question or not run.setup.problem.m:
        return [], []

    def figure(name: str, w: Floats, measure: Measure) -> Line:
        error = measure.gauge.error(w)
        text = error_text(run, error, measure.rows, digits)
        estimate = "" if measure.gauge.exact else "≈"
        return [(f"{name:5} ", "dim"), (estimate + text, "strong" if error else "right")]

    taken = measures(run)
    figures = [figure(measure.name, run.state.w, measure) for measure in taken]
    others = [figure("average", run.state.average, taken[0])] if run.setup.learner.averaged else []
    if kept := best(lab):
        text = error_text(run, kept.error, run.setup.problem.m, digits)
        others.append([("best  ", "dim"), (text, "right")])
    height = (room - len(others)) // len(taken) - 1  # under each figure
    found: list[Line] = []
    for measure, line in zip(taken, figures, strict=True):
        if height < 1:
            beside = chart(lab, measure, width - len(plain(line)) - 2, 1)
            found.append([*line, ("  ", "dim"), *(beside[0] if beside else [])])
        else:
            found += [line, *chart(lab, measure, width, height - 1 if height > 3 else height)]
        if not measure.is_unseen:
            found += others
    every = [figures[0], *others, *figures[1:]]
    return found[:room], [[(name.strip() + " ", ink), text] for (name, ink), text in every[room:]]


def chart(lab: Lab, measure: Measure, width: int, height: int) -> list[Line]:
    """From the start of the run to now. With two lines or more, the scale is an axis."""
    run, margin = lab.run, 7 if height > 1 else 9
    if width < margin + 3:
        return []
    steps, errors, whole = history.curve(run, width - margin, measure.is_unseen)
    if not whole:
        lab.draw_again()
    if len(steps) < 2:
        return []
    low, high = min(float(errors.min()), 0.0), max(float(errors.max()), 0.0)
    out_of = measure.rows if height > 1 or measure.rows < 10 else 0
    bottom, top = (error_text(run, end, out_of, 2) if end else "0" for end in (low, high))
    shares = (errors / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halved, lest they overflow

    def spread(cells: int) -> Floats:
        """Evenly over the steps, from the first to the last."""
        at = np.linspace(steps[0], steps[-1], max(cells, 1))
        return np.asarray(shares[np.searchsorted((steps[1:] + steps[:-1]) / 2, at)])

    if height == 1:
        scale = f"{bottom}–{top} "
        return [[(scale, "dim"), *bars(spread(width - len(scale)), 1)[0]]]
    size = max(len(top), len(bottom))
    has_steps = height > 3
    height = min(height - 1 if has_steps else height, TALLEST)
    heights = spread(width - size - 1)
    if height < FOR_A_CURVE:
        rows = bars(heights, height)
    else:
        rows = curve(heights, height, run.setup.learner.counts_mistakes)
    labels = [top, *[""] * (len(rows) - 2), bottom]
    found = [
        [(label.rjust(size), "dim"), ("┤" if label else "│", "faint"), *row]
        for label, row in zip(labels, rows, strict=True)
    ]
    if has_steps:
        found.append([(f"{'':{size}} steps {steps[0]:,.0f} to {steps[-1]:,.0f}", "dim")])
    return found


def curve(shares: Floats, height: int, counts_mistakes: bool) -> list[Line]:
    levels = (shares * (height - 1)).round().astype(int)
    if counts_mistakes:  # even one mistake must not look like none
        levels = np.maximum(levels, shares > 0)
    cells = np.full((height, len(levels)), " ")
    for x, (before, level) in enumerate(zip([levels[0], *levels[:-1]], levels, strict=True)):
        cells[min(before, level) : max(before, level), x] = "│"
        corners = "──" if before == level else "╮╰" if before > level else "╯╭"
        cells[before, x], cells[level, x] = corners[0], corners[1]
    return [[("".join(row), "bars")] for row in cells[::-1]]


def bars(shares: Floats, height: int) -> list[Line]:
    """Only a share of 0 gets the lowest bar."""
    eighths = 1 + np.ceil(shares * (8 * height - 1) - 1e-9).astype(int)
    rows = (np.clip(eighths - 8 * below, 0, 8).tolist() for below in reversed(range(height)))
    return [[("".join(BARS[level] for level in row), "bars")] for row in rows]
