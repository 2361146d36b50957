"""What a trace shows of each step: the fields of JSON, and the columns of a table.

`extras` names those that are shown only when asked for: delta, changes, loss, hidden and memories.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.rounding import as_on_paper, rounded
from perceptron_lab.explain.symbols import in_ascii, unit_name, weight_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import SIGNALS, State, Tape


class Column(NamedTuple):
    """One quantity, which may be several numbers. A table leaves out any with no heading."""

    name: str
    headings: list[str]
    values: Floats  # a row for each step
    is_list: bool = False  # in JSON, even if it is one number
    is_users: bool = False  # the headings are the user's own text


def example_columns(setup: Setup, before: State, tape: Tape) -> list[Column]:
    problem, data = setup.problem, setup.data
    steps = Column(
        "step", ["step"], np.arange(len(tape), dtype=np.float64)[:, None] + before.step + 1
    )
    if setup.learner.is_surface:
        return [steps]
    X = problem.X[tape.rows]
    if setup.learner.kernel:
        X = np.column_stack([X[:, 0], setup.features(data.values[tape.rows])])
    targets = [f"{data.targets[0]}={name}" for name in setup.settings.classes or ()] or data.targets
    return [
        steps,
        Column("epoch", ["epoch"], tape.epochs[:, None]),
        Column("row", ["row"], tape.rows[:, None].astype(np.float64) + 1),
        Column("x", ["", *data.features], X, is_list=True, is_users=True),
        Column("f", list(targets), problem.F[tape.rows], is_users=True),
    ]


def signal_columns(setup: Setup, tape: Tape, extras: Collection[str]) -> list[Column]:
    problem, layout, outputs = setup.problem, setup.layout, setup.layout.outputs
    numbers = [str(k + 1) if outputs > 1 else "" for k in range(outputs)]
    z, h, f = tape.z[:, -outputs:], as_on_paper(tape.h[:, -outputs:]), problem.F[tape.rows]
    if setup.learner.has_discrete_h and layout.is_single:
        # z is known to the 12 digits of its terms that decide a tie, unless it was found exactly.
        terms = np.abs(tape.weights * problem.X[tape.rows]).sum(axis=1, keepdims=True)
        z = rounded(z, np.clip(terms, np.abs(z), 1e12 * np.abs(z)), 13)

    def each(name: str, heading: str, values: Floats) -> Column:
        return Column(name, [heading + number for number in numbers], as_on_paper(values))

    hidden = [unit_name(layout.sizes, u.layer, u.number) for u in layout.units[:-outputs]]
    hidden = hidden if "hidden" in extras else []
    found = [Column("hidden", hidden, as_on_paper(tape.h[:, :-outputs]), True)] if hidden else []
    found += [each("z", "z", z), each("h", "h", h)]
    if setup.settings.rule not in ("signed", "hebb", "passive-aggressive"):
        found.append(each("", "f − h", f - h))
    if "loss" in extras:
        losses = hypothesis.losses(problem, tape.z[:, -outputs:].T, f.T).astype(float)
        found.append(Column("loss", ["loss"], as_on_paper(hypothesis.finite(losses)[:, None])))
    lectures = setup.settings.rule in ("perceptron", "linear", "sigmoid", "network")
    if "delta" in extras or not lectures or setup.settings.is_typed:
        found.append(each("delta", "δ", tape.delta[:, -outputs:]))
    if hidden:
        headings = [f"δ({name})" for name in hidden]
        found.append(Column("hidden_deltas", headings, as_on_paper(tape.delta[:, :-outputs]), True))
    return found


def weight_columns(
    setup: Setup, before: State, tape: Tape, extras: Collection[str]
) -> list[Column]:
    problem, count, shown = setup.problem, len(before.w), set(setup.problem.shown_weights)

    def each(name: str, letter: str, values: Floats) -> Column:
        names = (weight_name(problem, j) if j in shown else "" for j in range(count))
        return Column(
            name, [text.replace("w", letter) for text in names], as_on_paper(values), True
        )

    found = [Column("alpha", ["α"], tape.alphas[:, None])]
    for k, name in enumerate(setup.learner.memories if "memories" in extras else ()):
        found.append(each(f"memory_{name}", name, tape.memories[:, k * count :][:, :count]))
    if "changes" in extras:
        change = np.diff(tape.weights, axis=0, prepend=before.w[None])
        found.append(
            each("changes", "Δw", rounded(change, np.maximum(abs(tape.weights), abs(change)), 14))
        )
    found.append(each("weights", "w", tape.weights))
    if setup.learner.averaged:
        sums = np.cumsum(np.vstack([before.weight_sum, tape.weights]), axis=0)[1:]
        steps = before.step + 1 + np.arange(len(tape))
        found.append(each("average_weights", "mean w", sums / steps[:, None]))
    if setup.learner.is_surface:
        loss = hypothesis.errors(problem, tape.weights, problem.X, problem.F)
        found.append(Column("loss", ["loss"], as_on_paper(loss[:, None])))
    return found


def columns(setup: Setup, before: State, tape: Tape, extras: Collection[str] = ()) -> list[Column]:
    """For the steps on the tape, which follow `before`. The weights are those after each step."""
    signals = [] if setup.learner.is_surface else signal_columns(setup, tape, extras)
    return [
        *example_columns(setup, before, tape),
        *signals,
        *weight_columns(setup, before, tape, extras),
    ]


def in_own_units(setup: Setup, found: list[Column]) -> list[Column]:
    """For a run that was standardised unasked. What the learner saw is added as scaled_…."""
    scaled = {column.name: column for column in found}
    own: dict[str, Floats | None] = {}
    if setup.scaling:
        x = scaled["x"].values
        own["x"] = np.column_stack([x[:, 0], setup.scaling.undo(x[:, 1:])])
    if setup.target_scaling:
        own |= {name: setup.target_scaling.undo(scaled[name].values) for name in "fzh"}
    own |= {
        name: setup.unscaled(scaled[name].values) for name in scaled if name.endswith("weights")
    }
    changed = {name: as_on_paper(values) for name, values in own.items() if values is not None}
    return [
        *(column._replace(values=changed.get(column.name, column.values)) for column in found),
        *(scaled[name]._replace(name=f"scaled_{name}") for name in changed),
    ]


def column_names(setup: Setup, symbols: bool = False, extras: Collection[str] = ()) -> list[str]:
    """Of the table that textbooks print."""
    state = State.first(np.array(setup.settings.weights), len(setup.learner.memories))
    width = SIGNALS + 3 * len(setup.layout.units) + len(state.earlier)
    return [
        heading if symbols or column.is_users else in_ascii(heading).replace(" ", "")
        for column in columns(setup, state, Tape(np.zeros((0, width)), setup.layout), extras)
        for heading in column.headings
        if heading
    ]


def table_cells(setup: Setup, before: State, tape: Tape, extras: Collection[str] = ()) -> Floats:
    found = columns(setup, before, tape, extras)
    shown = [bool(heading) for column in found for heading in column.headings]
    return np.asarray(np.column_stack([column.values for column in found])[:, shown] + 0.0)
