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
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.dialogs.dialog import Form, Menu, Notice, Prompt
from perceptron_lab.ui.keys import KEYS, STEP
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of

LEFT, MIDDLE, RIGHT = 1, 2, 3


class Input(NamedTuple):
    """A key, a paste or a use of the mouse, as a plain value that can be sent or replayed."""

    action: str  # a name in ACTIONS
    arguments: tuple[Any, ...] = ()

    @property
    def key(self) -> str | None:
        return self.arguments[0] if self.action == "press" else None


def new_lab(opened: Opened | Experiment, style: TerminalStyle) -> Lab:
    """With the keys that anyone may have. None of them opens a file."""
    opened = opened if isinstance(opened, Opened) else Opened(opened)
    lab = Lab(Run(opened.experiment), list(KEYS), style, watchers=[tutoring.watch])
    lab.saving.as_saved = opened.experiment
    lab.viewing.view = switching.first_view(opened.experiment.setup)
    lab.start(switching.show(lab, opened), "seeking")
    return lab


@contextmanager
def answering(lab: Lab) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        lab.refuse(error)
    lab.changed()


def press(lab: Lab, key: str) -> None:
    """`key` is the character typed, or a name such as space, enter or ctrl+c."""
    with answering(lab):
        lab.message = lab.message if lab.dialogs else []  # a dialog may have been hiding it
        if key == "ctrl+c" and lab.dialogs:
            asked = isinstance(top := lab.dialogs[-1], Menu) and top.asks_to_quit
            lab.dialogs, lab.quiz.question, lab.closed = [], None, asked
            if not asked:
                switching.leave(lab)
        elif lab.dialogs:
            press_in_dialog(lab, key)
        elif tutoring.takes(lab, key):
            tutoring.go_on(lab, key)
        elif found := next((each for each in lab.keys if key in each.names), None):
            lab.editor.carried = (
                None if found.group == STEP else lab.editor.carried
            )  # rows may come and go
            found.action(lab)
        elif len(key) == 1:
            lab.message = [
                (f"{key} does nothing. ", "text"),
                ("?", "key"),
                (" lists the keys.", "text"),
            ]


def press_in_dialog(lab: Lab, key: str) -> None:
    dialog = lab.dialogs[-1]
    if isinstance(dialog, Notice) and (hidden := frame_of(lab).find("hidden lines")):
        dialog.top = min(dialog.top, hidden.value)
    dialog.error = "" if not isinstance(dialog, Prompt) or key == "enter" else dialog.error
    if closing := dialog.press(key):
        lab.dialogs.remove(dialog)
        try:
            closing()
        except InputError:
            if isinstance(dialog, Prompt | Form):
                lab.dialogs.append(dialog)
            if isinstance(dialog, Prompt):
                dialog.caret = dialog.caret if dialog.complete else None
                dialog.rejected = dialog.text or None
            raise


def paste(lab: Lab, text: str) -> None:
    """Only into a prompt or a form: as keys, a paste could do anything."""
    with answering(lab):
        dialog = lab.dialogs[-1] if lab.dialogs else None
        if isinstance(dialog, Prompt):
            dialog.insert(clean(text[:100_000]))
        elif isinstance(dialog, Form):
            dialog.error = ""
            dialog.paste(text[:100_000])


def resize(lab: Lab, width: int, height: int) -> None:
    lab.size, lab.frame = (width, height), None


def click(lab: Lab, x: int, y: int, button: int = LEFT) -> None:
    spots = {spot.kind: spot for spot in frame_of(lab).spots if spot.covers(x, y)}
    if lab.dialogs:
        if isinstance(menu := lab.dialogs[-1], Menu) and "item" in spots:
            menu.at = spots["item"].value
            press(lab, "enter")
        elif isinstance(form := lab.dialogs[-1], Form) and "field" in spots:
            form.at, lab.frame = spots["field"].value, None
        return
    if "key" in spots and any(spots["key"].value in key.names for key in lab.keys):
        press(lab, spots["key"].value)
        return
    with answering(lab):
        lab.message = []
        if lab.quiz.question:
            return
        if (page := spots.get("page")) and lab.viewing.view == "plot":
            pointing.pressed(lab, page.value, x - page.x, y - page.y, button)
        elif "step" in spots:
            moving.go(lab, spots["step"].value)
        elif "unit" in spots:
            lab.viewing.unit = spots["unit"].value
        elif "row" in spots:
            lab.viewing.focus, lab.editor.carried, lab.viewing.row = (
                "data",
                None,
                spots["row"].value,
            )
        elif "weight" in spots:
            lab.viewing.focus, lab.editor.carried, lab.viewing.weight = (
                "weights",
                None,
                spots["weight"].value,
            )


def drag(lab: Lab, x: int, y: int, released: bool) -> None:
    if lab.editor.carried is not None and not lab.dialogs and (page := frame_of(lab).find("page")):
        with answering(lab):
            pointing.dragged(lab, page.value, x - page.x, y - page.y, released)


def scroll(lab: Lab, x: int, y: int, by: int) -> None:
    panes = [
        spot.value for spot in frame_of(lab).spots if spot.kind == "pane" and spot.covers(x, y)
    ]
    if not lab.dialogs and panes in ([], ["plot"], ["rule"]):
        return
    if not lab.dialogs:
        browsing.focus(lab, panes[0])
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
