"""The errors under the weights, each with a chart of its history."""

from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.rules.hypothesis import LARGEST
from perceptron_lab.run.best import Best
from perceptron_lab.run.run import Run
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import chart
from perceptron_lab.ui.waiting import draw_again
from perceptron_lab.views import history
from perceptron_lab.views.fitting import within

USUAL_HEIGHT = 6  # lines for an error and its chart
TALLEST_CHART = 12  # lines
NARROWEST_CHART = 3  # columns, beside its scale
MOST_COUNTED = 10_000  # rows. With more, mistakes are given as a share, and not as 3/4.


class Measure(NamedTuple):
    """One of the errors that are shown."""

    name: str
    meter: history.ErrorMeter
    is_unseen: bool  # it is taken on examples that the learner never meets
    out_of: int  # the rows that its mistakes are counted among; 0 to show a share


def best(lab: Lab) -> Best | None:
    """Return the pocket, or the best weights of a perceptron that has ended without converging."""
    run = lab.run
    if lab.quiz.question:
        return None
    if run.setup.settings.pocket:
        return Best(tuple(run.state.best.tolist()), run.state.best_error, True)
    return run.ending.best if run.ending and run.ending.step == run.state.step else None


def measures_of(run: Run) -> list[Measure]:
    """Return the empirical error, and then the held-out or true error if there is one."""
    own = history.meter_of(run.segment, history.PRESENT_WORK)
    name = "loss" if run.setup.learner.is_surface else "error"
    found = [Measure(name, own, False, len(own.X) if own.is_exact else 0)]
    if kind := run.experiment.unseen_kind:
        unseen = history.meter_of(run.segment, history.PAST_WORK, run.experiment)
        out_of = len(unseen.X) if unseen.is_exact and kind != "true" else 0
        found.append(Measure(kind, unseen, True, out_of))
    return found


def lines_wanted(lab: Lab) -> int:
    return USUAL_HEIGHT * (2 if lab.run.experiment.unseen_kind else 1)


def error_text(run: Run, error: float, out_of: int, digits: int) -> str:
    """Write an error as a count of mistakes, or as a number in the file's own units."""
    if run.setup.learner.counts_mistakes and 0 < out_of < MOST_COUNTED:
        return f"{round(error * out_of)}/{out_of}"
    return within(min(float(error) * run.setup.error_unit, LARGEST), digits + 4, digits)


def lines(area: Canvas, lab: Lab, most: int) -> tuple[list[Line], list[Line]]:
    """Return at most so many lines, and then the errors for which there was no line."""
    run, digits = lab.run, lab.viewing.digits
    if lab.quiz.question or not run.setup.problem.m:
        return [], []

    def reading(name: str, w: Floats, measure: Measure) -> Line:
        error = measure.meter.error(w)
        text = error_text(run, error, measure.out_of, digits)
        estimate = "" if measure.meter.is_exact else "≈"
        return [(f"{name:5} ", "dim"), (estimate + text, "strong" if error else "right")]

    measures = measures_of(run)
    readings = [reading(measure.name, run.state.w, measure) for measure in measures]
    of_other_weights = []
    if run.setup.learner.averaged:
        of_other_weights.append(reading("average", run.state.average, measures[0]))
    if kept := best(lab):
        text = error_text(run, kept.error, run.setup.problem.m, digits)
        of_other_weights.append([("best  ", "dim"), (text, "right")])

    width = area.width - 2
    height = (most - len(of_other_weights)) // len(measures) - 1  # of the chart under each
    if height > 3:
        height -= 1  # leaving a line clear
    found: list[Line] = []
    for measure, line in zip(measures, readings, strict=True):
        if height < 1:
            beside = history_lines(area, run, measure, width - len(plain(line)) - 2, 1)
            found.append([*line, ("  ", "dim"), *(beside[0] if beside else [])])
        else:
            found += [line, *history_lines(area, run, measure, width, height)]
        if not measure.is_unseen:
            found += of_other_weights
    left_out = [readings[0], *of_other_weights, *readings[1:]][most:]
    return found[:most], [[(name.strip() + " ", ink), text] for (name, ink), text in left_out]


def history_lines(area: Canvas, run: Run, measure: Measure, width: int, height: int) -> list[Line]:
    """Chart an error from the start of the run. With two lines or more, its scale is an axis."""
    columns = width - (7 if height > 1 else 9)  # about what the scale leaves
    if columns < NARROWEST_CHART:
        return []
    past = history.error_history(run, columns, measure.is_unseen, with_swings=True)
    if not past.is_whole:
        draw_again(area)
    if len(past.steps) < 2:
        return []
    low = min(float(past.least.min()), 0.0)
    high = max(float(past.greatest.max()), 0.0)
    out_of = measure.out_of if height > 1 or measure.out_of < 10 else 0
    bottom, top = (error_text(run, end, out_of, 2) if end else "0" for end in (low, high))

    def shares(count: int) -> Floats:
        """Return the height of each of so many columns, from 0 to 1."""
        errors = chart.column_values(past, max(count, 1))
        return np.asarray((errors / 2 - low / 2) / (high / 2 - low / 2 or 1))  # halves stay finite

    if height == 1:
        scale = f"{bottom}–{top} "
        return [[(scale, "dim"), *chart.bars(shares(width - len(scale)), 1)[0]]]
    label_width = max(len(top), len(bottom))
    has_caption = height > 3
    height = min(height - 1 if has_caption else height, TALLEST_CHART)
    rows = chart.lines(shares(width - label_width - 1), height, run.setup.learner.counts_mistakes)
    labels = [top, *[""] * (len(rows) - 2), bottom]
    found = [
        [(label.rjust(label_width), "dim"), ("┤" if label else "│", "faint"), *row]
        for label, row in zip(labels, rows, strict=True)
    ]
    if has_caption:
        caption = f"steps {past.steps[0]:,.0f} to {past.steps[-1]:,.0f}"
        found.append([(f"{'':{label_width}} {caption}", "dim")])
    return found
