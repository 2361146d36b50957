"""The Weights pane: their values, what just changed, and the error that they make."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line, feature_name, plain, weight_name
from perceptron_lab.run.run import Run
from perceptron_lab.text import vector
from perceptron_lab.ui import history
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes.figures import window, within

BARS = " ▁▂▃▄▅▆▇█"
TALLEST = 5  # lines for the history of an error


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, "Weights", focused := lab.viewing.focus == "weights")
    inner, run, count = box.inner, lab.run, len(lab.run.state.w)
    spare = inner.height - count
    errors = (
        []
        if lab.quiz.question or not run.setup.problem.m
        else error_lines(lab, inner.width - 2, spare)
    )
    kept = spare if spare >= 0 else 1
    errors, crowded_out = (
        errors[:kept],
        [line for line in errors[kept:] if line],
    )
    room = inner.height - len(errors)
    # A question about a network is about its last unit.
    asked = count - 1 if lab.quiz.question and run.setup.problem.layout.is_network else 0
    shown = window(lab.viewing.weight if focused else asked, room, count)
    names = [weight_name(run.setup.problem, j) for j in shown]
    for y, (j, name) in enumerate(zip(shown, names, strict=True)):
        draw_weight(inner.row(y), lab, j, name.ljust(max(map(len, names))))
    inner.write_lines(1, min(len(shown) + 1, room), errors)

    # The edges take what has no line of its own.
    figures = [
        [(label.strip() + " ", "dim"), (text.strip(), ink)]
        for (label, _), (text, ink), *_ in crowded_out
    ]
    if run.setup.settings.pocket and not lab.quiz.question:
        pocket = [[(vector(run.state.best, digits, 8), "right")] for digits in (6, 4, 3)]
        box.label(box.bottom, *([("pocket ", "dim"), *line] for line in pocket[:2]), *pocket)
    elif figures:
        figure, past = figures.pop(0), plain(crowded_out[0][2:])
        latest = past[-max(box.bottom.width - box.bottom.length(figure) - 5, 1) :]
        box.label(box.bottom, [*figure, (f" {latest}", "bars")], figure)
    box.label(box.top, *figures, [(f"{len(shown)} of {count:,}", "dim")] * (len(shown) < count))


def draw_weight(row: Canvas, lab: Lab, j: int, name: str) -> None:
    setup, state, step = lab.run.setup, lab.run.state, lab.last_step
    width = min(10, (row.width - len(name) - 6) // 2)
    change = state.w[j] - step.before.w[j] if step else 0
    line: Line = [(f" {name} ", "dim")]
    line += [(f"{within(state.w[j], width):>{width}}", "changed" if change else "text")]
    if setup.problem.batched and state.place % setup.problem.hyperparameters.batch:
        line += [("  Σ ", "dim"), (within(state.total[j], width), "text")]
    elif change:
        line += [("  ▲ " if change > 0 else "  ▼ ", "changed")]
        line += [(within(abs(change), min(width, 7)), "dim")]
    aside = row.part(max(row.write(0, 0, line) + 1, len(name) + width + 14), 0)
    if setup.settings.pocket and aside.width >= 12 and not lab.quiz.question:
        best = within(state.best[j], aside.width - 6)
        aside.write_right(0, [("best ", "dim"), (best, "right")], 1)
    elif not setup.problem.layout.is_network and aside.width >= 6:
        feature = feature_name(setup.data.features[j - 1]) if j else "bias"
        aside.write_right(0, [(aside.cut(feature, aside.width - 1), "faint")], 1)
    row.spot("weight", j)
    if lab.viewing.focus == "weights" and j == lab.viewing.weight:
        row.tint("chosen")


def error_text(run: Run, error: float, exact: bool, rows: int = 0) -> str:
    if run.setup.learner.counts_mistakes and exact and 0 < rows < 10_000:
        return f"{round(error * rows)}/{rows}"
    return "≈" * (not exact) + within(float(f"{error:.4g}"), 8)


def error_lines(lab: Lab, width: int, room: int) -> list[Line]:
    """Each error with its history beside it, or beneath it if there are lines to spare."""
    run, kind = lab.run, lab.run.experiment.unseen_kind
    pocket = run.setup.settings.pocket
    tall = min((room - pocket) // (2 if kind else 1) - 2, TALLEST)

    def lines(label: str, meter: history.Gauge, unseen: bool) -> list[Line]:
        error = meter.error(run.state.w)
        counted = 0 if unseen and kind == "true" else len(meter.X)
        text = f"{error_text(run, error, meter.exact, counted):<8} "
        figure = [(label, "dim"), (text, "strong" if error else "right")]
        _, past, whole = history.curve(run, width - len(label + text) * (tall < 2), unseen)
        if not whole:
            lab.draw_again()
        if tall < 2:
            return [figure + bars(past, 1)[0]]
        return [figure, *bars(past, tall), []]

    found = lines("error ", history.gauge(run.segment, history.NOW), False)
    if pocket:
        best = error_text(run, run.state.best_error, True, run.setup.problem.m)
        found.insert(len(found) - (tall >= 2), [("best  ", "dim"), (best, "right")])
    if kind:
        found += lines(f"{kind:6}", history.gauge(run.segment, history.PAST, run.experiment), True)
    return found


def bars(errors: Floats, height: int) -> list[Line]:
    """Only an error of 0 gets the lowest bar."""
    eighths = 1 + np.ceil(errors / (errors.max() or 1) * (8 * height - 1) - 1e-9).astype(int)
    rows = (np.clip(eighths - 8 * below, 0, 8).tolist() for below in reversed(range(height)))
    return [[("".join(BARS[level] for level in row), "bars")] for row in rows]
