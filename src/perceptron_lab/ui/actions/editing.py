"""Edits in mid-run: α, weights and rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.run import values
from perceptron_lab.run.authorship import alpha_is_chosen, safe_alpha
from perceptron_lab.run.defaults import round_down
from perceptron_lab.run.editing import edited_setup
from perceptron_lab.run.edits import Edit
from perceptron_lab.run.experiment import weights_needed
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number
from perceptron_lab.ui.dialogs.dialog import Prompt, confirmation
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


def ask(lab: Lab, prompt: Prompt) -> None:
    lab.stop()
    lab.dialogs.append(prompt)


def as_typed(numbers: Sequence[float] | np.ndarray) -> str:
    return ", ".join(f"{value + 0.0:.12g}" for value in numbers)


def ask_alpha(lab: Lab) -> None:
    def accept(text: str) -> None:
        make(lab, Edit(0, "alpha", (values.real(text),)))

    about = [("From this step on. Stepping back over the change undoes it.", "dim")]
    ask(lab, Prompt("α =", accept, as_typed([lab.run.setup.settings.alpha]), about))


def ask_weights(lab: Lab) -> None:
    def accept(text: str) -> None:
        make(lab, Edit(0, "weights", values.reals(text)))

    about = [(f"To set the weights now, {weights_needed(lab.run.setup)}.", "dim")]
    ask(lab, Prompt("w =", accept, as_typed(lab.run.state.w[:1000]), about))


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
    setup, data = lab.run.setup, lab.run.setup.data
    for name, f in zip(data.classes.names if data.classes else (), "01", strict=False):
        if data.labels and (named := re.fullmatch(rf"(.*[\s,;]){re.escape(name)}", text, re.I)):
            text = named[1] + f
    numbers = values.reals(text)
    if not data.classes or len(numbers) != data.cells.shape[1]:
        return numbers
    if numbers[-1] not in (1, 0, -1):
        raise InputError(f"f must be 1 or {number(setup.low)}.")
    return *numbers[:-1], data.classes.codes[numbers[-1] == 1]


def ask_row(lab: Lab, row: int | None) -> None:
    """A new one, if none is named."""
    setup, data = lab.run.setup, lab.run.setup.data

    def accept(text: str) -> None:
        make(lab, Edit(0, "add" if row is None else "change", read_row(lab, text), row or 0))
        lab.viewing.row = len(data) if row is None else row

    names = listing([*data.inputs, *(["f"] if data.classes else data.targets)], 8)
    now = (
        ""
        if row is None
        else ", ".join(
            map(values.typed, np.append(data.values[row], setup.problem.F[row]).tolist())
        )
    )
    label = "New row:" if row is None else f"Row {row + 1}:"
    ask(lab, Prompt(label, accept, now, [(f"Give {names}.", "dim")]))


def delete(lab: Lab, row: int) -> None:
    make(lab, Edit(0, "delete", row=row))


def relabel(lab: Lab, row: int) -> None:
    data = lab.run.setup.data
    if not data.classes:
        raise InputError("This f is a number, not a class. Move the point to change it.")
    other = data.classes.codes[not data.positive[row]]
    make(lab, Edit(0, "change", (*data.values[row].tolist(), other), row))
