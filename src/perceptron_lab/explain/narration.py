"""A step or an edit, said in a sentence."""

from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.explain.working import class_names
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector

DIGITS = 4  # of a number in a sentence
MOST_LISTED = 4  # numbers of a point or of weights


def narrate(step: Step) -> str:
    """Say in a sentence what the step did."""
    problem, learner, row = step.setup.problem, step.setup.learner, f"Row {step.row + 1}"
    if learner.is_surface:
        after = hypothesis.error(problem, step.after.w)
        return f"The loss went from {number(step.loss, DIGITS)} to {number(after, DIGITS)}."
    if problem.batched:
        term, terms = step.term
        if not step.closes_batch:
            return f"{row} adds term {term} of {terms} to the sums. The weights wait for the rest."
        moved = "the weights move" if step.updated else "the sums move no weight"
        return f"{row} adds the batch's last term, and {moved}."
    if learner.layout.is_network:
        return f"{row} went forward to h, then its error went back, giving each unit its δ."
    outcome = "the weights changed" if step.updated else "nothing changed"
    if step.setup.settings.classes:
        given, true = class_names(step)
        if given == true:
            return f"{row} was right: {true} had the greatest z; {outcome}."
        return f"{row} was wrong: it is {true}, but {given} had the greatest z."
    if learner.rule and learner.is_plain:
        return narrate_plain_rule(step)
    h, f, delta = (number(value, DIGITS) for value in (step.h, step.f, step.delta))
    return f"{row}: h = {h}, f = {f} and δ = {delta}; {outcome}."


def effect_of(step: Step) -> str:
    """Say which way a plain update moved the weights."""
    is_toward = step.delta * step.alpha > 0
    if not step.updated:
        return "but no weight could move"
    if step.setup.learner.kernel:
        return f"so its count went {'up' if is_toward else 'down'}"
    return f"so w moved {'toward' if is_toward else 'away from'} x"


def narrate_plain_rule(step: Step) -> str:
    """Say why a single unit moved, where its rule is built in and its update is plain."""
    learner, row, effect = step.setup.learner, f"Row {step.row + 1}", effect_of(step)
    h, f = number(step.h, DIGITS), number(step.f, DIGITS)
    if not step.delta:
        return f"{row} was right: h and f are both {f}, so nothing changes."
    if not learner.has_discrete_h:
        return f"{row}: h = {h} is {'below' if step.delta > 0 else 'above'} f = {f}, {effect}."
    if learner.goal == "one pass":
        return f"{row} has f = {f}, {effect}. Hebb's rule does not look at h."
    if step.h == step.f:
        return f"{row} was right, but within the margin, {effect}."
    if step.is_tie and (not learner.has_plain_delta or step.setup.settings.tie == "mistake"):
        return f"{row} was a tie, which counts as a mistake, {effect}."
    return f"{row} was wrong: h said {h}, f is {f}, {effect}."


def describe_edit(run: Run, k: int) -> str:
    """Say what the run's edit k did. The run must have come as far as that edit."""
    edit, before = run.edits[k], run.judges[k].segment
    data, row = before.setup.data, edit.row + 1
    if edit.kind == "alpha":
        return f"α changed from {number(before.setup.settings.alpha)} to {number(edit.values[0])}"
    if edit.kind == "weights":
        old = before.nearest(edit.step).w
        changed = [j for j, w in enumerate(edit.values) if w != old[j]]
        if len(changed) == 1:
            (j,) = changed
            return f"{weight_name(before.problem, j)} set to {number(edit.values[j])}"
        return f"weights set to {vector(edit.values, most=MOST_LISTED)}"
    if edit.kind == "delete":
        return f"row {row} deleted"
    coordinates = len(data.inputs) if data.classes else len(data.inputs) + 1  # with a numeric f
    point = vector(edit.values[:coordinates], most=MOST_LISTED)
    if edit.kind == "add":
        return f"row {len(data) + 1} added at {point}"
    relabelled = data.classes and edit.values[:-1] == tuple(data.cells[edit.row, :-1])
    return f"row {row} relabelled" if relabelled else f"row {row} moved to {point}"
