"""The Data pane: each row with f, its h under the current weights, and whether that is right."""

from typing import NamedTuple

import numpy as np

from perceptron_lab.explain.symbols import Line, feature_name, sub
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.setup import Setup
from perceptron_lab.text import count, number
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.history import sample
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.lettering import shortened, spelt
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.panes.figures import window, within
from perceptron_lab.ui.views.scene import is_wrong

UNASKED = 300_000  # cells up to which separability is decided without being asked for


class Columns(NamedTuple):
    features: list[tuple[int, str, int]]  # of X: its index, heading and width
    more: bool  # some features are not shown
    f: int
    h: int


@remembered
def columns(setup: Setup, width: int, first: int, ascii: bool) -> Columns:
    """Names and digits give way, in turn, before any feature does."""
    problem, names = setup.problem, setup.data.features
    rows = sample(problem.m, 40)

    def widest(cells: np.ndarray, digits: int) -> int:
        return max((len(number(value, digits)) for value in cells.tolist()), default=1)

    for digits, room in (6, 24), (6, 8), (6, 0), (4, 0), (3, 0):
        f = widest(problem.F[rows, -1], digits)
        h = len(number(setup.low)) if setup.learner.counts_mistakes else max(f, min(digits + 2, 7))
        h = 5 if setup.learner.gives_probability else h
        left = width - len(str(problem.m)) - f - h - 3 - 2 * bool(setup.data.classes)
        found = []
        for j in range(first + 1, len(names) + 1):
            size = widest(problem.X[rows, j], digits)
            name = feature_name(names[j - 1])
            if len(spelt(name, ascii)) > max(size, 5):
                name = shortened(name, max(room, size), ascii) if room else sub("x", j)
            size = max(size, len(spelt(name, ascii)))
            if (left := left - size - 1) < 0:
                break
            found.append((j, name, size))
        if len(found) == len(names) - first or (len(names) > 6 and found and not room):
            break
    spare = min(2, max(left, 0) // (len(found) + 2))
    found = [(j, name, size + spare) for j, name, size in found]
    return Columns(found, len(found) < len(names), f + spare, h + spare)


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, "Data", focused := lab.viewing.focus == "data")
    setup, step, inner = lab.run.setup, lab.quiz.question or lab.last_step, box.inner
    problem, classes = setup.problem, setup.data.classes
    layout = columns(setup, inner.width, lab.viewing.column, area.ascii)
    rows = window(
        lab.viewing.row if focused else step.row if step else 0, inner.height - 1, problem.m
    )
    X, F = problem.X[rows.start : rows.stop], problem.F[rows.start : rows.stop, -1]
    z = hypothesis.sums(problem, lab.run.state.w, X)[-1]
    h, wrong = hypothesis.outputs(problem, z, F), is_wrong(setup, hypothesis.leans(problem, z), F)
    digits = len(str(problem.m))

    heads = "".join(" " * (w + 1 - inner.length(name)) + name for _, name, w in layout.features)
    heads = f" {'#':>{digits}}{heads} {'f':>{layout.f}} {'h':>{layout.h}}"
    inner.write(
        0, 0, [(heads, "heading"), (" now" * (inner.length(heads) + 4 <= inner.width), "dim")]
    )
    for k, (row, x) in enumerate(zip(rows, X, strict=True)):
        current = step is not None and row == step.row
        values = "".join(f" {within(x[j], width):>{width}}" for j, _, width in layout.features)
        line: Line = [("▶" if current else " ", "changed"), (f"{row + 1:>{digits}}", "dim")]
        line += [(values, "strong" if current else "text")]
        f_ink = "text" if not classes else "positive" if F[k] == 1 else "negative"
        line += [(f" {within(F[k], layout.f):>{layout.f}}", f_ink)]
        if lab.quiz.question or (lab.quiz.predicting and (not current or problem.m == 1)):
            line += [(f" {'?':>{layout.h}}", "dim")]
        else:
            shown = round(h[k], 3) if setup.learner.gives_probability else h[k]
            line += [(f" {within(shown, layout.h):>{layout.h}}", "text")]
            line += [(" ✗", "wrong") if wrong[k] else (" ✓", "right")] * bool(classes)
        strip = inner.row(k + 1)
        strip.write(0, 0, line)
        strip.spot("row", row)
        if current or (focused and row == lab.viewing.row):
            strip.tint("chosen" if focused and row == lab.viewing.row else "row")
    if layout.more:
        share = f"{len(layout.features)} of {len(setup.data.terms)}"
        box.label(box.top, [(f"{share} features", "dim")], [(share, "dim")])
    box.label(box.bottom, *footers(lab))


def footers(lab: Lab) -> list[Line]:
    """From the longest to the shortest."""
    run, problem = lab.run, lab.run.setup.problem
    size: Line = [(count(problem.m, "row"), "dim")]
    if skipped := run.experiment.skipped:
        size += [(f", {skipped:,} skipped", "changed")]
    if held := len(run.experiment.held_out):
        size += [(f", {held:,} held out", "dim")]
    verdict: Line = []
    if run.setup.data.classes and 0 < problem.X.size <= UNASKED:
        found = lab.peek(run.segment.facts.separability)
        if found and found.separable is not None:
            verdict = [("separable", "right") if found.separable else ("not separable", "negative")]
    both = [*size, (" · ", "dim"), *verdict] if verdict else size
    return [both, size if len(size) > 1 else verdict, size[:2], size[:1]]
