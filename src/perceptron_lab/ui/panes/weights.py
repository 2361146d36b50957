"""The Weights pane: their values, what just changed, and the error that they make."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line, feature_name, weight_name
from perceptron_lab.rules import rule
from perceptron_lab.run.run import Run
from perceptron_lab.ui import history
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes.figures import window, within

BARS = "▁▂▃▄▅▆▇█"


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, "Weights", focused := lab.focus == "weights")
    inner, run, step = box.inner, lab.run, lab.last_step
    problem, state, settings = run.setup.problem, run.state, run.setup.settings
    errors = [] if lab.question or not problem.m else error_lines(lab, inner.width - 2)
    needed = 2 if settings.pocket else 1
    errors = errors[: max(inner.height - len(state.w), min(needed, inner.height - 1), 0)]
    room = inner.height - len(errors)
    # A question about a network is about its last unit.
    current = lab.weight if focused else len(state.w) - 1 if lab.question and problem.layers else 0
    shown = window(current, room, len(state.w))
    names = [weight_name(problem, j) for j in shown]
    named = max(map(len, names), default=0)
    summing = problem.batched and state.place % problem.task.batch > 0
    width = min(10, (inner.width - named - 6) // 2)
    for y, (j, name) in enumerate(zip(shown, names, strict=True)):
        change = state.w[j] - step.before.w[j] if step else 0
        line: Line = [(f" {name:<{named}} ", "dim")]
        line += [(f"{within(state.w[j], width):>{width}}", "changed" if change else "text")]
        if summing:
            line += [("  Σ ", "dim"), (within(state.total[j], width), "text")]
        elif change:
            line += [
                ("  ▲ " if change > 0 else "  ▼ ", "changed"),
                (within(abs(change), min(width, 7)), "dim"),
            ]
        row = inner.row(y)
        row.write(0, 0, line)
        aside = row.part(named + width + 7 + (width if summing else min(width, 7)), 0)
        if settings.pocket and aside.width >= 12 and not lab.question:
            aside.write_right(
                0, [("best ", "dim"), (within(state.best[j], aside.width - 6), "right")], 1
            )
        elif not problem.layers and aside.width >= 6:
            feature = feature_name(run.setup.data.features[j - 1]) if j else "bias"
            aside.write_right(0, [(aside.cut(feature, aside.width - 1), "faint")], 1)
        row.spot("weight", j)
        if focused and j == lab.weight:
            row.tint("chosen")
    inner.write_lines(1, min(len(shown) + 1, room), errors)
    if len(shown) < len(state.w):
        box.label(box.top, [(f"{len(shown)} of {len(state.w):,}", "dim")])
    if settings.pocket and not lab.question:
        best = ", ".join(within(value, 6) for value in state.best[:12])
        box.label(box.bottom, [("pocket ", "dim"), (f"({best})", "right")] * (len(state.w) <= 12))


def error_text(run: Run, error: float, exact: bool, rows: int = 0) -> str:
    if run.setup.unit == rule.THRESHOLD and exact and 0 < rows < 10_000:
        return f"{round(error * rows)}/{rows}"
    return "≈" * (not exact) + within(float(f"{error:.4g}"), 8)


def error_lines(lab: Lab, width: int) -> list[Line]:
    run, m = lab.run, lab.run.setup.problem.m

    def line(label: str, meter: history.Gauge, unseen: bool) -> Line:
        error = meter.error(run.state.w)
        counted = 0 if unseen and run.experiment.unseen_kind == "true" else len(meter.X)
        text = f"{error_text(run, error, meter.exact, counted):<8} "
        _, past, whole = history.curve(run, width - len(label) - len(text), unseen)
        if not whole:
            lab.draw_again()
        return [
            (label, "dim"),
            (text, "strong" if error else "right"),
            (sparkline(past), "heading"),
        ]

    lines = [line("error ", history.gauge(run.stretch, history.NOW), False)]
    if run.setup.settings.pocket:
        lines.append([("best  ", "dim"), (error_text(run, run.state.best_error, True, m), "right")])
    if kind := run.experiment.unseen_kind:
        lines.append(
            line(f"{kind:6}", history.gauge(run.stretch, history.PAST, run.experiment), True)
        )
    return lines


def sparkline(errors: Floats) -> str:
    """Only an error of 0 gets the lowest bar."""
    levels = np.ceil(errors / (errors.max() or 1) * (len(BARS) - 1) - 1e-9).astype(int)
    return "".join(BARS[level] for level in levels)
