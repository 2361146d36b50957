"""What passes between a student's screen and the class, whether by SSH or by a browser."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.controls import Input

Size = tuple[int, int]  # columns and rows
FLOODED = "That was too much input at once, so it was ignored."


@dataclass(frozen=True)
class Display:
    """All that must be known of a student's screen to draw on it."""

    size: Size
    style: TerminalStyle
    is_browser: bool = False
    has_buttons: bool = False  # a touch screen has them, under the frame


def press(key: str) -> Input:
    return Input("press", (key,))


class Button(NamedTuple):
    """A button on a touch screen, which stands for a key."""

    key: str
    label: str


class Buttons(NamedTuple):
    """All that a touch screen offers in place of a keyboard."""

    keys: tuple[Button, ...] = ()
    choices: tuple[str, ...] = ()  # of a question, which stand for the keys 1, 2, …
    chosen: int = 0  # counted from 1, or 0 if none is chosen
    entry: str = ""  # the label of a field to type in, if there is one


def toggle_ascii(style: TerminalStyle) -> TerminalStyle:
    """The same style, with Unicode in place of ASCII or the other way round."""
    return replace(style, ascii=not style.ascii, ascii_by_choice=not style.ascii)


def fits(size: Size, window: Size) -> bool:
    return size[0] <= window[0] and size[1] <= window[1]
