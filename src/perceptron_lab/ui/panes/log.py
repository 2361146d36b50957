"""The Log pane: a window on the steps so far. It keeps no record; each step is replayed."""

import re
from collections.abc import Iterator
from itertools import islice

from perceptron_lab.explain.narration import describe_edit
from perceptron_lab.explain.rule import hypothesis_text, rule_formula
from perceptron_lab.explain.symbols import Line, plain, unit_name
from perceptron_lab.explain.working import headline, working
from perceptron_lab.run.step import Step
from perceptron_lab.text import count, number, vector
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.lettering import wrapped
from perceptron_lab.ui.memo import remembered

Row = tuple[int, Line]  # with the step that it belongs to


@remembered
def step_lines(step: Step, width: int, first: int | None, most: int) -> list[Line]:
    """The headline, then at most so many lines of working: from `first`, or those that matter."""
    indent = min(len(str(step.number)) + 2, 3 if width < 70 else 12)

    def lines(with_sum: bool) -> Iterator[Line]:
        for line in working(step, width - indent, with_sum):
            yield from folded(line, width - indent)

    found = list(islice(lines(True), most))
    if len(found) == most:  # the sum for z gives way to the rule
        found = list(islice(lines(False), first or 0, (first or 0) + most))
    if first is None and len(found) == most > len(step.before.w) and step.setup.problem.batched:
        found = list(lines(False))[1 - most :]  # where the weights move
    return [
        *folded(headline(step, width), width),
        *([(" " * indent, "text"), *line] for line in found),
    ]


def folded(line: Line, width: int) -> list[Line]:
    """No result is ever cut off."""
    if len(plain(line)) <= width:
        return [line]
    line = [(re.sub("  +", " ", text), ink) for text, ink in line]
    first, *rest = [line] if len(plain(line)) <= width else wrapped(line, width - 2, False)
    return [first, *([("  ", "text"), *part] for part in rest)]


def entry(lab: Lab, area: Canvas, number: int, first: int | None = 0) -> list[Row]:
    """A step and the edits after it. It runs one line past the area, if it is that long."""
    run, width = lab.run, area.width - 2 - 3 * area.ascii
    if number == 0:
        lines = area.wrap([(hypothesis_text(run.setup), "dim")], 1)
    elif lab.has(number) and (step := run.step(number)):
        lines = step_lines(step, width, first, area.height)
    else:
        lines = [[(f"{number}  …", "dim")]]
    made = [k for k in range(run.applied) if run.edits[k].step == number][-area.height :]
    lines = lines + [[(f"→ {describe_edit(run, k)}", "vector")] for k in made]
    return [(number, line) for line in lines]


def question(step: Step, area: Canvas) -> list[Line]:
    """All that is needed to work the step out, and nothing that it finds."""
    (weights, x), sizes = step.last_unit, step.setup.problem.layout.sizes
    name = unit_name(sizes, len(sizes) - 2, 1)[0]
    lines: list[Line] = [
        [(f"{step.number}  ", "strong"), (f"row {step.row + 1}  f = {number(step.f)}  ", "text")],
        [(f"{name} = {vector(x, 6, 60)}", "text")],
        [(f"w = {vector(step.before.w[weights], 6, 60)}", "text")],
    ]
    lines[0] += [(f"α = {number(step.alpha)}  ", "text"), ("h = ?", "changed")]
    if step.setup.problem.batched:
        so_far = step.before.total[weights] * (step.term[0] > 1)
        lines.append([("term {} of {}; ".format(*step.term), "dim")])
        lines[-1] += [(f"Σ so far = {vector(so_far, 6, 60)}", "text")]
    return [part for line in lines for part in area.wrap(line, 1)]


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, "Log", focused := lab.viewing.focus == "log")
    run, inner, state = lab.run, box.inner, lab.run.state
    formula = rule_formula(run.setup)
    formula = formula.replace("(x)", "") if area.length(formula) > box.top.width - 3 else formula
    box.top.write(1, 0, [(f" {formula} ", "heading")])
    tally = f"epoch {state.epoch:,} · {count(state.updates, 'update')}"
    if lab.quiz.question:
        return inner.write_lines(1, 0, question(lab.quiz.question, inner))
    chosen, first = lab.viewing.entry if focused else (state.step, None)
    chosen = min(chosen, state.step)
    earliest = max(chosen - inner.height, 1)
    if chosen and run.is_near(earliest):  # one replay serves all the lines above
        run.segment_of(earliest).at(earliest - 1)
    rows = entry(lab, inner, chosen, first)
    is_long = len(rows) > inner.height
    if is_long and run.last_edit and not focused:
        rows, is_long = rows[-inner.height :], False
    inner.spot("entry", is_long)
    later, earlier = chosen + 1, chosen - 1
    while later <= state.step and len(rows) < (
        inner.height if not earlier > 0 else inner.height // 2
    ):
        rows, later = rows + entry(lab, inner, later), later + 1
    rows = rows[: inner.height]
    while earlier >= 0 and len(rows) < inner.height:
        rows, earlier = (entry(lab, inner, earlier) + rows)[-inner.height :], earlier - 1
    while later <= state.step and len(rows) < inner.height:
        rows, later = rows + entry(lab, inner, later), later + 1
    for y, (belongs, line) in enumerate(rows[: inner.height]):
        row = inner.row(y)
        row.write(1, 0, line)
        row.spot("step", belongs)
        if focused and belongs == chosen:
            row.tint("row" if y and rows[y - 1][0] == chosen else "chosen")
    more: Line = [("↓", "key"), (" more · ", "dim")] * is_long
    return box.label(box.bottom, [*more, (tally, "dim")])
