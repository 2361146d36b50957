"""A step or an edit, said in a sentence."""

from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.rules import rule
from perceptron_lab.run.edits import Edit
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector


def narrate(step: Step) -> str:
    row, h, f = f"Row {step.row + 1}", number(step.h, 4), number(step.f, 4)
    problem = step.setup.problem
    if problem.batched:
        term, terms = step.term
        if not step.closes_batch:
            return f"{row} adds term {term} of {terms} to the sums. The weights wait for the rest."
        moved = "the weights move" if step.updated else "the sums move no weight"
        return f"{row} adds the batch's last term, and {moved}."
    if problem.layers:
        return f"{row} went forward to h, then its error went back, giving each unit its δ."
    if not step.delta:
        return f"{row} was right: h and f are both {f}, so nothing changes."
    way = "toward" if step.delta * step.alpha > 0 else "away from"
    effect = f"so w moved {way} x" if step.updated else "but no weight could move"
    if problem.unit != rule.THRESHOLD:
        return f"{row}: h = {h} is {'below' if step.delta > 0 else 'above'} f = {f}, {effect}."
    if step.is_tie and problem.task.tie == rule.TIE_MISTAKE:
        return f"{row} was a tie, which counts as a mistake, {effect}."
    return f"{row} was wrong: h said {h}, f is {f}, {effect}."


def describe_edit(run: Run, k: int) -> str:
    """The run must have come as far as this edit."""
    edit: Edit = run.edits[k]
    before = run.judges[k].stretch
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
