"""Every key, as data: the help and the manual are made from this table."""

from functools import partial

from perceptron_lab.ui.actions import (
    browsing,
    configuring,
    editing,
    moving,
    pointing,
    predicting,
    staging,
    switching,
    tutoring,
    viewing,
)
from perceptron_lab.ui.actions.help import open_help
from perceptron_lab.ui.lab import Key
from perceptron_lab.ui.setting_up.book import list_forms
from perceptron_lab.ui.setting_up.data import open_picker
from perceptron_lab.ui.setting_up.formulas import ask_formulas
from perceptron_lab.ui.setting_up.settings import open_settings

STEP, SET_UP, LOOK, EDIT, LEARN, APP = "Step", "Set up", "Look", "Edit", "Learn", "App"

# A key with no help is not listed, because the help of the one before it covers it.
KEYS = [
    Key(("space", "pagedown"), STEP, "One step", predicting.step),
    Key(("b", "pageup"), STEP, "One step back", moving.back),
    Key((".",), STEP, "One stage on, inside a step", predicting.stage),
    Key((",",), STEP, "One stage back", staging.back),
    Key(("u",), STEP, "On to the next update", moving.to_update),
    Key(("e",), STEP, "On to the epoch's end", moving.to_epoch),
    Key(("f",), STEP, "On to the finish", moving.finish),
    Key(("p",), STEP, "Run or pause", moving.play_or_pause),
    Key(("+", "="), STEP, "Faster", partial(moving.change_speed, by=1)),
    Key(("-",), STEP, "Slower", partial(moving.change_speed, by=-1)),
    Key(("g",), STEP, "Go to a step", moving.ask_step),
    Key(("r",), STEP, "Reset to the start", moving.reset),
    Key(("d",), SET_UP, "Choose data", open_picker),
    Key(("s",), SET_UP, "Settings", open_settings),
    Key(("F",), SET_UP, "Edit the rule's formulas", ask_formulas),
    Key(("B",), SET_UP, "My book says…", list_forms),
    *(
        Key((str(k),), SET_UP, name.capitalize(), partial(configuring.choose_learner, name=name))
        for k, name in enumerate(configuring.LEARNERS, 1)
    ),
    Key(("v",), LOOK, "The next view", viewing.next_view),
    Key(("V",), LOOK, "List the views", viewing.list_views),
    Key(("A",), LOOK, "Choose the plot's axes", viewing.choose_axes),
    Key(("y",), LOOK, "Choose the next unit", partial(viewing.choose_unit, by=1)),
    Key(("Y",), LOOK, "", partial(viewing.choose_unit, by=-1)),
    Key(("k",), LOOK, "Pin this run, to compare", viewing.pin),
    Key(("tab",), LOOK, "Next pane; arrows move in it", partial(browsing.next_pane, by=1)),
    Key(("shift+tab",), LOOK, "", partial(browsing.next_pane, by=-1)),
    *(
        Key((name,), LOOK, "", partial(browsing.arrow, right=right, down=down))
        for name, (right, down) in browsing.ARROWS.items()
    ),
    Key(("enter",), LOOK, "Go to or edit what is chosen", browsing.enter),
    Key(("z",), LOOK, "Zoom a pane", viewing.zoom),
    Key(("#",), LOOK, "All digits, or about four", viewing.switch_digits),
    Key(("T",), LOOK, "Light or dark theme", viewing.switch_theme),
    Key(("D",), LOOK, "Fine, block or ASCII lines", viewing.next_drawing),
    Key(("a",), EDIT, "Change α from here on", editing.ask_alpha),
    Key(("w",), EDIT, "Type the weights", editing.ask_weights),
    Key(("]",), EDIT, "Nudge a weight up", partial(editing.nudge, way=1)),
    Key(("[",), EDIT, "Nudge a weight down", partial(editing.nudge, way=-1)),
    Key(("c",), EDIT, "A cursor on the plot", pointing.toggle_cursor),
    Key(("n",), EDIT, "Add a point with f = 1", partial(pointing.add, positive=True)),
    Key(("N",), EDIT, "Add one of the other class", partial(pointing.add, positive=False)),
    Key(("m",), EDIT, "Move a point", pointing.carry),
    Key(("o",), EDIT, "Give it another class", pointing.relabel),
    Key(("x", "delete"), EDIT, "Delete it", pointing.delete),
    Key(("X",), EDIT, "Classify a new point", editing.ask_new_point),
    Key(("l",), LEARN, "Lessons", tutoring.list_lessons),
    Key(("i",), LEARN, "Predict mode, on or off", predicting.toggle),
    Key(("h",), LEARN, "A hint, in a lesson", tutoring.hint),
    Key((">",), LEARN, "Skip the page", partial(tutoring.turn, by=1)),
    Key(("<",), LEARN, "Back a page", partial(tutoring.turn, by=-1)),
    Key(("R",), LEARN, "Start the page again", partial(tutoring.turn, by=0)),
    Key(("escape",), APP, "Close, or stop long work", browsing.escape),
    Key(("?", "f1"), APP, "Help", open_help),
    Key(("q", "ctrl+c"), APP, "Quit", switching.leave),
]
