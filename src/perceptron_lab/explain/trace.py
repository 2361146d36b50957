"""Every step of a run, written out as it goes and in flat memory."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.dust import dusted, rounded
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.narration import describe_edit
from perceptron_lab.explain.symbols import (
    conventions,
    in_ascii,
    plain,
    rate,
    rule_formula,
    weight_name,
)
from perceptron_lab.explain.working import headline, working
from perceptron_lab.rules import loop, rule
from perceptron_lab.run.run import Run
from perceptron_lab.run.setup import Setup
from perceptron_lab.run.stretch import Stretch
from perceptron_lab.text import exact, vector

WIDTH = 100  # of a line of text
LISTED = 40  # start weights: as many as anyone would work by hand


def title(run: Run, setup: Setup | None = None) -> str:
    setup = setup or run.experiment.setup
    return " · ".join([run.experiment.name, setup.settings.learner, rate(setup)])


def start(setup: Setup, in_full: bool) -> str:
    weights = setup.settings.weights
    if len(weights) > 6 and not any(weights):
        return f"{len(weights):,} weights that are all 0"
    if len(weights) > LISTED and not in_full:
        return f"{len(weights):,} weights, w = {vector(weights, most=6)}"
    return f"w = ({', '.join(map(exact, weights))})"


def preamble(setup: Setup, in_full: bool = False) -> list[str]:
    """What a reader needs in order to check the table."""
    lines = [f"{rule_formula(setup)}, from {start(setup, in_full)}."]
    if setup.data.classes and setup.data.classes.names[1] != "1":
        lines.append(f"f = 1 where {setup.data.targets[0]} is {setup.data.classes.names[1]}.")
    return [*lines, f"Conventions: {'; '.join(conventions(setup))}."]


def column_names(setup: Setup, symbols: bool = False) -> list[str]:
    """Of the table that textbooks print. The weights are those after the step."""
    data, several = setup.data, len(setup.data.targets) > 1
    outputs = [str(k + 1) * several for k in range(len(data.targets))]
    names = ["step", "epoch", "row", *data.features, *data.targets]
    ours = [name + k for name in ("z", "h", "f − h") for k in outputs]
    ours += ["α", *(weight_name(setup.problem, j) for j in range(len(setup.settings.weights)))]
    return names + (ours if symbols else [in_ascii(name).replace(" ", "") for name in ours])


def fields(stretch: Stretch, first: int, tape: Floats) -> dict[str, Floats]:
    problem, rows = stretch.problem, tape[:, loop.ROW].astype(int)
    z, h, weights = np.split(tape[:, loop.OUTPUTS :], np.array([1, 2]) * problem.F.shape[1], axis=1)
    X = problem.X[rows]
    if problem.unit == rule.THRESHOLD:  # z is known to the 12 digits of its terms that decide a tie
        terms = np.abs(weights * X).sum(axis=1, keepdims=True)
        z = rounded(z, np.clip(terms, np.abs(z), 1e12 * np.abs(z)), 13)
    z, h, weights = dusted(z), dusted(h), dusted(weights)
    return {
        "step": np.arange(first, first + len(tape), dtype=float), "epoch": tape[:, loop.EPOCH],
        "row": rows + 1.0, "x": X, "f": problem.F[rows], "z": z, "h": h,
        "alpha": tape[:, loop.ALPHA], "weights": weights,
    }  # fmt: skip


def table_cells(stretch: Stretch, first: int, tape: Floats) -> Floats:
    found = fields(stretch, first, tape)
    found |= {"x": found["x"][:, 1:], "f-h": dusted(found["f"] - found["h"])}
    order = "step", "epoch", "row", "x", "f", "z", "h", "f-h", "alpha", "weights"
    return np.column_stack([found[name] for name in order]) + 0.0


def passages(run: Run, going: Iterable[None] = ()) -> Iterator[tuple[Stretch, int, int, list[str]]]:
    """As `going` moves on, each new part: its stretch, first and last steps, and edits before."""
    told = k = 0
    for _ in chain(going, [None]):  # and once more, when it has stopped
        last = run.state.step
        while told < last:
            edits = []
            while k < len(run.edits) and run.edits[k].step <= told:
                edits.append(describe_edit(run, k))
                k += 1
            end = min(last, run.edits[k].step) if k < len(run.edits) else last
            yield run.judges[k].stretch, told + 1, end, edits
            told = end


def trace(run: Run, form: str, going: Iterable[None] = ()) -> Iterator[str]:
    """From step 1 to where the run stands, or on to wherever `going` takes it."""
    setup, parts = run.experiment.setup, passages(run, going)
    if form == "json":
        for stretch, first, last, edits in parts:
            yield from json_lines(stretch, first, last, edits)
        return
    style = FORMATS[form]
    names = column_names(setup, style.symbols) + ["edit before"] * bool(run.edits)
    characters = sum(max(len(name), 9) for name in names) - 15 + 25 * bool(run.edits)
    yield style.begin(len(names), characters)
    if form != "csv":
        between = "\n" if form == "text" else " "
        yield "".join(map(style.paragraph, [title(run), between.join(preamble(setup))]))
    if form == "text":
        for _, first, last, edits in parts:
            yield "".join(f"Edit: {edit}.\n" for edit in edits)
            yield from (text_lines(run, number) for number in range(first, last + 1))
        return
    yield style.table_head(names)
    cells = ["%d"] * 3 + [style.slot] * (len(column_names(setup)) - 3)
    for stretch, first, last, edits in parts:
        for at, tape in stretch.tapes(first, last):
            note = style.escape("; ".join(edits)).replace("%", "%%") if at == first else ""
            head, rest = (style.row(cells + [text] * bool(run.edits)) for text in (note, ""))
            numbers = table_cells(stretch, at, tape).ravel().tolist()
            yield style.typeset((head + rest * (len(tape) - 1)) % tuple(numbers))
    yield style.table_foot() + style.end()


def text_lines(run: Run, number: int) -> str:
    step = run.step(number)
    assert step
    indent = " " * (len(str(number)) + 2)
    lines = [indent + plain(line) for line in working(step, WIDTH - len(indent))]
    return "\n".join([plain(headline(step, WIDTH)), *lines, ""])


def json_lines(stretch: Stretch, first: int, last: int, edits: list[str]) -> Iterator[str]:
    def slot(name: str, values: Floats) -> str:
        listed = name in ("x", "weights") or values[0].size > 1
        slots = ", ".join(["%.15g"] * values[0].size)  # the 16th digit is rounding dust
        return f'"{name}": ' + (f"[{slots}]" if listed else slots)

    for at, tape in stretch.tapes(first, last):
        found = fields(stretch, at, tape)
        *slots, weights = (slot(name, values) for name, values in found.items())
        line = [f'{{{", ".join(slots)}, "updated": {b}, {weights}}}\n' for b in ("false", "true")]
        lines = [line[updated] for updated in tape[:, loop.UPDATED].astype(int).tolist()]
        if edits and at == first:
            lines[0] = f'{lines[0][:-2]}, "edits": {json.dumps(edits).replace("%", "%%")}}}\n'
        yield "".join(lines) % tuple((np.column_stack(list(found.values())) + 0.0).ravel().tolist())
