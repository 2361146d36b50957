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
from perceptron_lab.views.plot import can_take_points
from perceptron_lab.views.spans import round_up

LEFT, MIDDLE, RIGHT = 1, 2, 3  # the mouse's buttons
MOUSE_HELP = (
    "Click to add ●, right-click to add ○ or relabel, drag to move, middle-click to delete."
)
CLICK_REACH = (1.5, 0.5)  # cells across and up, within which a click is on a point


def axes_of(lab: Lab) -> Axes:
    """Return the axes of the plot as it is now drawn."""
    if not (spot := frame_of(lab).find("page")):
        raise InputError("The window is too small for a cursor.")
    axes: Axes = spot.value
    return axes


def places(lab: Lab) -> Floats:
    """Return where each row is drawn."""
    setup = lab.run.setup
    return np.column_stack([setup.data.values, setup.problem.F])[:, :2]


def cursor_steps(axes: Axes) -> Floats:
    """Return how far the cursor moves across and up: round amounts, of about a cell or more."""
    return np.array([round_up(0.85 * size) for size in axes.cell])


def rounded(axes: Axes, place: Floats) -> tuple[float, float]:
    """Return the nearest place on the page at which the cursor can stand."""
    step = cursor_steps(axes)
    lows, highs = np.array([axes.across, axes.up]).T
    least, most = np.ceil(lows / step + 1e-6), np.floor(highs / step - 1e-6)
    multiples = np.clip((place / step).round(), least, most)
    x, y = (float(f"{value:.14g}") + 0.0 for value in multiples * step)  # 0.3, and never −0
    return x, y


def row_near(lab: Lab, place: tuple[float, float], reach: Floats) -> int | None:
    """Return the nearest row, if it is within reach both across and up."""
    distances = np.abs((places(lab) - place) / reach).max(axis=1)
    return int(distances.argmin()) if distances.min(initial=2) <= 1 + 1e-9 else None


def row_at_cursor(lab: Lab) -> int | None:
    axes = axes_of(lab)
    return row_near(lab, lab.editor.cursor, np.maximum(cursor_steps(axes) / 2, axes.cell))


def pointed_row(lab: Lab) -> int:
    """Return the row that is chosen in the table, or that is under the cursor."""
    if lab.viewing.focus == "data" and len(lab.run.setup.data):
        return lab.viewing.row
    if lab.viewing.focus != "plot":
        raise InputError("First choose a point: c for a cursor on the plot, or tab for the table.")
    if (row := row_at_cursor(lab)) is None:
        raise InputError("There is no point under the cursor.")
    return row


def delete(lab: Lab) -> None:
    editing.delete(lab, pointed_row(lab))


def relabel(lab: Lab) -> None:
    editing.relabel(lab, pointed_row(lab))


def show_cursor(lab: Lab) -> None:
    """Put the cursor where it last was or, if that is off the page, in the middle."""
    if not can_take_points(lab.run.setup):
        raise InputError("A place on this plot does not give a whole row. Use the table: tab.")
    lab.viewing.view = lab.viewing.focus = "plot"
    lab.frame = None
    axes = axes_of(lab)
    _, _, on_page = axes.cells(*lab.editor.cursor)
    place = lab.editor.cursor if on_page.all() else np.mean([axes.across, axes.up], axis=1)
    put_cursor(lab, rounded(axes, np.array(place)))


def toggle_cursor(lab: Lab) -> None:
    if lab.viewing.focus == "plot":
        lab.set_focus(None)
    else:
        show_cursor(lab)


def put_cursor(lab: Lab, place: tuple[float, float]) -> None:
    """Move the cursor, and say where it is."""
    lab.editor.cursor = place
    said = f"Cursor at {vector(place, 12)}"
    if lab.editor.carried is not None:
        said += f", carrying row {lab.editor.carried + 1}"
    elif (row := row_at_cursor(lab)) is not None:
        said += f", on row {row + 1}"
    lab.message = [(f"{said}.", "text")]


def shift_cursor(lab: Lab, right: int, up: int) -> None:
    axes = axes_of(lab)
    put_cursor(lab, rounded(axes, lab.editor.cursor + cursor_steps(axes) * (right, up)))


def row_for_cursor(lab: Lab, code: float) -> tuple[float, ...]:
    """Return the cells of a row at the cursor. If the data have classes, `code` is its class."""
    data = lab.run.setup.data
    return (*lab.editor.cursor[: len(data.inputs)], code) if data.classes else lab.editor.cursor


def add(lab: Lab, positive: bool) -> None:
    """Add a point at the cursor. If there is no cursor, ask for its numbers."""
    if lab.viewing.focus == "plot":
        classes = lab.run.setup.data.classes
        code = classes.codes[1 if positive else 0] if classes else 0
        editing.make_edit(lab, Edit(0, "add", row_for_cursor(lab, code)))
    else:
        editing.ask_row(lab, None)


def carry(lab: Lab) -> None:
    """Pick a point up, or put it down."""
    if lab.viewing.focus == "data":
        editing.ask_row(lab, pointed_row(lab))
    elif (row := lab.editor.carried) is None:
        lab.editor.carried = pointed_row(lab)
        put_cursor(lab, lab.editor.cursor)
    else:
        code = float(lab.run.setup.data.cells[row, -1])
        editing.make_edit(lab, Edit(0, "change", row_for_cursor(lab, code), row))


def click(lab: Lab, axes: Axes, column: int, line: int, button: int) -> None:
    """Act on a click in the plot. The first only brings the cursor, so a stray one is harmless."""
    had_cursor = lab.viewing.focus == "plot"
    lab.set_focus("plot")
    place = axes.centre_of(column, line)
    row = row_near(lab, place, np.array(axes.cell) * CLICK_REACH)
    x, y = rounded(axes, np.array(place)) if row is None else places(lab)[row].tolist()
    put_cursor(lab, (x, y))
    if button == LEFT:
        lab.editor.carried = row
    if not had_cursor:
        lab.say(MOUSE_HELP)
    elif row is None:
        if button != MIDDLE:
            add(lab, positive=button == LEFT)
    elif button == MIDDLE:
        editing.delete(lab, row)
    elif button != LEFT:
        editing.relabel(lab, row)


def drag(lab: Lab, axes: Axes, column: int, line: int, released: bool) -> None:
    """Carry a point with the mouse. A slip of one column does not count as a move."""
    if (row := lab.editor.carried) is None:
        return
    (x,), (y,), _ = axes.cells(*places(lab)[row])
    moved = abs(column - x) > 1 or line != y
    if moved:
        put_cursor(lab, rounded(axes, np.array(axes.centre_of(column, line))))
    if released and moved:
        carry(lab)
    elif released:
        lab.editor.carried = None
