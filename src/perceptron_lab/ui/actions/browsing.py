"""The focus, and what arrows and enter do in the pane that has it."""

from bisect import bisect_left

from perceptron_lab.ui.actions import editing, moving, pointing, tutoring
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.views.plot import can_take_points

LIST_PANES = ("data", "weights", "log")  # in which the arrows choose a line
FAR = 10**18  # further than any list is long
LOG_LEAP = 100  # steps, for the left and right arrows
# Each key's move to the right, and down.
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
ARROWS |= {"home": (0, -FAR), "end": (0, FAR)}


def clamped(index: int, count: int) -> int:
    """Return the nearest index in a list of so many, or 0 if it is empty."""
    return max(min(index, count - 1), 0)


def focus(lab: Lab, pane: str | None) -> None:
    """Move the focus, and choose in the new pane whatever belongs to the present step."""
    if pane == lab.viewing.focus:
        return
    lab.set_focus(pane)
    if pane == "plot":
        pointing.show_cursor(lab)
    elif pane == "data" and (step := lab.last_step):
        lab.viewing.row = step.row
    elif pane == "log":
        lab.viewing.entry = lab.run.state.step, 0
        lab.viewing.stage = None


def next_pane(lab: Lab, by: int) -> None:
    """Focus the next pane or the one before. Between the last and the first, none has the focus."""
    setup, viewing = lab.run.setup, lab.viewing
    order: list[str | None] = [None, *LIST_PANES]
    if setup.learner.is_surface:
        order.remove("data")
    if viewing.focus == "plot" or (viewing.view == "plot" and can_take_points(setup)):
        order.append("plot")
    focus(lab, order[(order.index(viewing.focus) + by) % len(order)])


def escape(lab: Lab) -> None:
    """Stop or close one thing, starting with the most recent kind."""
    if lab.jobs.long_job:
        lab.stop()
        lab.say("Stopped.")
    elif lab.editor.carried is not None:
        lab.editor.carried = None
    elif lab.viewing.focus:
        lab.viewing.focus = None
    elif lab.viewing.stage:
        lab.viewing.stage = None
    elif lab.viewing.zoomed:
        lab.viewing.zoomed = False
    else:
        lab.say("There is nothing to close. `q` quits.")


def arrow(lab: Lab, right: int, down: int) -> None:
    """Move in the pane that has the focus. If none has it, the log takes it."""
    focus(lab, lab.viewing.focus or "log")
    viewing, setup = lab.viewing, lab.run.setup
    if viewing.focus == "plot":
        pointing.shift_cursor(lab, right, -down)
    elif viewing.focus == "data":
        viewing.row = clamped(viewing.row + down, len(setup.data))
        viewing.column = clamped(viewing.column + right, len(setup.data.terms))
    elif viewing.focus == "weights" and right:
        editing.nudge(lab, right)
    elif viewing.focus == "weights":
        shown = setup.problem.shown_weights
        viewing.weight = shown[clamped(bisect_left(shown, viewing.weight) + down, len(shown))]
    else:
        scroll_log(lab, down + LOG_LEAP * right)


def scroll_log(lab: Lab, by: int) -> None:
    """Scroll by steps, or by pages inside a step that is longer than the pane."""
    step, line = lab.viewing.entry
    step = min(step, lab.run.state.step)
    spot = frame_of(lab).find("entry")
    has_more_lines = spot is not None and spot.value
    page = max(spot.height - 1, 1) if spot else 1
    goal = min(max(step + by, 1), lab.run.state.step)
    if by == 1 and has_more_lines:
        lab.viewing.entry = step, line + page
    elif by == -1 and line:
        lab.viewing.entry = step, max(line - page, 0)
    elif goal != step:
        lab.viewing.entry = goal, 0
    else:
        lab.say(f"The log {'begins' if by < 0 else 'ends'} here.")


def enter(lab: Lab) -> None:
    """Go on with a lesson, or else go to or edit whatever is chosen in the focused pane."""
    if lab.tutor and (not lab.viewing.focus or (lab.tutor.done and lab.viewing.focus == "plot")):
        tutoring.go_on(lab)
    elif lab.viewing.focus == "log":
        step, _ = lab.viewing.entry
        moving.go(lab, min(step, lab.run.state.step))
        lab.viewing.focus = None
    elif lab.viewing.focus == "weights":
        editing.ask_weight(lab)
    elif lab.viewing.focus == "data":
        editing.ask_row(lab, lab.viewing.row if len(lab.run.setup.data) else None)
    elif lab.viewing.focus == "plot" and lab.editor.carried is not None:
        pointing.carry(lab)
    elif lab.viewing.focus == "plot":
        pointing.add(lab, positive=True)
    else:
        lab.say("`space` steps. `enter` works in a pane: choose one with `tab`.")
