"""The Log pane: a window on the steps so far. It keeps no record; each step is replayed."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from perceptron_lab.explain.equations import Room
from perceptron_lab.explain.narration import describe_edit
from perceptron_lab.explain.rule import hypothesis_text, rule_formula
from perceptron_lab.explain.stage_working import phase, stage_lines
from perceptron_lab.explain.stages import Moment, Stage
from perceptron_lab.explain.symbols import Line
from perceptron_lab.explain.working import headline, working
from perceptron_lab.run.step import Step
from perceptron_lab.text import count, number
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import folded
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import question
from perceptron_lab.ui.waiting import has_step
from perceptron_lab.views.memo import remembered


class Row(NamedTuple):
    """A line of the log, and the number of the step that it belongs to."""

    step: int
    line: Line


@remembered
def step_lines(
    step: Step, width: int, first: int | None, most: int, digits: int, ascii: bool
) -> list[Line]:
    """Return a step's headline, and at most so many lines of its working.

    They begin at line `first`. If that is None, those that matter most are chosen.
    """
    indent = min(len(str(step.number)) + 2, 3 if width < 70 else 12)

    def lines(with_sum: bool) -> Iterator[Line]:
        for line in working(step, width - indent, with_sum, digits):
            yield from folded(line, width - indent, ascii)

    found = list(islice(lines(with_sum=True), most))
    # The sum for z gives way to the rule. A network has no shorter working.
    if len(found) == most and (first or not step.setup.layout.is_network):
        start = first or 0
        found = list(islice(lines(with_sum=False), start, start + most))
    if first is None and len(found) == most > len(step.before.w) and step.setup.problem.batched:
        found = list(lines(with_sum=False))[1 - most :]  # a batch's weights move in its last lines
    return [
        *folded(headline(step, width, digits), width, ascii),
        *([(" " * indent, "text"), *line] for line in found),
    ]


def entry(lab: Lab, area: Canvas, number: int, first: int | None = 0) -> list[Row]:
    """Return a step and the edits after it. A long step is cut one line past the area's height."""
    run, width = lab.run, area.width - 2
    if number == 0:
        lines = [] if lab.hides("rule") else area.wrap([(hypothesis_text(run.setup), "dim")], 1)
    elif not has_step(area, run, number) or not (step := run.step(number)):
        lines = [[(f"{number}  …", "dim")]]
    elif lab.hides("rule") and lab.hides("learner") and step.setup.layout.is_single:
        lines = [question.outcome(step, lab.viewing.digits)]
    else:
        most = 0 if lab.hides("rule") else area.height
        lines = step_lines(step, width, first, most, lab.viewing.digits, area.ascii)
    made = [k for k in range(run.applied) if run.edits[k].step == number][-area.height :]
    lines = lines + [[(f"→ {describe_edit(run, k)}", "vector")] for k in made]
    return [Row(number, line) for line in lines]


def stage_text(area: Canvas, lab: Lab, step: Step, stage: Stage) -> list[Line]:
    """Return one stage's working. If it is long, it is cut one line past the area's height."""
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
    lines = asked or stage_text(inner, lab, step, moment.stage)
    inner.write_lines(1, 0, lines)
    place: Line = [(phase(step, moment.stage), "changed")]
    place += [(f" · stage {moment.place + 1} of {len(moment.stages.order):,}", "dim")]
    is_long = len(lines) > inner.height and not (asked or lab.viewing.zoomed)
    more: Line = [("z", "key"), (" shows more · ", "dim")] if is_long else []
    box.label(box.bottom, more + place, place)


def draw_rule(edge: Canvas, lab: Lab) -> None:
    """Write as much of the rule as fits the pane's top edge."""
    full = rule_formula(lab.run.setup)
    brief = rule_formula(lab.run.setup, brief=True)
    forms = [full, full.replace("(x)", ""), full.replace("_j", ""), brief.replace("_j", "")]
    if "; " in brief:  # the last assignment is the one that changes w
        forms.append("…; " + forms[-1].split("; ")[-1])
    fitting = (form for form in forms if edge.length(form) <= edge.width - 3)
    edge.write(1, 0, [(f" {next(fitting, edge.cut(forms[-1], edge.width - 3))} ", "heading")])


def draw(area: Canvas, lab: Lab) -> None:
    is_focused = lab.viewing.focus == "log"
    box = Box(area, "Log", is_focused)
    moment = lab.moment
    if not lab.hides("rule"):
        draw_rule(box.top, lab)
    if moment and lab.viewing.stage and not is_focused:
        draw_stage(box, lab, moment)
    elif lab.quiz.question:
        box.inner.write_lines(1, 0, question.lines(lab, box.inner.width - 2, area.ascii))
    else:
        draw_steps(box, lab, is_focused)


def draw_steps(box: Box, lab: Lab, is_focused: bool) -> None:
    """Draw the chosen step, or else the latest, among as many of its neighbours as fit."""
    run, inner, state = lab.run, box.inner, lab.run.state
    chosen, first_line = lab.viewing.entry if is_focused else (state.step, None)
    chosen = min(chosen, state.step)
    earliest = max(chosen - inner.height, 1)
    if chosen and run.is_near(earliest):  # one replay serves all the lines above
        run.segment_of(earliest).at(earliest - 1)
    rows = entry(lab, inner, chosen, first_line)
    if run.last_edit and not is_focused:  # the edit is at the end, and must be seen
        rows = rows[-inner.height :]
    has_more_lines = len(rows) > inner.height
    inner.spot("entry", has_more_lines)

    rows = with_neighbours(lab, inner, chosen, rows)
    for y, (step, line) in enumerate(rows):
        strip = inner.row(y)
        strip.write(1, 0, line)
        strip.spot("step", step)
        if is_focused and step == chosen:
            strip.tint("row" if y and rows[y - 1].step == chosen else "chosen")
    more: Line = [("↓", "key"), (" more · ", "dim")] if has_more_lines else []
    when = "h before each step · " if state.step and not run.setup.learner.is_surface else ""
    tally = f"epoch {state.epoch:,} · {count(state.updates, 'update')}"
    box.label(box.bottom, [*more, (when + tally, "dim")], [*more, (tally, "dim")])


def with_neighbours(lab: Lab, area: Canvas, chosen: int, rows: list[Row]) -> list[Row]:
    """Fill the area: up to half with later steps, then with earlier ones, then with later again."""
    later_steps = iter(range(chosen + 1, lab.run.state.step + 1))

    def with_later(rows: list[Row], height: int) -> list[Row]:
        while len(rows) < height and (later := next(later_steps, None)):
            rows = rows + entry(lab, area, later)
        return rows[: area.height]

    rows = with_later(rows, area.height // 2 if chosen > 1 else area.height)
    for earlier in range(chosen - 1, -1, -1):
        if len(rows) >= area.height:
            break
        rows = (entry(lab, area, earlier) + rows)[-area.height :]
    return with_later(rows, area.height)
