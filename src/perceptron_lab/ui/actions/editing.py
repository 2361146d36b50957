"""Edits in mid-run: α, weights and rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.changing import alpha_is_chosen, safe_alpha
from perceptron_lab.experiment.defaults import round_down
from perceptron_lab.experiment.edits import Edit, edited_setup
from perceptron_lab.experiment.experiment import with_biases
from perceptron_lab.experiment.setup import Setup, weights_needed
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number
from perceptron_lab.ui.dialogs.dialog import Prompt, confirmation
from perceptron_lab.ui.dialogs.weights import WeightsForm, as_typed
from perceptron_lab.ui.lab import Lab
lazy from perceptron_lab.explain.new_point import predict

MOST_OFFERED = 1001  # weights on one line: a bias, and a thousand others


def make_edit(lab: Lab, edit: Edit, amend: bool = False) -> None:
    """Make an edit at the present step. If that would discard later points, ask first."""
    lab.stop()
    run = lab.run
    edit = replace(edit, step=run.state.step)
    later = run.edits[run.applied :]
    lab.editor.carried = None
    lab.message = []
    if changes_nothing(run, edit):
        lab.say("Nothing changed.")
        return
    edited_setup(run.setup, edit)  # so that a bad edit is refused before any question is asked

    def go_on() -> None:
        app_chose_alpha = alpha_is_chosen(run.experiment, run.applied)
        run.edit(edit, amend=amend)
        lab.viewing.stage = None
        if later:
            replaced = count(len(later), "edit")
            lab.say(f"Done. It replaces the {replaced} that came after this point.")
        if edit.touches_data:
            lab.saving.has_unsaved_points = True
            if app_chose_alpha:
                keep_alpha_safe(lab)

    if points := sum(each.touches_data for each in later):
        text = (
            f"This would undo the {count(points, 'edit')} that you made to the data later on. "
            "To keep them, first go on past them, or start afresh with them by pressing 1 to 5."
        )
        lab.ask(confirmation("Edit the past?", text, "Edit, and lose them", go_on, "Go back"))
    else:
        go_on()


def keep_alpha_safe(lab: Lab) -> None:
    """Lower α if descent would be unstable on the points as they now are."""
    run = lab.run
    alpha = safe_alpha(run.setup)
    if alpha < run.setup.settings.alpha:
        run.edit(Edit(run.state.step, "alpha", (alpha,)))
        lab.say(f"Done. To stay stable on these points, α is now {number(alpha)}.")


def changes_nothing(run: Run, edit: Edit) -> bool:
    """Whether the edit only repeats what is so. If it were made, it would still begin a segment."""
    if edit.kind == "change":
        return edit.values == tuple(run.setup.data.cells[edit.row])
    now = {"alpha": [run.setup.settings.alpha], "weights": run.state.w}.get(edit.kind)
    return now is not None and as_typed(np.asarray(now)) == as_typed(edit.values)


def ask_alpha(lab: Lab) -> None:
    def accept(text: str) -> None:
        make_edit(lab, Edit(0, "alpha", (values.real(text),)))

    about = [("From this step on. Stepping back over the change undoes it.", "dim")]
    lab.ask(Prompt("α =", accept, as_typed([lab.run.setup.settings.alpha]), about))


def ask_weights(lab: Lab) -> None:
    """Ask for all the weights: on one line for a single unit, or else on a line for each."""
    setup, w = lab.run.setup, lab.run.state.w

    def set_all(weights: Sequence[float]) -> None:
        make_edit(lab, Edit(0, "weights", with_biases(setup, weights)))

    if setup.layout.is_single:
        about = [(f"To set the weights now, {weights_needed(setup)}.", "dim")]
        now = as_typed(w[setup.problem.shown_weights][:MOST_OFFERED])
        lab.ask(Prompt("w =", lambda text: set_all(values.reals(text)), now, about))
    else:
        lab.ask(WeightsForm(setup, w, set_all))


def set_weight(lab: Lab, value: float, amend: bool = False) -> None:
    """Set the weight that is chosen in the Weights pane."""
    w = lab.run.state.w.tolist()
    w[lab.viewing.weight] = value
    make_edit(lab, Edit(0, "weights", tuple(w)), amend)


def ask_weight(lab: Lab) -> None:
    j = lab.viewing.weight
    name = weight_name(lab.run.setup.problem, j)
    now = as_typed([lab.run.state.w[j]])
    lab.ask(Prompt(f"{name} =", lambda text: set_weight(lab, values.real(text)), now))


def nudge(lab: Lab, way: int) -> None:
    """Move the chosen weight by about a tenth of the largest. Nudges in a row count as one edit."""
    run = lab.run
    amend = run.last_edit is not None and run.last_edit is lab.editor.nudge
    before = run.judges[run.applied - 1].segment.at(run.state.step) if amend else run.state
    size = round_down((np.abs(before.w).max() or 1) / 10)
    value = float(f"{run.state.w[lab.viewing.weight] + way * size:.12g}")
    if not (lab.tutor and lab.tutor.done):  # there, enter must go on turning the page
        lab.viewing.focus = "weights"
    set_weight(lab, 0.0 if abs(value) < size * 1e-9 else value, amend)
    lab.editor.nudge = run.last_edit if run.last_edit and run.last_edit.kind == "weights" else None


def read_row(lab: Lab, text: str) -> tuple[float, ...]:
    """Read a row's inputs, and then its target.

    A class is given by name or, if there are two, by f.
    """
    setup, data = lab.run.setup, lab.run.setup.data
    if not (classes := data.classes):
        return values.reals(text)
    if data.labels or classes.unit_each:
        # The longest name is tried first, since it may end in a shorter one.
        pairs = zip(classes.names, classes.codes, strict=True)
        for name, code in sorted(pairs, key=lambda pair: -len(pair[0])):
            if named := re.fullmatch(rf"(.*?)[\s,;]+{re.escape(name)}", text, re.I):
                return *values.reals(named[1]), code
    if classes.unit_each:
        raise InputError(f"End the row with its class: {listing(classes.names)}.")
    numbers = values.reals(text)
    if len(numbers) != data.cells.shape[1]:
        return numbers  # the edit will say how many are needed
    if numbers[-1] not in (1, 0, -1):
        raise InputError(f"f must be 1 or {number(setup.low)}.")
    return *numbers[:-1], classes.codes[numbers[-1] == 1]


def row_text(setup: Setup, row: int) -> str:
    """Write a row as `read_row` would take it."""
    data = setup.data
    if not data.classes:
        return ", ".join(map(values.typed, data.cells[row].tolist()))
    f = float(setup.problem.F[row, 0])
    target = data.classes.names[data.class_numbers[row]] if data.classes.unit_each else f
    return ", ".join(map(values.typed, [*data.values[row].tolist(), target]))


def ask_row(lab: Lab, row: int | None) -> None:
    """Ask for a row's numbers. None stands for a new row."""
    setup, data = lab.run.setup, lab.run.setup.data
    if setup.learner.is_surface:
        raise InputError("A surface has no rows. Press F to change its loss.")

    def accept(text: str) -> None:
        make_edit(lab, Edit(0, "add" if row is None else "change", read_row(lab, text), row or 0))
        lab.viewing.row = len(data) if row is None else row

    if classes := setup.settings.classes:
        target = f"the class: {listing(classes, 6)}"
    elif data.classes:
        target = f"f: 1 or {number(setup.low)}"
    else:
        target = listing(data.targets)
    about = [(f"Give {listing(data.inputs, 6)}, and then {target}.", "dim")]
    if row is None:
        lab.ask(Prompt("New row:", accept, about=about))
    else:
        lab.ask(Prompt(f"Row {row + 1}:", accept, row_text(setup, row), about))


def delete(lab: Lab, row: int) -> None:
    make_edit(lab, Edit(0, "delete", row=row))


def relabel(lab: Lab, row: int) -> None:
    """Give a row the next class."""
    data = lab.run.setup.data
    if not data.classes:
        raise InputError("This f is a number, not a class. Move the point to change it.")
    other = data.classes.codes[(data.class_numbers[row] + 1) % len(data.classes.codes)]
    make_edit(lab, Edit(0, "change", (*data.values[row].tolist(), other), row))


def ask_new_point(lab: Lab) -> None:
    """Ask for a point with no label, and say what the learner makes of it. It is not added."""
    run, data = lab.run, lab.run.setup.data
    if run.setup.learner.is_surface:
        raise InputError("A surface has no examples to classify.")

    def accept(text: str) -> None:
        whose = ", by the average weights" if run.setup.learner.averaged else ""
        lab.message = [(f"{predict(run, values.reals(text))}{whose}.", "changed")]

    at_cursor = lab.editor.cursor[: len(data.inputs)] if lab.viewing.focus == "plot" else ()
    about = [(f"Give {listing(data.inputs, 6)}, to see what the learner makes of them.", "dim")]
    lab.ask(Prompt("New point:", accept, as_typed(at_cursor), about))
