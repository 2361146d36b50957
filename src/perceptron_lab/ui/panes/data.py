"""The Data pane: each row with f, its h under the current weights, and whether that is right.

Its numbers are the file's own, even if the learner sees them standardised.
"""

from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.stages import Moment
from perceptron_lab.explain.symbols import Line, feature_name, sub
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import count, number
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import shortened, spelt
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes.numbers import window, within
from perceptron_lab.ui.waiting import result_of
from perceptron_lab.views.history import sample
from perceptron_lab.views.memo import remembered

UNASKED = 300_000  # cells up to which separability is decided without being asked for
COUNT = "count"
MARKS = {True: ("✗", "wrong"), False: ("✓", "right")}


class Columns(NamedTuple):
    features: list[tuple[int, str, int]]  # each one's index, heading and width
    f: int
    h: int
    spare: int  # cells left over


def own_targets(setup: Setup, values: Floats) -> Floats:
    """The last output's f or h for each row, in the file's own units."""
    return (setup.target_scaling.undo(values) if setup.target_scaling else values)[:, -1]


@remembered
def columns(setup: Setup, width: int, first: int, most_digits: int, ascii: bool) -> Columns:
    """Names and digits give way, in turn, before any feature does."""
    problem, learner, names = setup.problem, setup.learner, setup.data.features
    rows = sample(problem.m, 40)
    features = setup.data.expand(setup.data.values[rows])

    def widest(cells: np.ndarray, digits: int) -> int:
        return max((len(number(value, digits)) for value in cells.tolist()), default=1)

    longest_class = max((len(spelt(c, ascii)) for c in setup.settings.classes or ()), default=0)
    full = max(most_digits, 6)
    for digits, room in (full, 24), (full, 8), (full, 0), (4, 0), (3, 0):
        if longest_class:
            f = h = min(longest_class, room or 4, width // 6)
        else:
            f = widest(own_targets(setup, problem.F[rows]), digits)
            shown = min(digits, most_digits) + (1 if learner.gives_probability else 2)
            h = len(number(setup.low)) if learner.has_discrete_h else max(f, shown)
        left = width - len(str(problem.m)) - f - h - 3 - (4 if setup.data.classes else 0)
        left -= len(COUNT) + 1 if has_counts(setup) else 0
        found = []
        for j in range(first, len(names)):
            size, name = widest(features[:, j], digits), feature_name(names[j])
            if len(spelt(name, ascii)) > max(size, 5):
                name = shortened(name, max(room, size), ascii) if room else sub("x", j + 1)
            size = max(size, len(spelt(name, ascii)))
            if (left := left - size - 1) < 0:
                break
            found.append((j, name, size))
        if len(found) == len(names) - first or (len(names) > 6 and found and not room):
            break
    if longest_class:  # their names take what the features leave
        more = min(longest_class - f, max(left, 0) // 2)
        f, h, left = f + more, h + more, left - 2 * more
    gap = min(2, max(left, 0) // (len(found) + 2))
    return Columns([(j, name, size + gap) for j, name, size in found], f + gap, h + gap, left)


def has_counts(setup: Setup) -> bool:
    """With a kernel, each row has a weight of its own."""
    return setup.learner.kernel is not None and setup.layout.is_single


def size_wanted(lab: Lab, widest: int) -> tuple[int, int]:
    """The columns and lines that would show it all."""
    spare = columns(lab.run.setup, widest - 2, 0, lab.viewing.digits, lab.style.ascii).spare
    return widest - max(spare - 4, 0), max(lab.run.setup.problem.m, 2) + 3


def answers(lab: Lab, rows: range, layout: Columns) -> tuple[list[Line], list[str], list[bool]]:
    """For these rows: f, h, and whether h is wrong."""
    setup, problem, digits = lab.run.setup, lab.run.setup.problem, lab.viewing.digits
    X, F = problem.X[rows.start : rows.stop], problem.F[rows.start : rows.stop]
    z = hypothesis.sums(problem, lab.run.state.w, X)
    wrong = hypothesis.mistakes(problem, z, F.T).tolist() if setup.data.classes else []
    if classes := setup.settings.classes:
        names = [shortened(name, layout.f, lab.style.ascii) for name in classes]
        said = [names[k] for k in hypothesis.classes(z)]
        return [[(names[k], "text")] for k in F.argmax(axis=1)], said, wrong
    h = own_targets(setup, hypothesis.outputs(problem, z, F.T).T)
    if setup.learner.gives_probability:
        h = h.round(min(digits - 1, layout.h - len("0.")))
    inks = ("negative", "positive") if setup.data.classes else ("text", "text")
    fs = [[(within(f, layout.f, max(digits, 6)), inks[int(f == 1)])] for f in own_targets(setup, F)]
    return fs, [within(value, layout.h, digits) for value in h], wrong


def is_h_hidden(lab: Lab, moment: Moment | None, row: int) -> bool:
    is_current = moment is not None and row == moment.step.row
    if moment and is_current and not moment.knows("h", moment.step.setup.layout.units[-1]):
        return True
    if lab.quiz.question and not lab.viewing.stage:
        return True
    return lab.quiz.predicting and (not is_current or lab.run.setup.problem.m == 1)


def draw(area: Canvas, lab: Lab) -> None:
    viewing, setup, moment = lab.viewing, lab.run.setup, lab.moment
    box = Box(area, "Data", focused := viewing.focus == "data")
    inner, m, step = box.inner, setup.problem.m, moment.step if moment else None
    layout = columns(setup, inner.width, viewing.column, viewing.digits, area.ascii)
    rows = window(viewing.row if focused else step.row if step else 0, inner.height - 1, m)
    features = setup.data.expand(setup.data.values[rows.start : rows.stop])
    fs, hs, wrong = answers(lab, rows, layout)
    size, digits = len(str(m)), max(viewing.digits, 6)

    def padded(text: str, width: int) -> str:
        return " " * (width + 1 - inner.length(text)) + text

    heads = [("#", size), *((name, width) for _, name, width in layout.features)]
    heads += [(COUNT, len(COUNT))] if has_counts(setup) else []
    outputs = 0 if setup.settings.classes else setup.layout.outputs
    heads += [
        (sub(s, outputs) if outputs > 1 else s, n) for s, n in (("f", layout.f), ("h", layout.h))
    ]
    inner.write(0, 0, [("".join(padded(*head) for head in heads), "heading")])
    for k, (row, x) in enumerate(zip(rows, features, strict=True)):
        current = step is not None and row == step.row
        values = "".join(padded(within(x[j], n, digits), n) for j, _, n in layout.features)
        line: Line = [("▶" if current else " ", "changed"), (f"{row + 1:>{size}}", "dim")]
        line += [(values, "strong" if current else "text")]
        if has_counts(setup):
            weight = lab.run.state.w[row + 1]
            line += [(padded(within(weight, len(COUNT), 4), len(COUNT)), "vector")]
        line += [(padded(text, layout.f), ink) for text, ink in fs[k]]
        if is_h_hidden(lab, moment, row):
            line += [
                (padded("?" if lab.quiz.predicting or lab.quiz.question else "", layout.h), "dim")
            ]
        else:
            line += [(padded(hs[k], layout.h), "text"), (" ", "text")]
            if wrong and step and current and step.was_wrong != wrong[k]:
                line += [MARKS[step.was_wrong], ("→", "dim")]
            line += [MARKS[wrong[k]]] if wrong else []
        strip = inner.row(k + 1)
        strip.write(0, 0, line)
        strip.spot("row", row)
        if current or (focused and row == viewing.row):
            strip.tint("chosen" if focused and row == viewing.row else "row")
    if len(layout.features) < len(setup.data.terms):
        share = f"{len(layout.features)} of {len(setup.data.terms)}"
        box.label(box.top, [(f"{share} features", "dim")], [(share, "dim")])
    else:
        box.label(box.top, [("h as it is now", "dim")])
    box.label(box.bottom, *footers(area, lab))


def footers(area: Canvas, lab: Lab) -> list[Line]:
    """From the longest to the shortest."""
    run, problem = lab.run, lab.run.setup.problem
    size: Line = [(count(problem.m, "row"), "dim")]
    if skipped := run.experiment.skipped:
        size += [(f", {skipped:,} skipped", "changed")]
    if held := len(run.experiment.held_out):
        size += [(f", {held:,} held out", "dim")]
    verdict: Line = []
    if run.setup.has_two_classes and 0 < problem.X.size <= UNASKED and not lab.hides("separable"):
        found = result_of(area, run.segment.facts.separability)
        if found and found.separable is not None:
            verdict = [("separable", "right") if found.separable else ("not separable", "negative")]
            verdict += [(" by kernel", "dim")] if run.setup.learner.kernel else []
    both = [*size, (" · ", "dim"), *verdict] if verdict else size
    return [both, size if len(size) > 1 else verdict, size[:2], size[:1]]
