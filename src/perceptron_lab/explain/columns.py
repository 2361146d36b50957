"""What a trace shows of each step: the fields of JSON, and the columns of a table.

`extras` names those that are shown only when asked for: delta, changes, loss, hidden and memories.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.rounding import as_on_paper, number_on_paper, rounded
from perceptron_lab.explain.symbols import ascii_heading, unit_name, weight_names
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import SIGNALS, State, Tape

COUNTS = ("step", "epoch", "row")  # the first columns, which are whole numbers
RULES_WITHOUT_ERROR = ("signed", "hebb", "passive-aggressive")  # their δ has no f − h in it
RULES_OF_LECTURE = ("perceptron", "linear", "sigmoid", "network")  # their tables show no δ


class Column(NamedTuple):
    """One quantity, which may be several numbers."""

    name: str  # in JSON, which leaves out a column with no name
    headings: list[str]  # of each number; a table leaves out one whose heading is empty
    values: Floats  # a row for each step
    is_list: bool = False  # in JSON, even if it is one number
    is_from_data: bool = False  # so the headings are the user's own text


def step_numbers(before: State, tape: Tape) -> Floats:
    return np.arange(len(tape), dtype=np.float64)[:, None] + before.step + 1


def example_columns(setup: Setup, before: State, tape: Tape) -> list[Column]:
    """Return the columns that say which step this is, and give its example."""
    problem, data = setup.problem, setup.data
    steps = Column("step", ["step"], step_numbers(before, tape))
    if setup.learner.is_surface:
        return [steps]
    X = problem.X[tape.rows]
    if setup.learner.kernel:  # the row itself is shown, and not its kernel with every other row
        X = np.column_stack([X[:, 0], setup.features(data.values[tape.rows])])
    targets = list(data.targets)
    if setup.settings.classes:
        targets = [f"{data.targets[0]}={name}" for name in setup.settings.classes]
    return [
        steps,
        Column("epoch", ["epoch"], tape.epochs[:, None]),
        Column("row", ["row"], tape.rows[:, None].astype(np.float64) + 1),
        Column("x", ["", *data.features], X, is_list=True, is_from_data=True),
        Column("f", targets, problem.F[tape.rows], is_from_data=True),
    ]


def without_rounding(z: Floats, w: Floats, X: Floats) -> Floats:
    """Round a single unit's z to the digits that its terms can vouch for.

    Those are the 12 that decide a tie, unless z is smaller still and so was found exactly.
    """
    terms = np.abs(w * X).sum(axis=1, keepdims=True)
    return rounded(z, np.clip(terms, np.abs(z), 1e12 * np.abs(z)), 13)


def signal_columns(setup: Setup, tape: Tape, extras: Collection[str]) -> list[Column]:
    """Return the columns of what the units work out: z, h, δ and the like."""
    problem, layout, rule = setup.problem, setup.layout, setup.settings.rule
    outputs, hidden = slice(-layout.outputs, None), slice(-layout.outputs)
    z, h, f = tape.z[:, outputs], as_on_paper(tape.h[:, outputs]), problem.F[tape.rows]
    if setup.learner.has_discrete_h and layout.is_single:
        z = without_rounding(z, tape.weights, problem.X[tape.rows])

    def of_outputs(name: str, symbol: str, values: Floats) -> Column:
        numbered = [f"{symbol}{k + 1}" for k in range(layout.outputs)]
        return Column(name, numbered if layout.outputs > 1 else [symbol], as_on_paper(values))

    def of_hidden(name: str, pattern: str, values: Floats) -> Column:
        units = [unit_name(layout.sizes, u.layer, u.number) for u in layout.units[hidden]]
        names = [pattern.format(unit) for unit in units]
        return Column(name, names, as_on_paper(values[:, hidden]), is_list=True)

    shows_hidden = "hidden" in extras and layout.is_network
    found = [of_hidden("hidden", "{}", tape.h)] if shows_hidden else []
    found += [of_outputs("z", "z", z), of_outputs("h", "h", h)]
    if rule not in RULES_WITHOUT_ERROR:
        found.append(of_outputs("", "f − h", f - h))
    if "loss" in extras:
        losses = hypothesis.losses(problem, tape.z[:, outputs].T, f.T).astype(float)
        found.append(Column("loss", ["loss"], as_on_paper(hypothesis.finite(losses)[:, None])))
    if "delta" in extras or rule not in RULES_OF_LECTURE or setup.settings.is_typed:
        found.append(of_outputs("delta", "δ", tape.delta[:, outputs]))
    if shows_hidden:
        found.append(of_hidden("hidden_deltas", "δ({})", tape.delta))
    return found


def weight_headings(setup: Setup, letter: str = "w") -> list[str]:
    """Name every weight. A bias whose input is 0 gets an empty name."""
    layout, shown = setup.layout, set(setup.problem.shown_weights)
    names = (name for unit in layout.units for name in weight_names(layout, unit.index, letter))
    return [name if j in shown else "" for j, name in enumerate(names)]


def weight_columns(
    setup: Setup, before: State, tape: Tape, extras: Collection[str]
) -> list[Column]:
    """Return α, and the columns that have a number for each weight."""
    problem, count = setup.problem, len(before.w)

    def of_weights(name: str, letter: str, values: Floats) -> Column:
        return Column(name, weight_headings(setup, letter), as_on_paper(values), is_list=True)

    found = [Column("alpha", ["α"], tape.alphas[:, None])]
    if "memories" in extras:
        for k, name in enumerate(setup.learner.memories):
            memory = tape.memories[:, k * count : (k + 1) * count]
            found.append(of_weights(f"memory_{name}", name, memory))
    if "changes" in extras:
        change = np.diff(tape.weights, axis=0, prepend=before.w[None])
        # A difference has no digits beyond the last sure one of the weight itself.
        change = rounded(change, np.maximum(abs(tape.weights), abs(change)), 14)
        found.append(of_weights("changes", "Δw", change))
    found.append(of_weights("weights", "w", tape.weights))
    if setup.learner.averaged:
        sums = np.cumsum(np.vstack([before.weight_sum, tape.weights]), axis=0)[1:]
        found.append(of_weights("average_weights", "mean w", sums / step_numbers(before, tape)))
    if setup.learner.is_surface:
        loss = hypothesis.errors(problem, tape.weights, problem.X, problem.F)
        found.append(Column("loss", ["loss"], as_on_paper(loss[:, None])))
    return found


def columns(setup: Setup, before: State, tape: Tape, extras: Collection[str] = ()) -> list[Column]:
    """Return every column, for the steps that follow `before`. Weights are those after a step."""
    signals = [] if setup.learner.is_surface else signal_columns(setup, tape, extras)
    return [
        *example_columns(setup, before, tape),
        *signals,
        *weight_columns(setup, before, tape, extras),
    ]


def blank_tape(setup: Setup) -> tuple[State, Tape]:
    """Return the start, and a tape with no steps. Their columns have headings, but no rows."""
    state = setup.start
    width = SIGNALS + 3 * len(setup.layout.units) + state.w.size + state.memories.size
    return state, Tape(np.zeros((0, width)), setup.layout)


def in_own_units(setup: Setup, found: list[Column]) -> list[Column]:
    """Undo the standardising of the columns, and add what the learner saw as scaled_…."""
    scaled = {column.name: column for column in found}
    own: dict[str, Floats] = {}
    if setup.scaling:
        x = scaled["x"].values
        own["x"] = np.column_stack([x[:, 0], setup.scaling.undo(x[:, 1:])])
    if setup.target_scaling:
        for name in ("f", "z", "h"):
            own[name] = setup.target_scaling.undo(scaled[name].values)
    for name in ("weights", "average_weights"):
        weights = setup.unscaled(scaled[name].values) if name in scaled else None
        if weights is not None:
            own[name] = weights
    return [
        *(c._replace(values=as_on_paper(own[c.name])) if c.name in own else c for c in found),
        *(scaled[name]._replace(name=f"scaled_{name}") for name in own),
    ]


def headings(found: list[Column], symbols: bool = False) -> list[str]:
    """Return a table's headings. Without `symbols`, ours are in ASCII."""
    return [
        heading if symbols or column.is_from_data else ascii_heading(heading)
        for column in found
        for heading in column.headings
        if heading
    ]


def table_cells(found: list[Column]) -> Floats:
    """Return the numbers that stand under `headings`."""
    is_shown = [bool(heading) for column in found for heading in column.headings]
    cells = np.hstack([column.values for column in found])[:, is_shown]
    return cells + 0.0  # which turns −0 into 0


def records(found: list[Column]) -> list[dict[str, float]]:
    """Return a dictionary for each step. A feature called z, say, does not hide our own z."""
    ours = set(headings([column for column in found if not column.is_from_data]))
    table: dict[str, list[float]] = {}
    for column in found:
        convert = int if column.name in COUNTS else number_on_paper
        for name, cells in zip(headings([column]), table_cells([column]).T.tolist(), strict=True):
            is_taken = column.is_from_data and name in ours
            table[f"{name} (data)" if is_taken else name] = list(map(convert, cells))
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
