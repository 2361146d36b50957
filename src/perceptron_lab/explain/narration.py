"""A step or an edit, said in a sentence."""

from perceptron_lab.experiment.edits import Edit
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.explain.working import class_names
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector


def narrate(step: Step) -> str:
    row, h, f = f"Row {step.row + 1}", number(step.h, 4), number(step.f, 4)
    problem, learner = step.setup.problem, step.setup.learner
    if learner.is_surface:
        now = number(hypothesis.error(problem, step.after.w), 4)
        return f"The loss went from {number(step.loss, 4)} to {now}."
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
        said, true = class_names(step)
        if said == true:
            return f"{row} was right: {true} had the greatest z; {outcome}."
        return f"{row} was wrong: it is {true}, but {said} had the greatest z."
    if not (learner.rule and learner.is_plain):
        return f"{row}: h = {h}, f = {f} and δ = {number(step.delta, 4)}; {outcome}."
    if not step.delta:
        return f"{row} was right: h and f are both {f}, so nothing changes."
    way = "toward" if step.delta * step.alpha > 0 else "away from"
    effect = f"so w moved {way} x" if step.updated else "but no weight could move"
    if learner.kernel and step.updated:
        effect = f"so its count went {'up' if way == 'toward' else 'down'}"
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
    """The run must have come as far as this edit."""
    edit: Edit = run.edits[k]
    before = run.judges[k].segment
    data, row = before.setup.data, edit.row + 1
    point = vector(edit.values[: len(data.inputs) + (data.classes is None)], most=4)
    if edit.kind == "alpha":
        return f"α changed from {number(before.setup.settings.alpha)} to {number(edit.values[0])}"
    if edit.kind == "weights":
        old = before.nearest(edit.step).w
        changed = [j for j, w in enumerate(edit.values) if w != old[j]]
        if len(changed) == 1:
            (j,) = changed
            return f"{weight_name(before.problem, j)} set to {number(edit.values[j])}"
        return f"weights set to {vector(edit.values, most=4)}"
    if edit.kind == "delete":
        return f"row {row} deleted"
    if edit.kind == "add":
        return f"row {len(data) + 1} added at {point}"
    relabelled = data.classes and edit.values[:-1] == tuple(data.cells[edit.row, :-1])
    return f"row {row} relabelled" if relabelled else f"row {row} moved to {point}"
