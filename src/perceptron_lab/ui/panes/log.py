"""The Log pane: a window on the steps so far. It keeps no record; each step is replayed."""

import re
from collections.abc import Iterator
from itertools import islice

from perceptron_lab.explain.equations import Room
from perceptron_lab.explain.narration import describe_edit
from perceptron_lab.explain.rule import hypothesis_text, rule_formula
from perceptron_lab.explain.stage_working import phase, stage_lines
from perceptron_lab.explain.stages import Moment, Stage
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.explain.working import headline, working
from perceptron_lab.run.step import Step
from perceptron_lab.text import count, number
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import spelt, wrapped
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import question
from perceptron_lab.ui.waiting import has_step
from perceptron_lab.views.memo import remembered

Row = tuple[int, Line]  # with the step that it belongs to


@remembered
def step_lines(
    step: Step, width: int, first: int | None, most: int, digits: int, ascii: bool
) -> list[Line]:
    """The headline, then at most so many lines of working: from `first`, or those that matter."""
    indent = min(len(str(step.number)) + 2, 3 if width < 70 else 12)

    def lines(with_sum: bool) -> Iterator[Line]:
        for line in working(step, width - indent, with_sum, digits):
            yield from folded(line, width - indent, ascii)

    found = list(islice(lines(True), most))
    # The sum for z gives way to the rule. A network has no shorter working.
    if len(found) == most and (first or not step.setup.layout.is_network):
        found = list(islice(lines(False), first or 0, (first or 0) + most))
    if first is None and len(found) == most > len(step.before.w) and step.setup.problem.batched:
        found = list(lines(False))[1 - most :]  # where the weights move
    return [
        *folded(headline(step, width, digits), width, ascii),
        *([(" " * indent, "text"), *line] for line in found),
    ]


def folded(line: Line, width: int, ascii: bool) -> list[Line]:
    """No result is ever cut off."""
    if len(spelt(plain(line), ascii)) <= width:
        return [line]
    line = [(re.sub("  +", " ", text), ink) for text, ink in line]
    if len(spelt(plain(line), ascii)) <= width:
        return [line]
    first, *rest = wrapped(line, width - 2, ascii)
    return [first, *([("  ", "text"), *part] for part in rest)]


def entry(lab: Lab, area: Canvas, number: int, first: int | None = 0) -> list[Row]:
    """A step and the edits after it. It runs one line past the area, if it is that long."""
    run, width = lab.run, area.width - 2
    if number == 0:
        lines = [] if lab.hides("rule") else area.wrap([(hypothesis_text(run.setup), "dim")], 1)
    elif has_step(area, run, number) and (step := run.step(number)):
        most = 0 if lab.hides("rule") else area.height
        lines = step_lines(step, width, first, most, lab.viewing.digits, area.ascii)
    else:
        lines = [[(f"{number}  …", "dim")]]
    made = [k for k in range(run.applied) if run.edits[k].step == number][-area.height :]
    lines = lines + [[(f"→ {describe_edit(run, k)}", "vector")] for k in made]
    return [(number, line) for line in lines]


def stage_text(area: Canvas, lab: Lab, step: Step, stage: Stage) -> list[Line]:
    """It runs one line past the area, if it is that long."""
    width, digits = area.width - 2, lab.viewing.digits
    heading = question.example(step)
    if stage.kind == "update" and not step.setup.learner.is_surface:
        delta = number(step.deltas[stage.unit.index], digits)
        heading += [(f"  α = {number(step.alpha, digits)}  δ = {delta}", "text")]
    working = islice(stage_lines(step, stage, Room(width, digits)), area.height + 1)
    lines = [part for line in working for part in folded(line, width, area.ascii)]
    return [heading, *lines] if len(lines) < area.height else lines


def draw_stage(box: Box, lab: Lab, moment: Moment) -> None:
    assert moment.stage and moment.place is not None
    inner, step = box.inner, moment.step
    asked = question.lines(lab, inner.width - 2, inner.ascii)
    inner.write_lines(1, 0, lines := asked or stage_text(inner, lab, step, moment.stage))
    place: Line = [(phase(step, moment.stage), "changed")]
    place += [(f" · stage {moment.place + 1} of {len(moment.stages.order):,}", "dim")]
    is_long = len(lines) > inner.height and not (asked or lab.viewing.zoomed)
    more: Line = [("z", "key"), (" shows more · ", "dim")] if is_long else []
    box.label(box.bottom, more + place, place)


def draw_rule(edge: Canvas, lab: Lab) -> None:
    """As much of it as the edge holds."""
    full = rule_formula(lab.run.setup)
    brief = rule_formula(lab.run.setup, brief=True)
    forms = [full, full.replace("(x)", ""), full.replace("_j", ""), brief.replace("_j", "")]
    forms += ["…; " + forms[-1].rpartition("; ")[2]] if "; " in brief else []
    fitting = (form for form in forms if edge.length(form) <= edge.width - 3)
    edge.write(1, 0, [(f" {next(fitting, edge.cut(forms[-1], edge.width - 3))} ", "heading")])


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, "Log", focused := lab.viewing.focus == "log")
    run, inner, state, moment = lab.run, box.inner, lab.run.state, lab.moment
    if not lab.hides("rule"):
        draw_rule(box.top, lab)
    tally = f"epoch {state.epoch:,} · {count(state.updates, 'update')}"
    if moment and lab.viewing.stage and not focused:
        return draw_stage(box, lab, moment)
    if lab.quiz.question:
        return inner.write_lines(1, 0, question.lines(lab, inner.width - 2, inner.ascii))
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
    more: Line = [("↓", "key"), (" more · ", "dim")] if is_long else []
    when = "h before each step · " if state.step and not run.setup.learner.is_surface else ""
    return box.label(box.bottom, [*more, (when + tally, "dim")], [*more, (tally, "dim")])
