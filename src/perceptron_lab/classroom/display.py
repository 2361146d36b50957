"""What passes between a student's screen and the class, whether by SSH or by a browser."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from perceptron_lab.ui.cells.terminal_style import TerminalStyle

Size = tuple[int, int]


@dataclass(frozen=True)
class Display:
    size: Size
    style: TerminalStyle
    is_browser: bool = False
    has_buttons: bool = False  # as a touch screen does, under the frame


class Input(NamedTuple):
    """A key, a paste or a move of the mouse: a function of ui/controls.py, and its arguments."""

    action: str
    arguments: tuple[Any, ...] = ()

    @property
    def key(self) -> str | None:
        return self.arguments[0] if self.action == "press" else None


def press(key: str) -> Input:
    return Input("press", (key,))


class Buttons(NamedTuple):
    """What a touch screen offers in place of keys."""

    keys: tuple[tuple[str, str], ...] = ()  # a key's name, and the label of its button
    choices: tuple[str, ...] = ()  # of a question, for the keys 1, 2, …
    chosen: int = 0  # from 1
    entry: str = ""  # the label of a field to type in, if there is one


def with_other_letters(style: TerminalStyle) -> TerminalStyle:
    return replace(style, ascii=not style.ascii, ascii_by_choice=not style.ascii)


def fits(size: Size, window: Size) -> bool:
    return size[0] <= window[0] and size[1] <= window[1]
