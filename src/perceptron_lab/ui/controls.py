"""Turns keys, clicks and pastes into changes to a lab. Bad input ends here, as a message."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import clean
from perceptron_lab.ui.actions import browsing, moving, pointing, switching, tutoring
from perceptron_lab.ui.cells.canvas import Spot
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.dialogs.dialog import Form, Menu, Notice, Prompt
from perceptron_lab.ui.keys import KEYS, STEP
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of

LONGEST_PASTE = 100_000  # characters


class Input(NamedTuple):
    """A key, a paste or a use of the mouse, as a plain value that can be sent or replayed."""

    action: str  # a name in ACTIONS
    arguments: tuple[Any, ...] = ()

    @property
    def key(self) -> str | None:
        return self.arguments[0] if self.action == "press" else None


def new_lab(opened: Opened | Experiment, style: TerminalStyle) -> Lab:
    """Return a lab with the keys that anyone may have. None of them opens a file."""
    if isinstance(opened, Experiment):
        opened = Opened(opened)
    lab = Lab(Run(opened.experiment), list(KEYS), style, watchers=[tutoring.watch])
    lab.saving.as_saved = opened.experiment
    lab.viewing.view = switching.first_view(opened.experiment.setup)
    lab.start(switching.show(lab, opened), "seeking")
    return lab


@contextmanager
def taking_input(lab: Lab) -> Iterator[None]:
    """Show an InputError as a message, and note that the lab has changed."""
    try:
        yield
    except InputError as error:
        lab.refuse(error)
    lab.changed()


def press(lab: Lab, key: str) -> None:
    """Obey a key: the character typed, or a name such as space, enter or ctrl+c."""
    with taking_input(lab):
        if lab.dialogs:  # the message stays, since the dialog may be hiding it
            press_in_dialog(lab, key)
            return
        lab.message = []
        if tutoring.takes_key(lab, key):
            tutoring.go_on(lab, key)
        elif binding := lab.key_named(key):
            if binding.group == STEP:  # a step over an edit may add or remove rows
                lab.editor.carried = None
            binding.action(lab)
        elif len(key) == 1:
            lab.message = [(f"{key} does nothing. ", "text"), *with_keys("`?` lists the keys.")]


def press_in_dialog(lab: Lab, key: str) -> None:
    """Pass a key to the topmost dialog. A prompt or form whose entry is refused stays open."""
    dialog = lab.dialogs[-1]
    if key == "ctrl+c":
        interrupt(lab)
        return
    if isinstance(dialog, Notice) and (hidden := frame_of(lab).find("hidden lines")):
        dialog.top = min(dialog.top, hidden.value)
    if key == "enter" or not isinstance(
        dialog, Prompt
    ):  # a prompt's error stays while it is mended
        dialog.error = ""
    after_closing = dialog.press(key)
    if not after_closing:
        return
    lab.dialogs.remove(dialog)
    try:
        after_closing()
    except InputError:
        if isinstance(dialog, Prompt | Form):
            lab.dialogs.append(dialog)
        if isinstance(dialog, Prompt):
            dialog.reject()
        raise


def interrupt(lab: Lab) -> None:
    """Close every dialog and quit. If the app was asking whether to quit, that means yes."""
    top = lab.dialogs[-1]
    lab.dialogs = []
    lab.quiz.question = None
    if isinstance(top, Menu) and top.asks_to_quit:
        lab.closed = True
    else:
        switching.leave(lab)


def paste(lab: Lab, text: str) -> None:
    """Paste into a prompt or a form.

    Elsewhere it is ignored, since as keys it could do anything.
    """
    with taking_input(lab):
        dialog = lab.dialogs[-1] if lab.dialogs else None
        if isinstance(dialog, Prompt):
            dialog.insert(clean(text[:LONGEST_PASTE]))
        elif isinstance(dialog, Form):
            dialog.error = ""
            dialog.paste(text[:LONGEST_PASTE])


def resize(lab: Lab, width: int, height: int) -> None:
    lab.size = width, height
    lab.frame = None


def click(lab: Lab, x: int, y: int, button: int = pointing.LEFT) -> None:
    """Act on whatever the frame shows in this cell."""
    spots = {spot.kind: spot for spot in frame_of(lab).spots if spot.covers(x, y)}
    if lab.dialogs:
        click_in_dialog(lab, spots)
        return
    if "key" in spots and lab.key_named(spots["key"].value):
        press(lab, spots["key"].value)
        return
    with taking_input(lab):
        lab.message = []
        if lab.quiz.question:
            return
        viewing = lab.viewing
        if (page := spots.get("page")) and viewing.view == "plot":
            pointing.click(lab, page.value, x - page.x, y - page.y, button)
        elif "step" in spots:
            moving.go(lab, spots["step"].value)
        elif "unit" in spots:
            viewing.unit = spots["unit"].value
        elif "row" in spots:
            lab.set_focus("data")
            viewing.row = spots["row"].value
        elif "weight" in spots:
            lab.set_focus("weights")
            viewing.weight = spots["weight"].value


def click_in_dialog(lab: Lab, spots: dict[str, Spot]) -> None:
    dialog = lab.dialogs[-1]
    if isinstance(dialog, Menu) and "item" in spots:
        dialog.at = spots["item"].value
        press(lab, "enter")
    elif isinstance(dialog, Form) and "field" in spots:
        dialog.at = spots["field"].value
        lab.frame = None


def drag(lab: Lab, x: int, y: int, released: bool) -> None:
    """Move the point that is being carried, if there is one."""
    if lab.editor.carried is None or lab.dialogs:
        return
    if page := frame_of(lab).find("page"):
        with taking_input(lab):
            pointing.drag(lab, page.value, x - page.x, y - page.y, released)


def scroll(lab: Lab, x: int, y: int, by: int) -> None:
    """Treat the wheel as the up and down keys, in a dialog or in the pane under the pointer."""
    if not lab.dialogs:
        spots = frame_of(lab).spots
        pane = next((s.value for s in spots if s.kind == "pane" and s.covers(x, y)), None)
        if pane not in browsing.LIST_PANES:
            return
        browsing.focus(lab, pane)
        lab.frame = None
    press(lab, "down" if by > 0 else "up")


ACTIONS: dict[str, Callable[..., None]] = {
    "press": press,
    "paste": paste,
    "click": click,
    "drag": drag,
    "scroll": scroll,
}


def obey(lab: Lab, given: Input) -> None:
    """Pass any kind of input to the function that deals with it."""
    ACTIONS[given.action](lab, *given.arguments)
