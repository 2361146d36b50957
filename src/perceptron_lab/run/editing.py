"""What an edit does to the run."""

from dataclasses import replace

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.selection import check_products
from perceptron_lab.errors import InputError
from perceptron_lab.rules import loop, rule
from perceptron_lab.rules.problem import State
from perceptron_lab.run.edits import Edit
from perceptron_lab.run.experiment import weights_needed
from perceptron_lab.run.setup import Setup
from perceptron_lab.run.stretch import Stretch


def edited_setup(setup: Setup, edit: Edit) -> Setup:
    """Raises InputError if the edit does not fit."""
    if not all(abs(value) <= limits.MAGNITUDE for value in edit.values):
        raise InputError(f"That is past the limit of {limits.MAGNITUDE:g}.")
    if edit.kind == "alpha":
        if len(edit.values) != 1 or not edit.values[0]:
            raise InputError("α must be one number, and not 0.")
        return setup.tuned(alpha=edit.values[0])
    if edit.kind == "weights":
        if len(edit.values) != len(setup.settings.weights):
            raise InputError(f"For the weights, {weights_needed(setup)}, not {len(edit.values)}.")
        return setup
    data = edited_data(setup.data, edit)
    f = edit.values[len(data.inputs) :]
    if setup.unit == rule.SIGMOID and not data.classes and not all(0 <= v <= 1 for v in f):
        raise InputError("A sigmoid's target must lie between 0 and 1.")
    return replace(setup, data=data)


def edited_data(data: Dataset, edit: Edit) -> Dataset:
    cells = data.cells
    if (len(data) + 1) * max(cells.shape[1], len(data.terms)) > limits.EDITABLE_CELLS:
        raise InputError(f"Only data of up to {limits.EDITABLE_CELLS:,} cells can be edited.")
    if edit.kind != "add" and not 0 <= edit.row < len(data):
        raise InputError(f"There is no row {edit.row + 1}.")
    if edit.kind == "delete":
        return data.with_cells(np.delete(cells, edit.row, axis=0))
    if len(edit.values) != cells.shape[1]:
        raise InputError(f"A row needs {cells.shape[1]} numbers, not {len(edit.values)}.")
    if data.labels and edit.values[-1] not in range(len(data.labels)):
        raise InputError("That row has no known class.")
    check_products(data.with_cells(np.array([edit.values])))
    row = len(data) if edit.kind == "add" else edit.row
    return data.with_cells(np.vstack([cells[:row], edit.values, cells[row + 1 :]]))


def after_edit(stretch: Stretch, state: State, edit: Edit) -> Stretch:
    """The stretch that the edit begins."""
    setup, clock = edited_setup(stretch.setup, edit), state.clock.copy()
    clock[loop.AGE], clock[loop.VERDICT] = 0, loop.OPEN
    if edit.touches_data:  # a new epoch, and the pocket's old error means nothing
        clock[loop.EPOCHS], clock[loop.PLACE], clock[loop.MISTAKES] = state.epoch, 0, 0
        state = replace(state, total=np.zeros_like(state.total), best_error=np.inf)
    elif edit.kind == "weights":  # the examples already passed were not tried on these weights
        clock[loop.MISTAKES] = state.place
        state = replace(state, w=np.array(edit.values))
    mark = state.w if clock[loop.PLACE] == 0 else np.full_like(state.w, np.nan)
    same_facts = not edit.touches_data and not setup.settings.fixed_bias
    start = replace(state, clock=clock, mark=mark)
    return Stretch(setup, start, stretch.facts if same_facts else None)
