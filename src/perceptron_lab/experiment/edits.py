"""Changes made in mid-run. They are part of the experiment, so a replay repeats them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.selection import check_products
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.setup import Setup, weights_needed
from perceptron_lab.rules.paper import denominator_of

Kind = Literal["alpha", "weights", "add", "change", "delete"]


@dataclass(frozen=True)
class Edit:
    """A new α, new weights, or a row that is added, changed or deleted."""

    step: int  # it is made after this step
    kind: Kind
    values: tuple[float, ...] = ()  # α; or all the weights; or a row's inputs and targets
    row: int = 0  # the one changed or deleted

    @property
    def touches_data(self) -> bool:
        return self.kind not in ("alpha", "weights")


def edited_setup(setup: Setup, edit: Edit) -> Setup:
    """The setup after the edit. Raises InputError if the edit does not fit."""
    if not all(abs(value) <= limits.MAGNITUDE for value in edit.values):
        raise InputError(f"That is past the limit of {limits.MAGNITUDE:g}.")
    setup = replace(setup, start_denominator=setup.problem.weight_denominator)
    if edit.kind == "alpha":
        if len(edit.values) != 1 or not edit.values[0]:
            raise InputError("α must be one number, and not 0.")
        return setup.with_settings(alpha=edit.values[0])
    if edit.kind == "weights":
        if len(edit.values) != len(setup.settings.weights):
            raise InputError(f"For the weights, {weights_needed(setup)}, not {len(edit.values)}.")
        on_grid = setup.learner.has_whole_delta
        return replace(setup, start_denominator=denominator_of(edit.values) if on_grid else 0)
    if setup.learner.is_surface:
        raise InputError("A surface has no rows. Its loss is a formula.")
    if setup.learner.kernel and edit.kind != "change":
        raise InputError(
            "A kernel has a weight for each row. Add or delete rows before you set it."
        )
    data = edited_data(setup.data, edit)
    f = edit.values[len(data.inputs) :]
    if setup.learner.gives_probability and not data.classes and not all(0 <= v <= 1 for v in f):
        raise InputError("A sigmoid's target must lie between 0 and 1.")
    return setup.with_data(data).with_settings(order=edited_order(setup.settings.order, edit))


def edited_order(order: str | tuple[int, ...], edit: Edit) -> str | tuple[int, ...]:
    """The order of the rows after the edit. If it is a list, a new row comes last."""
    if isinstance(order, str) or edit.kind == "change":
        return order
    if edit.kind == "add":
        return (*order, len(order) + 1)
    return tuple(row - 1 if row > edit.row else row for row in order if row != edit.row + 1)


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
    known: Sequence[float] = range(len(data.labels or ()))
    if data.classes and data.classes.unit_each:
        known = data.classes.codes
    if known and edit.values[-1] not in known:
        raise InputError("That row has no known class.")
    check_products(data.with_cells(np.array([edit.values])))
    row = len(data) if edit.kind == "add" else edit.row
    return data.with_cells(np.vstack([cells[:row], edit.values, cells[row + 1 :]]))
