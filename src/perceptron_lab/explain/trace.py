"""Every step of a run, written out as it goes and in flat memory."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from perceptron_lab.experiment.scaling import Scaling
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.columns import Column, column_names, columns, in_own_units, table_cells
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.narration import describe_edit
from perceptron_lab.explain.rule import derivation, hypothesis_text, rule_formula
from perceptron_lab.explain.symbols import conventions, plain, rate
from perceptron_lab.explain.working import headline, working
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment
from perceptron_lab.run.step import Step, steps_after
from perceptron_lab.text import exact, vector

WIDTH = 100  # of a line of text
LISTED = 40  # start weights: as many as anyone would work by hand


def title(run: Run, setup: Setup | None = None) -> str:
    setup = setup or run.experiment.setup
    return " · ".join([run.experiment.name, setup.settings.learner, rate(setup)])


def start(setup: Setup, in_full: bool) -> str:
    weights = [setup.settings.weights[j] for j in setup.problem.shown_weights]
    if len(weights) > 6 and not any(weights):
        return f"{len(weights):,} weights that are all 0"
    if len(weights) > LISTED and not in_full:
        return f"{len(weights):,} weights, w = {vector(weights, most=6)}"
    return f"w = ({', '.join(map(exact, weights))})"


def scaling_text(name: str, scaling: Scaling) -> str:
    digits = int(min(6 + np.log10(np.abs(scaling.centre / scaling.spread).max() + 1), 15))
    centre, spread = vector(scaling.centre, digits, 8), vector(scaling.spread, most=8)
    return f"{name} ← ({name} − {centre}) / {spread}"


def preamble(setup: Setup, in_full: bool = False) -> list[str]:
    """What a reader needs in order to check the table."""
    lines = [f"{rule_formula(setup)}, from {start(setup, in_full)}."]
    if setup.learner.kernel:
        lines.append("Each row has a weight, w_row. The bias w₀ changes with each, times x₀.")
    if setup.settings.classes:
        lines.append(f"The units are those of {', '.join(setup.settings.classes)}.")
    elif setup.data.classes and setup.data.classes.names[1] != "1":
        lines.append(f"f = 1 where {setup.data.targets[0]} is {setup.data.classes.names[1]}.")
    for name, scaling in ("x", setup.scaling), ("f", setup.target_scaling):
        if scaling:
            lines.append(f"Standardised: {scaling_text(name, scaling)}.")
    return [*lines, f"Conventions: {'; '.join(conventions(setup))}."]


def passages(run: Run, going: Iterable[None] = ()) -> Iterator[tuple[Segment, int, int, list[str]]]:
    """As `going` moves on, each new part: its segment, first and last steps, and edits before."""
    told = k = 0
    for _ in chain(going, [None]):  # and once more, when it has stopped
        last = run.state.step
        while told < last:
            edits = []
            while k < len(run.edits) and run.edits[k].step <= told:
                edits.append(describe_edit(run, k))
                k += 1
            end = min(last, run.edits[k].step) if k < len(run.edits) else last
            yield run.judges[k].segment, told + 1, end, edits
            told = end


def trace(
    run: Run, form: str, going: Iterable[None] = (), extras: Collection[str] = ()
) -> Iterator[str]:
    """From step 1 to where the run stands, or on to wherever `going` takes it."""
    setup, parts = run.experiment.setup, passages(run, going)
    if form == "json":
        for segment, first, last, edits in parts:
            yield from json_lines(
                segment, first, last, edits, extras, run.experiment.scales_unasked
            )
        return
    style = FORMATS[form]
    names = column_names(setup, style.symbols, extras) + ["edit before"] * bool(run.edits)
    characters = sum(max(len(name), 9) for name in names) - 15 + 25 * bool(run.edits)
    yield style.begin(len(names), characters)
    if form != "csv":
        between = "\n" if form == "text" else " "
        about = [*preamble(setup), *([hypothesis_text(setup)] if setup.settings.is_typed else [])]
        steps = [" ".join(sides) for sides in derivation(setup)]
        paragraphs = [
            title(run),
            *(["\n".join(steps)] if form == "text" else steps),
            between.join(about),
        ]
        yield "".join(map(style.paragraph, filter(None, paragraphs)))
    if form == "text":
        for segment, first, last, edits in parts:
            yield "".join(f"Edit: {edit}.\n" for edit in edits)
            taken = islice(steps_after(segment, segment.at(first - 1)), last - first + 1)
            while some := "".join(map(text_lines, islice(taken, 50))):
                yield some
        return
    yield style.table_head(names)
    counts = 1 if setup.learner.is_surface else 3  # the step, the epoch and the row
    cells = ["%d"] * counts + [style.slot] * (len(names) - bool(run.edits) - counts)
    for segment, first, last, edits in parts:
        for before, tape in segment.tapes(first, last):
            note = style.escape("; ".join(edits)).replace("%", "%%") if before.step < first else ""
            head, rest = (style.row(cells + [text] * bool(run.edits)) for text in (note, ""))
            numbers = table_cells(segment.setup, before, tape, extras).ravel().tolist()
            yield style.typeset((head + rest * (len(tape) - 1)) % tuple(numbers))
    yield style.table_foot() + style.end()


def text_lines(step: Step) -> str:
    indent = " " * (len(str(step.number)) + 2)
    lines = [indent + plain(line) for line in working(step, WIDTH - len(indent))]
    return "\n".join([plain(headline(step, WIDTH)), *lines, ""])


def json_lines(
    segment: Segment,
    first: int,
    last: int,
    edits: list[str],
    extras: Collection[str],
    unscale: bool,
) -> Iterator[str]:
    def slot(column: Column) -> str:
        slots = ", ".join(["%.15g"] * len(column.headings))  # the 16th digit is rounding
        listed = column.is_list or len(column.headings) > 1
        return f'"{column.name}": ' + (f"[{slots}]" if listed else slots)

    for before, tape in segment.tapes(first, last):
        found = [column for column in columns(segment.setup, before, tape, extras) if column.name]
        found = in_own_units(segment.setup, found) if unscale else found
        k = [column.name for column in found].index("weights")
        head, tail = (", ".join(map(slot, part)) for part in (found[:k], found[k:]))
        line = [f'{{{head}, "updated": {updated}, {tail}}}\n' for updated in ("false", "true")]
        lines = [line[updated] for updated in tape.updated.tolist()]
        if edits and before.step < first:
            lines[0] = f'{lines[0][:-2]}, "edits": {json.dumps(edits).replace("%", "%%")}}}\n'
        numbers = np.column_stack([column.values for column in found]) + 0.0
        yield "".join(lines) % tuple(numbers.ravel().tolist())
