"""The Data pane: each row with f, its h under the current weights, and whether that is right.

Its numbers are the file's own, even if the learner sees them standardised.
"""

from typing import NamedTuple

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.stages import Moment
from perceptron_lab.explain.symbols import Line, Span, feature_name, sub
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.step import Step
from perceptron_lab.text import brief_names, count, number
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import shortened, width_of
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.waiting import result_of
from perceptron_lab.views.fitting import page_holding, within
from perceptron_lab.views.history import sample
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.plotted import in_file_units

UNASKED = 300_000  # cells up to which separability is decided without being asked for
MEASURED_ROWS = 40  # a sample, which decides how wide the columns are
DATA_DIGITS = 6  # the file's own numbers get at least these, if there is room
MANY_FEATURES = 6  # with more, it is not worth losing digits to show another
COUNT = "count"


class FeatureColumn(NamedTuple):
    """The column of one feature."""

    j: int
    heading: str
    width: int


class Columns(NamedTuple):
    """The columns that fit the pane."""

    features: list[FeatureColumn]
    f_width: int
    h_width: int
    spare: int  # cells left over


class Answer(NamedTuple):
    """What the table says of one row's target and prediction."""

    f: Span
    h: str
    is_wrong: bool | None  # None if the target is a number, and not a class


def last_output(setup: Setup, values: Floats) -> Floats:
    """Return the last output's f or h for each row, in the file's own units."""
    return in_file_units(setup, values)[:, -1]


def widest(values: Floats, digits: int) -> int:
    return max((len(number(value, digits)) for value in values.tolist()), default=1)


def has_counts(setup: Setup) -> bool:
    """Whether each row has a weight of its own, as it does with a kernel."""
    return setup.learner.kernel is not None and setup.layout.is_single


@remembered
def columns_for(setup: Setup, width: int, first: int, most_digits: int, ascii: bool) -> Columns:
    """Fit the features from `first` on. Names and then digits give way before a feature does."""
    problem, learner, names = setup.problem, setup.learner, setup.data.features
    rows = sample(problem.m, MEASURED_ROWS)
    features = setup.data.expand(setup.data.values[rows])
    longest_class = max((width_of(name, ascii) for name in setup.settings.classes or ()), default=0)
    taken = len(str(problem.m)) + 3  # by the pointer, the row's number and the gaps
    if setup.data.classes:
        taken += len(" ✗→✓")
    if has_counts(setup):
        taken += len(COUNT) + 1

    full = max(most_digits, DATA_DIGITS)
    for digits, name_width in (full, 24), (full, 8), (full, 0), (4, 0), (3, 0):
        if longest_class:
            f_width = h_width = min(longest_class, name_width or 4, width // 6)
        else:
            f_width = widest(last_output(setup, problem.F[rows]), digits)
            usual = min(digits, most_digits) + (1 if learner.gives_probability else 2)
            h_width = len(number(setup.low)) if learner.has_discrete_h else max(f_width, usual)
        spare = width - taken - f_width - h_width
        found = []
        for j in range(first, len(names)):
            size = widest(features[:, j], digits)
            name = feature_name(names[j])
            if width_of(name, ascii) > max(size, 5):
                name = (
                    shortened(name, max(name_width, size), ascii) if name_width else sub("x", j + 1)
                )
            size = max(size, width_of(name, ascii))
            spare -= size + 1
            if spare < 0:
                break
            found.append(FeatureColumn(j, name, size))
        all_fit = len(found) == len(names) - first
        if all_fit or (len(names) > MANY_FEATURES and found and not name_width):
            break

    if longest_class:  # their names take what the features leave
        more = min(longest_class - f_width, max(spare, 0) // 2)
        f_width += more
        h_width += more
        spare -= 2 * more
    gap = min(2, max(spare, 0) // (len(found) + 2))
    found = [column._replace(width=column.width + gap) for column in found]
    return Columns(found, f_width + gap, h_width + gap, spare)


def width_wanted(lab: Lab, most: int) -> int:
    spare = columns_for(lab.run.setup, most - 2, 0, lab.viewing.digits, lab.style.ascii).spare
    return most - max(spare - 4, 0)


def lines_wanted(lab: Lab) -> int:
    return max(lab.run.setup.problem.m, 2) + 3  # with the headings and the borders


def answers(lab: Lab, rows: range, columns: Columns, ascii: bool) -> list[Answer]:
    setup, problem, digits = lab.run.setup, lab.run.setup.problem, lab.viewing.digits
    X, F = problem.X[rows.start : rows.stop], problem.F[rows.start : rows.stop]
    z = hypothesis.sums(problem, lab.run.state.w, X)
    if classes := setup.settings.classes:
        all_fit = all(width_of(name, ascii) <= columns.f_width for name in classes)
        names = list(classes) if all_fit else brief_names(classes)
        names = [shortened(name, columns.f_width, ascii) for name in names]
        fs = [(names[k], "text") for k in F.argmax(axis=1)]
        hs = [names[k] for k in hypothesis.classes(z)]
    else:
        fs = []
        for f in last_output(setup, F):
            class_ink = "positive" if f == 1 else "negative"
            text = within(f, columns.f_width, max(digits, DATA_DIGITS))
            fs.append((text, class_ink if setup.data.classes else "text"))
        h = last_output(setup, hypothesis.outputs(problem, z, F.T).T)
        if setup.learner.gives_probability:
            h = h.round(min(digits - 1, columns.h_width - len("0.")))
        hs = [within(value, columns.h_width, digits) for value in h]
    wrong = hypothesis.mistakes(problem, z, F.T).tolist() if setup.data.classes else [None] * len(X)
    return list(map(Answer, fs, hs, wrong, strict=True))


def is_h_hidden(lab: Lab, moment: Moment | None, row: int) -> bool:
    """Whether this row's h has not been worked out yet, or would give an answer away."""
    is_current = moment is not None and row == moment.step.row
    if moment and is_current and not moment.knows("h", moment.step.setup.layout.units[-1]):
        return True
    if lab.quiz.question and not lab.viewing.stage:
        return True
    return lab.quiz.predicting and (not is_current or lab.run.setup.problem.m == 1)


def tick_or_cross(is_wrong: bool) -> Span:
    return ("✗", "wrong") if is_wrong else ("✓", "right")


def verdict(is_wrong: bool | None, step: Step | None) -> Line:
    """Return ✓ or ✗. If the row's own step has just changed that, show both."""
    if is_wrong is None:
        return []
    if step and step.was_wrong != is_wrong:
        return [tick_or_cross(step.was_wrong), ("→", "dim"), tick_or_cross(is_wrong)]
    return [tick_or_cross(is_wrong)]


def padded(area: Canvas, text: str, width: int) -> str:
    """Put the text at the right of a column, after a gap of one cell."""
    return " " * (width + 1 - area.length(text)) + text


def draw_headings(area: Canvas, setup: Setup, columns: Columns) -> None:
    headings = [("#", len(str(setup.problem.m)))]
    headings += [(column.heading, column.width) for column in columns.features]
    if has_counts(setup):
        headings.append((COUNT, len(COUNT)))
    f, h = "f", "h"
    if setup.layout.outputs > 1 and not setup.settings.classes:  # only the last is shown
        f, h = sub(f, setup.layout.outputs), sub(h, setup.layout.outputs)
    headings += [(f, columns.f_width), (h, columns.h_width)]
    area.write(0, 0, [("".join(padded(area, *heading) for heading in headings), "heading")])


def draw_rows(area: Canvas, lab: Lab, columns: Columns) -> None:
    """Draw the page that holds the chosen row, or else the row of this step."""
    viewing, setup, moment = lab.viewing, lab.run.setup, lab.moment
    step = moment.step if moment else None
    current = step.row if step else None
    chosen = viewing.row if viewing.focus == "data" else None
    rows = page_holding((current or 0) if chosen is None else chosen, area.height, setup.problem.m)
    features = setup.data.expand(setup.data.values[rows.start : rows.stop])
    number_width = len(str(setup.problem.m))
    digits = max(viewing.digits, DATA_DIGITS)
    unknown = "?" if lab.quiz.predicting or lab.quiz.question else ""

    for row, x, answer in zip(rows, features, answers(lab, rows, columns, area.ascii), strict=True):
        is_current = row == current
        cells = (padded(area, within(x[j], size, digits), size) for j, _, size in columns.features)
        line: Line = [
            ("▶" if is_current else " ", "changed"),
            (f"{row + 1:>{number_width}}", "dim"),
        ]
        line.append(("".join(cells), "strong" if is_current else "text"))
        if has_counts(setup):
            weight = within(lab.run.state.w[row + 1], len(COUNT), 4)
            line.append((padded(area, weight, len(COUNT)), "vector"))
        f, f_ink = answer.f
        line.append((padded(area, f, columns.f_width), f_ink))
        if is_h_hidden(lab, moment, row):
            line.append((padded(area, unknown, columns.h_width), "dim"))
        else:
            line.append((padded(area, answer.h, columns.h_width) + " ", "text"))
            line += verdict(answer.is_wrong, step if is_current else None)
        strip = area.row(row - rows.start)
        strip.write(0, 0, line)
        strip.spot("row", row)
        if row == chosen:
            strip.tint("chosen")
        elif is_current:
            strip.tint("row")


def draw(area: Canvas, lab: Lab) -> None:
    viewing, setup = lab.viewing, lab.run.setup
    box = Box(area, "Data", viewing.focus == "data")
    columns = columns_for(setup, box.inner.width, viewing.column, viewing.digits, area.ascii)
    draw_headings(box.inner, setup, columns)
    draw_rows(box.inner.part(0, 1), lab, columns)
    if len(columns.features) < len(setup.data.terms):
        share = f"{len(columns.features)} of {len(setup.data.terms)}"
        box.label(box.top, [(f"{share} features", "dim")], [(share, "dim")])
    else:
        box.label(box.top, [("h as it is now", "dim")])
    box.label(box.bottom, *summaries(area, lab))


def separability(area: Canvas, lab: Lab) -> Line:
    """Say whether the classes are separable, if that is cheap to find and has been found."""
    setup = lab.run.setup
    if (
        not setup.has_two_classes
        or not 0 < setup.problem.X.size <= UNASKED
        or lab.hides("separable")
    ):
        return []
    found = result_of(area, lab.run.segment.facts.separability)
    if not found or found.separable is None:
        return []
    said = ("separable", "right") if found.separable else ("not separable", "negative")
    return [said, (" by kernel", "dim")] if setup.learner.kernel else [said]


def summaries(area: Canvas, lab: Lab) -> list[Line]:
    """Return what the bottom edge may say, from the longest to the shortest."""
    experiment = lab.run.experiment
    size: Line = [(count(lab.run.setup.problem.m, "row"), "dim")]
    if experiment.skipped:
        size.append((f", {experiment.skipped:,} skipped", "changed"))
    if held_out := len(experiment.held_out):
        size.append((f", {held_out:,} held out", "dim"))
    separable = separability(area, lab)
    both = [*size, (" · ", "dim"), *separable] if separable else size
    return [both, size if len(size) > 1 else separable, size[:2], size[:1]]
