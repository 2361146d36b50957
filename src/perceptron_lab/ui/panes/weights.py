"""The Weights pane: their values, what just changed, what is kept beside them, and the error."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.stages import Moment
from perceptron_lab.explain.symbols import Line, Span, feature_name, plain, weight_name
from perceptron_lab.rules.state import State
from perceptron_lab.text import brief_names, vector
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import errors
from perceptron_lab.views.fitting import page_holding, within
from perceptron_lab.views.subject import weights_at

TITLE = "Weights"
NARROWEST = 6  # cells for a number beside a weight
WIDE = 36  # columns, from which the best weights get a column too
MEANING = 14  # cells worth keeping for a feature's name


class Column(NamedTuple):
    """Numbers that stand beside the weights."""

    heading: str
    cell: Callable[[int, int], Span]  # given a weight's index, and a width
    prefix: int = 0  # cells taken by a sign such as ▲ before the number


def numbers(heading: str, values: Floats, ink: str, digits: int) -> Column:
    return Column(heading, lambda j, width: (within(values[j], width, digits), ink))


def is_updated(moment: Moment, j: int) -> bool:
    """Whether the step has got as far as updating weight j."""
    return moment.knows("update", moment.step.setup.layout.unit_of(j))


def side_columns(lab: Lab, moment: Moment | None, w: Floats, is_wide: bool) -> Iterator[Column]:
    """Yield what may stand beside the weights, with the most useful first."""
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
        by = w[j] - moment.step.before.w[j] if moment else 0
        if not by:
            return "", "dim"
        size = within(abs(by), width - 2, digits)
        gap = " " if len(size) <= width - 2 else ""
        return f"{'▲' if by > 0 else '▼'}{gap}{size}".ljust(width), "dim"

    if setup.problem.batched:
        yield Column("", change, prefix=2)
    yield from (memory(k, name) for k, name in enumerate(setup.learner.memories))
    if setup.learner.averaged:
        yield numbers("average", state.average, "vector", digits)
    unscaled = setup.unscaled(w)
    if unscaled is not None and unscaled is not w:
        yield numbers("unscaled", unscaled, "vector", digits)
    if not setup.problem.batched:
        yield Column("", change, prefix=2)
    if is_wide and (best := errors.best(lab)):  # the bottom edge has them too
        yield numbers("best", np.array(best.weights), "right", digits)


def meaning(setup: Setup, j: int) -> str:
    """Say what a weight is multiplied by and, with a unit for each class, whose it is."""
    unit = setup.layout.unit_of(j)
    k = j - unit.weights.start
    if setup.learner.is_surface or (k and unit.layer > 1):
        return ""
    if not k:
        source = "bias"
    else:
        source = f"row {k}" if setup.learner.kernel else feature_name(setup.data.features[k - 1])
    classes = setup.settings.classes if unit.layer == len(setup.layout.layers) else None
    return f"{brief_names(classes)[unit.number - 1]}: {source}" if classes else source


def width_wanted(lab: Lab) -> int:
    setup = lab.run.setup
    beside = sum(1 for _ in side_columns(lab, None, lab.run.state.w, is_wide=True))
    name = len(weight_name(setup.problem, setup.layout.weight_count - 1))
    return name + (lab.viewing.digits + 5) * (beside + 1) + MEANING + 3


def lines_wanted(lab: Lab) -> int:
    return len(lab.run.setup.problem.shown_weights) + errors.lines_wanted(lab) + 2


def positions_on_show(lab: Lab, moment: Moment | None, lines: int) -> range:
    """Return the page of `shown_weights` with the chosen one, or with the unit being worked on."""
    setup, viewing = lab.run.setup, lab.viewing
    shown, units = setup.problem.shown_weights, setup.layout.units
    if viewing.focus == "weights":
        return page_holding(bisect_left(shown, viewing.weight), lines, len(shown))
    if moment and moment.stage and viewing.stage:
        first = moment.stage.unit.weights.start
    elif lab.quiz.question:  # it is about the last unit
        first = units[-1].weights.start
    elif moment and setup.settings.classes and viewing.unit is None and not setup.layout.is_network:
        first = units[moment.step.targets.argmax()].weights.start  # the row's own class
    else:
        first = units[min(viewing.unit or 0, len(units) - 1)].weights.start
    if moment and setup.learner.kernel and setup.layout.is_single:
        return page_holding(bisect_left(shown, moment.step.row + 1), lines, len(shown))
    top = min(bisect_left(shown, first), max(len(shown) - lines, 0))
    return range(top, min(top + lines, len(shown)))


def draw(area: Canvas, lab: Lab) -> None:
    """Draw the weights, in tables side by side if they are many, and the errors beneath."""
    box = Box(area, TITLE, lab.viewing.focus == "weights")
    inner, moment = box.inner, lab.moment
    shown = lab.run.setup.problem.shown_weights
    for_errors = errors.lines_wanted(lab)
    tables_that_fit = max(inner.width // (width_wanted(lab) - MEANING // 2), 1)
    tables_needed = ceil(len(shown) / max(inner.height - for_errors, 1))
    tables = min(tables_that_fit, tables_needed)
    spare_lines = inner.height - ceil(len(shown) / tables)
    if spare_lines < 0:  # some weights must be left out, so leave out a few more
        spare_lines = min(inner.height // 4, for_errors)
    error_lines, errors_left_out = errors.lines(inner, lab, spare_lines)

    page = positions_on_show(lab, moment, (inner.height - len(error_lines)) * tables)
    height, width = ceil(len(page) / tables), inner.width // tables
    has_headings = False
    for k in range(tables):
        if indices := [shown[at] for at in page[k * height :][:height]]:
            table = area.part(1 + k * width, 0, width, height + 1)
            has_headings = draw_table(table, lab, moment, indices, under_title=k == 0)
    inner.write_lines(1, min(height + 1, inner.height - len(error_lines)), error_lines)
    share: Line = [(f"{len(page)} of {len(shown):,}", "dim")] if len(page) < len(shown) else []
    label_edges(box, lab, share, errors_left_out, top_is_free=not has_headings)


def label_edges(box: Box, lab: Lab, share: Line, left_out: list[Line], top_is_free: bool) -> None:
    """Put in the edges what has no line of its own: best weights, errors and the share shown."""
    setup = lab.run.setup
    if best := errors.best(lab):
        name = "pocket " if setup.settings.pocket else "best "
        weights = [best.weights[j] for j in setup.problem.shown_weights]
        forms = [[(vector(weights, digits, 8), "right")] for digits in (4, 3)]
        box.label(box.bottom, *([(name, "dim"), *form] for form in forms), *forms)
    elif left_out:
        error, *left_out = left_out
        with_share = [*share, (" · ", "faint"), *error] if share and not top_is_free else error
        box.label(box.bottom, with_share, error)
    elif not top_is_free:
        box.label(box.bottom, share)
    if top_is_free:
        box.label(box.top, *left_out, share)


def fit_columns(columns: list[Column], room: int, digits: int) -> tuple[list[Column], int, int]:
    """Return the side columns that fit, the width of a weight, and the width of a side column."""
    usual = digits + 4  # with a sign, a point and two zeros

    def least_width(column: Column) -> int:
        return 1 + (NARROWEST if digits <= 6 else column.prefix + usual)

    while columns and usual - 1 + sum(map(least_width, columns)) > room:
        columns = columns[:-1]
    is_roomy = room > usual + (NARROWEST + 1) * len(columns)
    weight_width = min(usual if is_roomy else usual - 1, room)
    side_width = min((room - weight_width) // max(len(columns), 1) - 1, usual)
    # The change has no heading, and stands next to its weight.
    return sorted(columns, key=lambda column: bool(column.heading)), weight_width, side_width


def draw_table(
    area: Canvas, lab: Lab, moment: Moment | None, indices: list[int], under_title: bool
) -> bool:
    """Draw these weights. The first line is the pane's edge: return whether headings went there."""
    setup, digits = lab.run.setup, lab.viewing.digits
    w = weights_at(lab.run, moment)
    names = [weight_name(setup.problem, j) for j in indices]
    name_width = max(map(area.length, names))
    offered = list(side_columns(lab, moment, w, area.width >= WIDE))
    columns, weight_width, side_width = fit_columns(offered, area.width - name_width - 2, digits)
    lit = range(0)  # the weights of the unit that the stage is about
    if moment and moment.stage and lab.viewing.stage and not setup.layout.is_single:
        lit = range(len(w))[moment.stage.unit.weights]

    for y, (j, name) in enumerate(zip(indices, names, strict=True), 1):
        has_moved = moment is not None and w[j] != moment.step.before.w[j]
        weight = within(w[j], weight_width, digits).rjust(weight_width)
        line: Line = [(f" {name}{' ' * (name_width - area.length(name))} ", "dim")]
        line.append((weight, "changed" if has_moved else "text"))
        for column in columns:
            text, ink = column.cell(j, side_width)
            line.append((" " + text.rjust(side_width), ink))
        row = area.row(y)
        row.write(0, 0, line)
        rest = row.part(row.length(plain(line).rstrip()) + 1, 0)
        words = meaning(setup, j)
        if rest.width > min(rest.length(words), MEANING // 2):
            rest.write_right(0, [(rest.cut(words, rest.width - 1), "faint")], 1)
        row.spot("weight", j)
        if lab.viewing.focus == "weights" and j == lab.viewing.weight:
            row.tint("chosen")
        elif j in lit:
            row.tint("row")

    title_end = len(TITLE) + 3 if under_title else 0
    for k, column in enumerate(columns, 1):
        if column.heading:
            end = name_width + 2 + weight_width + k * (side_width + 1)
            heading = f" {area.cut(column.heading, max(side_width, 8))} "
            x = max(min(end + 1, area.width) - area.length(heading), title_end)
            area.write(x, 0, [(heading, "heading")])
    return any(column.heading for column in columns)
