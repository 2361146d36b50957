"""Every step of a run, written out as the run goes, so that memory does not grow with it."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from perceptron_lab.explain.columns import (
    COUNTS,
    Column,
    blank_tape,
    columns,
    headings,
    in_own_units,
    table_cells,
)
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.narration import describe_edit
from perceptron_lab.explain.preamble import preamble, title
from perceptron_lab.explain.rule import derivation
from perceptron_lab.explain.working import headline, working
from perceptron_lab.rules.state import State, Tape
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment
from perceptron_lab.run.step import Step, steps_after

WIDTH = 100  # of a line of text
STEPS_TOGETHER = 50  # of text, in one piece: each piece costs a write
# About how many characters a table's cells have, to choose the paper.
COUNT_WIDTH, NUMBER_WIDTH, EDIT_WIDTH = 4, 9, 25


class Passage(NamedTuple):
    """Some steps in a row, with no edit among them."""

    segment: Segment
    first: int
    last: int
    edits: list[str]  # that were made just before the first step, in words

    def tapes(self) -> Iterator[tuple[State, Tape]]:
        """Yield the steps' record in pieces, each with the state before it."""
        return self.segment.tapes(self.first, self.last)

    def steps(self) -> Iterator[Step]:
        every = steps_after(self.segment, self.segment.at(self.first - 1))
        return islice(every, self.last - self.first + 1)


def passages(run: Run, going: Iterable[None] = ()) -> Iterator[Passage]:
    """Yield the steps that the run has taken, and those that it takes as `going` moves it on."""
    steps_done = edits_done = 0
    for _ in chain(going, [None]):  # and once more, when it has stopped
        reached = run.state.step
        while steps_done < reached:
            edits = []
            while edits_done < len(run.edits) and run.edits[edits_done].step <= steps_done:
                edits.append(describe_edit(run, edits_done))
                edits_done += 1
            last = reached
            if edits_done < len(run.edits):
                last = min(reached, run.edits[edits_done].step)
            yield Passage(run.judges[edits_done].segment, steps_done + 1, last, edits)
            steps_done = last


def trace(
    run: Run, form: str, going: Iterable[None] = (), extras: Collection[str] = ()
) -> Iterator[str]:
    """Write the run from step 1 to where it stands, or on to wherever `going` takes it."""
    parts = passages(run, going)
    if form == "json":
        return json_trace(parts, extras, run.experiment.scales_unasked)
    if form == "text":
        return text_trace(run, parts)
    return table_trace(run, parts, form, extras)


def introduction(run: Run, form: str) -> str:
    setup = run.experiment.setup
    derived = [" ".join(sides) for sides in derivation(setup)]
    if form == "text":
        paragraphs = ["\n".join(derived), "\n".join(preamble(setup))]
    else:  # these formats keep no line breaks inside a paragraph
        paragraphs = [*derived, " ".join(preamble(setup))]
    paragraphs.insert(0, title(run.experiment.name, setup))
    return "".join(FORMATS[form].paragraph(text) for text in paragraphs if text)


def step_text(step: Step) -> str:
    """Return the step's headline and working, as plain text."""
    indent = " " * (len(str(step.number)) + 2)
    pieces = [text for text, _ in headline(step, WIDTH)]
    for line in working(step, WIDTH - len(indent)):
        pieces.append("\n" + indent)
        for text, _ in line:
            pieces.append(text)
    return "".join(pieces) + "\n"


def text_trace(run: Run, parts: Iterator[Passage]) -> Iterator[str]:
    yield introduction(run, "text")
    for passage in parts:
        yield "".join(f"Edit: {edit}.\n" for edit in passage.edits)
        texts = map(step_text, passage.steps())
        while piece := "".join(islice(texts, STEPS_TOGETHER)):
            yield piece


def table_trace(
    run: Run, parts: Iterator[Passage], form: str, extras: Collection[str]
) -> Iterator[str]:
    setup, style = run.experiment.setup, FORMATS[form]
    names = headings(columns(setup, *blank_tape(setup), extras), style.symbols)
    counts = 1 if setup.learner.is_surface else len(COUNTS)
    slots = ["%d"] * counts + [style.slot] * (len(names) - counts)
    characters = COUNT_WIDTH * counts + sum(max(len(n), NUMBER_WIDTH) for n in names[counts:])
    if run.edits:
        names.append("edit before")
        characters += len(names[-1]) + EDIT_WIDTH
    yield style.begin(len(names), characters)
    if form != "csv":
        yield introduction(run, form)
    yield style.table_head(names)
    usual_row = style.row([*slots, ""] if run.edits else slots)
    for passage in parts:
        for before, tape in passage.tapes():
            rows = [usual_row] * len(tape)
            if passage.edits and before.step < passage.first:
                edits = style.escape("; ".join(passage.edits)).replace("%", "%%")
                rows[0] = style.row([*slots, edits])
            numbers = table_cells(columns(passage.segment.setup, before, tape, extras))
            yield style.typeset("".join(rows) % tuple(numbers.ravel().tolist()))
    yield style.table_foot() + style.end()


def json_field(column: Column) -> str:
    """Return a field of JSON, with slots for its numbers."""
    slots = ", ".join(["%.15g"] * len(column.headings))  # the 16th digit is rounding
    is_list = column.is_list or len(column.headings) > 1
    return f'"{column.name}": [{slots}]' if is_list else f'"{column.name}": {slots}'


def json_pattern(fields: list[Column], updated: bool, edits: list[str]) -> str:
    """Return one step's line of JSON, with slots for its numbers."""
    texts = list(map(json_field, fields))
    before_weights = [column.name for column in fields].index("weights")
    texts.insert(before_weights, f'"updated": {json.dumps(updated)}')
    if edits:
        texts.append(f'"edits": {json.dumps(edits)}'.replace("%", "%%"))
    return "{" + ", ".join(texts) + "}\n"


def json_trace(parts: Iterator[Passage], extras: Collection[str], unscale: bool) -> Iterator[str]:
    for passage in parts:
        setup = passage.segment.setup
        for before, tape in passage.tapes():
            fields = [column for column in columns(setup, before, tape, extras) if column.name]
            if unscale:
                fields = in_own_units(setup, fields)
            patterns = {updated: json_pattern(fields, updated, []) for updated in (False, True)}
            lines = [patterns[updated] for updated in tape.updated.tolist()]
            if passage.edits and before.step < passage.first:
                lines[0] = json_pattern(fields, bool(tape.updated[0]), passage.edits)
            numbers = np.hstack([column.values for column in fields]) + 0.0  # which turns −0 into 0
            yield "".join(lines) % tuple(numbers.ravel().tolist())
