"""What the Log pane shows while a prediction is asked for: all that is needed to work it out."""

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.rule import in_symbols, rule_formula
from perceptron_lab.explain.stage_working import MOST_LISTED, formula_text, givens
from perceptron_lab.explain.stages import Stage
from perceptron_lab.explain.symbols import Line, unit_name
from perceptron_lab.explain.working import name_of
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector
from perceptron_lab.ui.cells.lettering import width_of, wrapped
from perceptron_lab.ui.lab import Lab

GAP = "   "


def example(step: Step) -> Line:
    """Return a step's number, its row and its target."""
    setup = step.setup
    if setup.learner.is_surface:
        return [(f"{step.number}  ", "strong"), (f"w = {vector(step.before.w, 4, 6)}", "text")]
    if setup.settings.classes:
        target = f"is {setup.settings.classes[step.targets.argmax()]}"
    else:
        target = f"f = {number(step.f) if len(step.targets) == 1 else vector(step.targets, 4, 4)}"
    return [(f"{step.number}  ", "strong"), (f"row {step.row + 1}  {target}", "text")]


def outcome(step: Step, digits: int) -> Line:
    """Return a step's row, target and output, for a student who has not yet met z."""
    return [*example(step), (f"  h = {number(step.h, digits)}", "text")]


def rule_lines(step: Step) -> list[Line]:
    """Return the update, unless it is the plain one, which fits on the pane's edge."""
    if step.setup.learner.is_plain:
        return []
    return [[(part, "dim")] for part in rule_formula(step.setup).split("; ")]


def of_step(step: Step) -> list[Line]:
    """Return what is needed to work out a whole step's h, and its last unit's weights."""
    setup, learner, layout = step.setup, step.setup.learner, step.setup.layout
    last = layout.units[-1]
    first = 0 if step.x[0] else 1  # without a bias, x₀ and w₀ are left out

    def listed(name: str, values: Floats) -> Line:
        return [(f"{name} = {vector(values[first:], 6, MOST_LISTED)}", "text")]

    lines = [[*example(step), (f"  α = {number(step.alpha)}", "text")]]
    if not learner.is_surface:
        below = "K" if learner.kernel else unit_name(layout.sizes, last.layer - 1, 1)[0]
        lines[0] += [("  h = ?", "changed")]
        lines.append(listed(below, step.inputs(last)))
        for unit in layout.units[-layout.outputs :]:
            name = "w" if layout.outputs == 1 else f"{name_of(step, unit)}.w"
            lines.append(listed(name, step.before.w[unit.weights]))
    memories = zip(learner.memories, step.before.memories, strict=True)
    lines += [listed(name, memory[last.weights]) for name, memory in memories]
    if setup.problem.batched:
        term, terms = step.term
        so_far = step.before.total[last.weights] if term > 1 else 0 * step.inputs(last)
        lines.append([(f"term {term} of {terms}; ", "dim"), *listed("Σ so far", so_far)])
    if not learner.is_surface and "δ" in rule_formula(setup):
        lines.append([(f"δ = {in_symbols(setup, learner.delta)}", "dim")])
    return lines + rule_lines(step)


def of_stage(step: Step, stage: Stage, width: int, ascii: bool) -> list[Line]:
    """Return a stage's formula, and the numbers that go into it. Short ones share a line."""
    if stage.kind == "update":
        formulas = rule_lines(step)
    else:
        formulas = [[(formula_text(step, stage), "dim")]]
    rows: list[str] = []
    for given in givens(step, stage, 6):
        if rows and width_of(rows[-1] + GAP + given, ascii) <= width:
            rows[-1] += GAP + given
        else:
            rows.append(given)
    return [example(step), *formulas, *([(row, "text")] for row in rows)]


def is_kept_back(lab: Lab, step: Step) -> bool:
    """Whether, under a lesson's own question, these lines would be untaught or give it away."""
    if not lab.tutor or not lab.tutor.page.answer or lab.viewing.stage:
        return False
    return lab.hides("rule") or step.setup.layout.is_network


def lines(lab: Lab, width: int, ascii: bool) -> list[Line]:
    """Return the lines for the question that is being asked, if there is one."""
    moment = lab.moment if lab.quiz.question else None
    if not moment or not moment.stage:
        return []
    step = moment.step
    if is_kept_back(lab, step):
        return []
    found = of_stage(step, moment.stage, width, ascii) if lab.viewing.stage else of_step(step)
    return [part for line in found for part in wrapped(line, width, ascii)]
