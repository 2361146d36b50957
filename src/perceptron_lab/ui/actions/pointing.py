"""A cursor on the plot, which adds, moves, deletes and relabels points."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.text import vector
from perceptron_lab.ui.actions import editing
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.views.plot import has_places
from perceptron_lab.views.spans import round_up


def axes_of(lab: Lab) -> Axes:
    if not (spot := frame_of(lab).find("page")):
        raise InputError("The window is too small for a cursor.")
    axes: Axes = spot.value
    return axes


def places(lab: Lab) -> Floats:
    """Where each row is drawn."""
    setup = lab.run.setup
    return np.column_stack([setup.data.values, setup.problem.F])[:, :2]


def gaps(axes: Axes) -> Floats:
    """The cursor moves by round amounts, of a cell or more."""
    return np.array([round_up(0.85 * size) for size in axes.cell])


def rounded(axes: Axes, place: Floats) -> tuple[float, float]:
    gap, ends = gaps(axes), np.array([axes.across, axes.up]).T
    least, most = np.ceil(ends[0] / gap + 1e-6), np.floor(ends[1] / gap - 1e-6)
    x, y = (float(f"{v:.14g}") + 0.0 for v in np.clip((place / gap).round(), least, most) * gap)
    return x, y


def row_near(lab: Lab, place: tuple[float, float], reach: Floats) -> int | None:
    distances = np.abs((places(lab) - place) / reach).max(axis=1)
    return int(distances.argmin()) if distances.min(initial=2) <= 1 + 1e-9 else None


def row_at_cursor(lab: Lab) -> int | None:
    axes = axes_of(lab)
    return row_near(lab, lab.editor.cursor, np.maximum(gaps(axes) / 2, axes.cell))


def pointed_row(lab: Lab) -> int:
    """The row that x and o act on."""
    if lab.viewing.focus == "data" and len(lab.run.setup.data):
        return lab.viewing.row
    if lab.viewing.focus != "plot":
        raise InputError("First choose a point: c for a cursor on the plot, or tab for the table.")
    if (row := row_at_cursor(lab)) is None:
        raise InputError("There is no point under the cursor.")
    return row


def begin(lab: Lab) -> None:
    if not has_places(lab.run.setup):
        raise InputError("A place on this plot does not give a whole row. Use the table: tab.")
    lab.viewing.view, lab.viewing.focus, lab.frame = "plot", "plot", None
    axes = axes_of(lab)
    inside = axes.cells(*lab.editor.cursor)[2][0]
    put(
        lab,
        rounded(
            axes, np.array(lab.editor.cursor if inside else np.mean([axes.across, axes.up], 1))
        ),
    )


def toggle(lab: Lab) -> None:
    if lab.viewing.focus == "plot":
        lab.viewing.focus = lab.editor.carried = None
    else:
        begin(lab)


def put(lab: Lab, place: tuple[float, float]) -> None:
    lab.editor.cursor, row = place, lab.editor.carried
    row = row_at_cursor(lab) if row is None else row
    on = (
        ""
        if row is None
        else f", {'on' if lab.editor.carried is None else 'carrying'} row {row + 1}"
    )
    lab.message = [(f"Cursor at {vector(place, 12)}{on}.", "text")]


def shift(lab: Lab, right: int, up: int) -> None:
    axes = axes_of(lab)
    put(lab, rounded(axes, lab.editor.cursor + gaps(axes) * (right, up)))


def row_for_cursor(lab: Lab, code: float) -> tuple[float, ...]:
    data = lab.run.setup.data
    return (*lab.editor.cursor[: len(data.inputs)], code) if data.classes else lab.editor.cursor


def add(lab: Lab, positive: bool) -> None:
    if lab.viewing.focus != "plot":
        return editing.ask_row(lab, None)
    classes = lab.run.setup.data.classes
    return editing.make(
        lab, Edit(0, "add", row_for_cursor(lab, classes.codes[positive] if classes else 0))
    )


def carry(lab: Lab) -> None:
    """Pick a point up, or put it down."""
    if lab.viewing.focus == "data":
        editing.ask_row(lab, pointed_row(lab))
    elif (row := lab.editor.carried) is None:
        lab.editor.carried = pointed_row(lab)
        put(lab, lab.editor.cursor)
    else:
        code = float(lab.run.setup.data.cells[row, -1])
        editing.make(lab, Edit(0, "change", row_for_cursor(lab, code), row))


def pressed(lab: Lab, axes: Axes, column: int, line: int, button: int) -> None:
    """The first click only brings the cursor, so that a stray one edits nothing."""
    place, active = axes.centre_of(column, line), lab.viewing.focus == "plot"
    row = row_near(lab, place, np.array(axes.cell) * (1.5, 0.5))
    lab.viewing.view, lab.viewing.focus, lab.editor.carried = "plot", "plot", None
    x, y = rounded(axes, np.array(place)) if row is None else places(lab)[row].tolist()
    put(lab, (x, y))
    if not active:
        lab.say(
            "Click to add ●, right-click to add ○ or relabel, drag to move, middle-click to delete."
        )
    elif row is None and button != 2:
        add(lab, button == 1)
    elif row is not None and button != 1:
        (editing.delete if button == 2 else editing.relabel)(lab, row)
    if row is not None and button == 1:
        lab.editor.carried = row


def dragged(lab: Lab, axes: Axes, column: int, line: int, released: bool) -> None:
    if (row := lab.editor.carried) is None:
        return
    (x,), (y,), _ = axes.cells(*places(lab)[row])
    moved = abs(column - x) > 1 or line != y
    if moved:
        put(lab, rounded(axes, np.array(axes.centre_of(column, line))))
    if released and moved:
        carry(lab)
    elif released:
        lab.editor.carried = None
