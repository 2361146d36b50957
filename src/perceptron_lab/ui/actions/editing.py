"""Edits in mid-run: α, weights and rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.authorship import alpha_is_chosen, safe_alpha
from perceptron_lab.experiment.defaults import round_down
from perceptron_lab.experiment.editing import edited_setup
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.experiment.experiment import weights_needed, with_biases
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.new_point import predict
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number
from perceptron_lab.ui.dialogs.dialog import Form, Prompt, confirmation
from perceptron_lab.ui.dialogs.weights import WeightsForm, as_typed
from perceptron_lab.ui.lab import Lab


def make(lab: Lab, edit: Edit, amend: bool = False) -> None:
    """At the present step. Points placed later are not given up without asking."""
    lab.stop()
    run = lab.run
    edit, later = replace(edit, step=run.state.step), run.edits[run.applied :]
    lab.editor.carried, lab.message = None, []
    if changes_nothing(run, edit):
        return lab.say("Nothing changed.")
    edited_setup(run.setup, edit)  # a fault is told before any question is asked

    def go_on() -> None:
        chosen = alpha_is_chosen(run.experiment, run.applied)
        run.edit(edit, amend=amend)
        lab.viewing.stage = None
        lab.saving.unsaved |= edit.touches_data
        if later:
            lab.say(
                f"Done. It replaces the {count(len(later), 'edit')} that came after this point."
            )
        if (
            edit.touches_data
            and chosen
            and (alpha := safe_alpha(run.setup)) < run.setup.settings.alpha
        ):
            run.edit(Edit(edit.step, "alpha", (alpha,)))
            lab.say(f"Done. To stay stable on these points, α is now {number(alpha)}.")

    if not (points := sum(each.touches_data for each in later)):
        return go_on()
    text = f"This would undo the {count(points, 'edit')} that you made to the data later on. "
    text += "To keep them, first go on past them, or start afresh with them by pressing 1 to 5."
    return lab.dialogs.append(
        confirmation("Edit the past?", text, "Edit, and lose them", go_on, "Go back")
    )


def changes_nothing(run: Run, edit: Edit) -> bool:
    """Such an edit would still begin a new epoch, or a new segment."""
    if edit.kind == "change":
        return edit.values == tuple(run.setup.data.cells[edit.row])
    now = {"alpha": [run.setup.settings.alpha], "weights": run.state.w}.get(edit.kind)
    return now is not None and as_typed(np.asarray(now)) == as_typed(edit.values)


def ask(lab: Lab, dialog: Prompt | Form) -> None:
    lab.stop()
    lab.dialogs.append(dialog)


def ask_alpha(lab: Lab) -> None:
    def accept(text: str) -> None:
        make(lab, Edit(0, "alpha", (values.real(text),)))

    about = [("From this step on. Stepping back over the change undoes it.", "dim")]
    ask(lab, Prompt("α =", accept, as_typed([lab.run.setup.settings.alpha]), about))


def ask_weights(lab: Lab) -> None:
    setup = lab.run.setup

    def set_all(weights: Sequence[float]) -> None:
        make(lab, Edit(0, "weights", with_biases(setup, weights)))

    if not setup.layout.is_single:
        return ask(lab, WeightsForm(setup, lab.run.state.w, set_all))
    about = [(f"To set the weights now, {weights_needed(setup)}.", "dim")]
    now = as_typed(lab.run.state.w[setup.problem.shown_weights][:1001])
    return ask(lab, Prompt("w =", lambda text: set_all(values.reals(text)), now, about))


def set_weight(lab: Lab, value: float, amend: bool = False) -> None:
    w = lab.run.state.w.tolist()
    w[lab.viewing.weight] = value
    make(lab, Edit(0, "weights", tuple(w)), amend)


def ask_weight(lab: Lab) -> None:
    name, now = (
        weight_name(lab.run.setup.problem, lab.viewing.weight),
        lab.run.state.w[[lab.viewing.weight]],
    )
    ask(lab, Prompt(f"{name} =", lambda text: set_weight(lab, values.real(text)), as_typed(now)))


def nudge(lab: Lab, way: int) -> None:
    """By a round tenth of the largest weight. Nudges in a row count as one edit."""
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
    """Its inputs, and then its target: a class by its name or, if there are two, by f."""
    setup, data = lab.run.setup, lab.run.setup.data
    if not (classes := data.classes):
        return values.reals(text)
    if data.labels or classes.unit_each:
        pairs = zip(classes.names, classes.codes, strict=True)
        for name, code in sorted(pairs, key=lambda pair: -len(pair[0])):
            if named := re.fullmatch(rf"(.*?)[\s,;]+{re.escape(name)}", text, re.I):
                return *values.reals(named[1]), code
    if classes.unit_each:
        raise InputError(f"End the row with its class: {listing(classes.names)}.")
    if len(numbers := values.reals(text)) != data.cells.shape[1]:
        return numbers
    if numbers[-1] not in (1, 0, -1):
        raise InputError(f"f must be 1 or {number(setup.low)}.")
    return *numbers[:-1], classes.codes[numbers[-1] == 1]


def row_text(setup: Setup, row: int) -> str:
    data = setup.data
    if not data.classes:
        return ", ".join(map(values.typed, data.cells[row].tolist()))
    f = float(setup.problem.F[row, 0])
    target = data.classes.names[data.class_numbers[row]] if data.classes.unit_each else f
    return ", ".join(map(values.typed, [*data.values[row].tolist(), target]))


def ask_row(lab: Lab, row: int | None) -> None:
    """A new one, if none is named."""
    setup, data = lab.run.setup, lab.run.setup.data
    if setup.learner.is_surface:
        raise InputError("A surface has no rows. Press F to change its loss.")

    def accept(text: str) -> None:
        make(lab, Edit(0, "add" if row is None else "change", read_row(lab, text), row or 0))
        lab.viewing.row = len(data) if row is None else row

    if classes := setup.settings.classes:
        target = f"the class: {listing(classes, 6)}"
    else:
        target = f"f: 1 or {number(setup.low)}" if data.classes else listing(data.targets)
    about = [(f"Give {listing(data.inputs, 6)}, and then {target}.", "dim")]
    label, now = ("New row:", "") if row is None else (f"Row {row + 1}:", row_text(setup, row))
    ask(lab, Prompt(label, accept, now, about))


def delete(lab: Lab, row: int) -> None:
    make(lab, Edit(0, "delete", row=row))


def relabel(lab: Lab, row: int) -> None:
    """It gets the next class."""
    data = lab.run.setup.data
    if not data.classes:
        raise InputError("This f is a number, not a class. Move the point to change it.")
    other = data.classes.codes[(data.class_numbers[row] + 1) % len(data.classes.codes)]
    make(lab, Edit(0, "change", (*data.values[row].tolist(), other), row))


def ask_new_point(lab: Lab) -> None:
    """It has no label, and is not added to the data."""
    run, data = lab.run, lab.run.setup.data
    if run.setup.learner.is_surface:
        raise InputError("A surface has no examples to classify.")

    def accept(text: str) -> None:
        whose = ", by the average weights" if run.setup.learner.averaged else ""
        lab.message = [(f"{predict(run, values.reals(text))}{whose}.", "changed")]

    at_cursor = lab.editor.cursor[: len(data.inputs)] if lab.viewing.focus == "plot" else ()
    about = [(f"Give {listing(data.inputs, 6)}, to see what the learner makes of them.", "dim")]
    ask(lab, Prompt("New point:", accept, as_typed(at_cursor), about))
