"""The Weights pane: their values, what just changed, what is kept beside them, and the error."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.stages import Moment
from perceptron_lab.explain.symbols import Line, Span, feature_name, plain, weight_name
from perceptron_lab.rules.state import State
from perceptron_lab.text import vector
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import errors
from perceptron_lab.ui.panes.numbers import window, within

TITLE = "Weights"
NARROWEST = 6  # cells for a number beside a weight
WIDE = 36
MEANING = 14  # cells worth keeping for a feature's name


class Column(NamedTuple):
    heading: str
    cell: Callable[[int, int], Span]  # given a weight's index, and a width
    sign: int = 0  # cells taken by a mark before the number


def numbers(heading: str, values: Floats, ink: str, digits: int) -> Column:
    return Column(heading, lambda j, width: (within(values[j], width, digits), ink))


def weights_now(lab: Lab, moment: Moment | None) -> Floats:
    return moment.weights if moment and moment.stage else lab.run.state.w


def is_updated(moment: Moment, j: int) -> bool:
    return moment.knows("update", moment.step.setup.layout.unit_of(j))


def side_columns(lab: Lab, moment: Moment | None, w: Floats, is_wide: bool) -> Iterator[Column]:
    """What stands beside each weight, the most telling first."""
    setup, state, digits = lab.run.setup, lab.run.state, lab.viewing.digits
    batch = setup.problem.hyperparameters.batch

    def state_of(j: int) -> State:
        return moment.step.after if moment and is_updated(moment, j) else state

    def memory(k: int, name: str) -> Column:
        return Column(
            name, lambda j, width: (within(state_of(j).memories[k, j], width, digits), "vector")
        )

    def change(j: int, width: int) -> Span:
        if setup.problem.batched and state_of(j).place % batch:
            return f"Σ {within(state_of(j).total[j], width - 2, digits)}".ljust(width), "text"
        if not (moment and (by := w[j] - moment.step.before.w[j])):
            return "", "dim"
        size = within(abs(by), width - 2, digits)
        gap = " " if len(size) <= width - 2 else ""
        return f"{'▲' if by > 0 else '▼'}{gap}{size}".ljust(width), "dim"

    if setup.problem.batched:
        yield Column("", change, 2)
    yield from (memory(k, name) for k, name in enumerate(setup.learner.memories))
    if setup.learner.averaged:
        yield numbers("average", state.average, "vector", digits)
    if (own := setup.unscaled(w)) is not None and own is not w:
        yield numbers("unscaled", own, "vector", digits)
    if not setup.problem.batched:
        yield Column("", change, 2)
    if is_wide and (best := errors.best(lab)):  # the bottom edge has them too
        yield numbers("best", np.array(best.weights), "right", digits)


def meaning(setup: Setup, j: int) -> str:
    """What a weight is multiplied by and, with a unit for each class, whose it is."""
    unit = setup.layout.unit_of(j)
    k = j - unit.weights.start
    if setup.learner.is_surface or (k and unit.layer > 1):
        return ""
    if not k:
        source = "bias"
    else:
        source = f"row {k}" if setup.learner.kernel else feature_name(setup.data.features[k - 1])
    classes = setup.settings.classes if unit.layer == len(setup.layout.layers) else None
    return f"{classes[unit.number - 1]}: {source}" if classes else source


def size_wanted(lab: Lab) -> tuple[int, int]:
    """The columns and lines that would show it all."""
    setup = lab.run.setup
    beside = sum(1 for _ in side_columns(lab, None, lab.run.state.w, is_wide=True))
    name = len(weight_name(setup.problem, setup.layout.weight_count - 1))
    width = name + (lab.viewing.digits + 5) * (beside + 1) + MEANING + 3
    return width, len(setup.problem.shown_weights) + errors.lines_wanted(lab) + 2


def positions_on_show(lab: Lab, moment: Moment | None, lines: int) -> range:
    """Among the shown weights: the page with the chosen one, or with the unit being worked on."""
    setup, viewing = lab.run.setup, lab.viewing
    shown, units = setup.problem.shown_weights, setup.layout.units
    if viewing.focus == "weights":
        return window(bisect_left(shown, viewing.weight), lines, len(shown))
    if moment and moment.stage and viewing.stage:
        first = moment.stage.unit.weights.start
    elif lab.quiz.question:  # it is about the last unit
        first = units[-1].weights.start
    elif moment and setup.settings.classes and viewing.unit is None and not setup.layout.is_network:
        first = units[moment.step.targets.argmax()].weights.start  # the row's own class
    else:
        first = units[min(viewing.unit or 0, len(units) - 1)].weights.start
    if moment and setup.learner.kernel and setup.layout.is_single:
        return window(bisect_left(shown, moment.step.row + 1), lines, len(shown))
    top = min(bisect_left(shown, first), max(len(shown) - lines, 0))
    return range(top, min(top + lines, len(shown)))


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, TITLE, lab.viewing.focus == "weights")
    inner, shown, moment = box.inner, lab.run.setup.problem.shown_weights, lab.moment
    most = max(inner.width // (size_wanted(lab)[0] - MEANING // 2), 1)  # tables side by side
    tables = min(most, -(-len(shown) // max(inner.height - errors.lines_wanted(lab), 1)))
    spare = inner.height - -(-len(shown) // tables)
    kept = spare if spare >= 0 else min(inner.height // 4, errors.lines_wanted(lab))
    beneath, crowded_out = errors.lines(inner, lab, kept)
    lines = inner.height - len(beneath)
    page = positions_on_show(lab, moment, lines * tables)
    lines, width = -(-len(page) // tables), inner.width // tables
    has_headings = False
    for k in range(tables):
        if indices := [shown[at] for at in page[k * lines :][:lines]]:
            table = area.part(1 + k * width, 0, width, lines + 1)
            has_headings = draw_table(table, lab, moment, indices, under_title=k == 0)
    inner.write_lines(1, min(lines + 1, inner.height - len(beneath)), beneath)

    # The edges take what has no line of its own.
    share: Line = [(f"{len(page)} of {len(shown):,}", "dim")] if len(page) < len(shown) else []
    if best := errors.best(lab):
        name = "pocket " if lab.run.setup.settings.pocket else "best "
        kept_best = [
            [(vector((best.weights[j] for j in shown), digits, 8), "right")] for digits in (4, 3)
        ]
        box.label(box.bottom, *([(name, "dim"), *line] for line in kept_best), *kept_best)
    elif crowded_out:
        figure = crowded_out.pop(0)
        with_share = [*share, (" · ", "faint"), *figure] if share and has_headings else figure
        box.label(box.bottom, with_share, figure)
    elif has_headings:
        box.label(box.bottom, share)
    if not has_headings:
        box.label(box.top, *crowded_out, share)


def draw_table(
    area: Canvas, lab: Lab, moment: Moment | None, indices: list[int], under_title: bool
) -> bool:
    """The area's first line is the pane's edge. Returns whether it wrote headings there."""
    setup, digits, w = lab.run.setup, lab.viewing.digits, weights_now(lab, moment)
    names = [weight_name(setup.problem, j) for j in indices]
    name_width = max(map(area.length, names))
    usual = digits + 4  # with a sign, a point and two zeros
    left = area.width - name_width - 2
    columns = list(side_columns(lab, moment, w, area.width >= WIDE))
    while (
        columns
        and (usual - 1)
        + sum(
            1 + column.sign + (NARROWEST - column.sign if digits <= 6 else usual)
            for column in columns
        )
        > left
    ):
        columns.pop()
    columns.sort(key=lambda column: bool(column.heading))
    own = min(usual if left > usual + (NARROWEST + 1) * len(columns) else usual - 1, left)
    width = min((left - own) // max(len(columns), 1) - 1, usual)
    unit = moment.stage.unit if moment and moment.stage and lab.viewing.stage else None
    for y, (j, name) in enumerate(zip(indices, names, strict=True), 1):
        row, moved = area.row(y), moment is not None and w[j] != moment.step.before.w[j]
        line: Line = [(f" {name}{' ' * (name_width - area.length(name))} ", "dim")]
        line += [(within(w[j], own, digits).rjust(own), "changed" if moved else "text")]
        for column in columns:
            text, ink = column.cell(j, width)
            line += [(" " + text.rjust(width), ink)]
        row.write(0, 0, line)
        aside, words = row.part(row.length(plain(line).rstrip()) + 1, 0), meaning(setup, j)
        if aside.width > min(aside.length(words), 7):
            aside.write_right(0, [(aside.cut(words, aside.width - 1), "faint")], 1)
        row.spot("weight", j)
        if lab.viewing.focus == "weights" and j == lab.viewing.weight:
            row.tint("chosen")
        elif unit and not setup.layout.is_single and j in range(len(w))[unit.weights]:
            row.tint("row")
    free = len(TITLE) + 3 if under_title else 0
    for k, column in enumerate(columns, 1):
        if column.heading:
            end = name_width + 2 + own + k * (width + 1)
            heading = f" {area.cut(column.heading, max(width, 8))} "
            x = max(min(end + 1, area.width) - area.length(heading), free)
            area.write(x, 0, [(heading, "heading")])
    return any(column.heading for column in columns)
