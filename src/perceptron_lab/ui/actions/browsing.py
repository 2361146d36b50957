"""The focus, and what arrows and enter do in the pane that has it."""

from bisect import bisect_left

from perceptron_lab.ui.actions import editing, moving, pointing, tutoring
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.views.plot import has_places

FAR = 10**18
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
ARROWS |= {"home": (0, -FAR), "end": (0, FAR)}


def focus(lab: Lab, pane: str | None) -> None:
    if pane == lab.viewing.focus:
        return
    lab.viewing.focus, lab.editor.carried = pane, None
    if pane == "plot":
        pointing.begin(lab)
    elif pane == "data" and (step := lab.last_step):
        lab.viewing.row = step.row
    elif pane == "log":
        lab.viewing.entry, lab.viewing.stage = (lab.run.state.step, 0), None


def next_pane(lab: Lab, by: int) -> None:
    cursor = has_places(lab.run.setup) and lab.viewing.view == "plot"
    order = [None, *(() if lab.run.setup.learner.is_surface else ["data"]), "weights", "log"]
    order += ["plot"] if cursor or lab.viewing.focus == "plot" else []
    focus(lab, order[(order.index(lab.viewing.focus) + by) % len(order)])


def escape(lab: Lab) -> None:
    if lab.jobs.current and not lab.jobs.current.brief:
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
    """With no pane in focus, the arrows scroll the log."""
    focus(lab, lab.viewing.focus or "log")
    run = lab.run
    if lab.viewing.focus == "plot":
        pointing.shift(lab, right, -down)
    elif lab.viewing.focus == "data":
        lab.viewing.row = max(min(lab.viewing.row + down, len(run.setup.data) - 1), 0)
        lab.viewing.column = max(min(lab.viewing.column + right, len(run.setup.data.terms) - 1), 0)
    elif lab.viewing.focus == "weights" and right:
        editing.nudge(lab, right)
    elif lab.viewing.focus == "weights":
        shown = run.setup.problem.shown_weights
        at = bisect_left(shown, lab.viewing.weight) + down
        lab.viewing.weight = shown[max(min(at, len(shown) - 1), 0)]
    else:
        scroll_log(lab, down + 100 * right)


def scroll_log(lab: Lab, by: int) -> None:
    """By steps, and by pages within a step that is longer than the pane."""
    step, line = min(lab.viewing.entry[0], lab.run.state.step), lab.viewing.entry[1]
    spot = frame_of(lab).find("entry")
    page = max(spot.height - 1, 1) if spot else 1
    if by == 1 and spot and spot.value:
        lab.viewing.entry = step, line + page
    elif by == -1 and line:
        lab.viewing.entry = step, max(line - page, 0)
    elif (goal := min(max(step + by, 1), lab.run.state.step)) != step:
        lab.viewing.entry = goal, 0
    else:
        lab.say(f"The log {'begins' if by < 0 else 'ends'} here.")


def enter(lab: Lab) -> None:
    if lab.tutor and (not lab.viewing.focus or (lab.tutor.done and lab.viewing.focus == "plot")):
        tutoring.go_on(lab)
    elif lab.viewing.focus == "log":
        moving.go(lab, min(lab.viewing.entry[0], lab.run.state.step))
        lab.viewing.focus = None
    elif lab.viewing.focus == "weights":
        editing.ask_weight(lab)
    elif lab.viewing.focus == "data":
        editing.ask_row(lab, lab.viewing.row if len(lab.run.setup.data) else None)
    elif lab.viewing.focus == "plot" and lab.editor.carried is not None:
        pointing.carry(lab)
    elif lab.viewing.focus == "plot":
        pointing.add(lab, True)
    else:
        lab.say("`space` steps. `enter` works in a pane: choose one with `tab`.")
