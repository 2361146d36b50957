"""The three kinds of dialog, and what keys do in each. A callback may raise InputError."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.canvas import Canvas

LONGEST = 20_000  # characters in a prompt
MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}
Text = Callable[[Canvas], list[Line]]  # lines, given the canvas that they must fit


@dataclass(eq=False)
class Prompt:
    """A line to type on, under the panes."""

    label: str
    accept: Callable[[str], None]
    text: str = ""
    about: Line = field(default_factory=list)
    complete: Callable[[str], str] | None = None
    cancel: Callable[[], None] | None = None
    hints: str = "`enter` accept  `esc` cancel"
    error: str = ""
    caret: int | None = None  # None while the text is only an offer, which typing replaces

    def press(self, key: str) -> Callable[[], None] | None:
        """Returns what to do once the dialog has closed, if this key closes it."""
        text, at = self.text, len(self.text) if self.caret is None else self.caret
        places = {"left": max(at - 1, 0), "right": at + 1, "home": 0, "end": len(text)}
        if key == "enter":
            return lambda: self.accept(text.strip())
        if key == "escape":
            return self.cancel or (lambda: None)
        if key in places:
            self.caret = min(places[key], len(text))
        elif key == "backspace":
            self.text, self.caret = text[: places["left"]] + text[at:], places["left"]
        elif key == "delete":
            self.text, self.caret = text[:at] + text[at + 1 :], at
        elif key == "ctrl+u":
            self.text, self.caret = "", 0
        elif key == "tab" and self.complete:
            self.text = self.complete(text)
            self.caret = len(self.text)
        elif key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)
        return None

    def insert(self, typed: str) -> None:
        text, at = ("", 0) if self.caret is None else (self.text, self.caret)
        if len(text) + len(typed) > LONGEST:  # a part of it could be a wrong number
            self.error = f"That is too long: the limit is {LONGEST:,} characters."
        else:
            self.text, self.caret = text[:at] + typed + text[at:], at + len(typed)


@dataclass(frozen=True)
class Item:
    label: str
    choose: Callable[[], None]
    detail: Line = field(default_factory=list)
    key: str = ""  # chooses it at once
    about: str = ""  # shown while it is selected
    others: Mapping[str, Callable[[], None]] = field(default_factory=dict)  # keys, while selected
    stays: bool = False  # the menu stays open


@dataclass(eq=False)
class Menu:
    title: str
    items: Callable[[], list[Item]]
    at: int = 0
    above: Text | None = None
    hints: str = "`↑↓` move  `enter` choose  `esc` close"
    width: int = 72
    error: str = ""
    asks_to_quit: bool = False  # ctrl+c then says yes

    def press(self, key: str) -> Callable[[], None] | None:
        items = self.items()
        self.at = min(max(self.at + MOVES.get(key, 0), 0), len(items) - 1)
        if key in ("escape", "q"):
            return lambda: None
        if named := [k for k, item in enumerate(items) if item.key == key]:
            self.at, key = named[0], "enter"
        item = items[self.at]
        if key in item.others:
            item.others[key]()
        elif key in ("enter", "space"):
            if not item.stays:
                return item.choose
            item.choose()
        elif len(key) == 1:  # on to the next that starts with this letter
            onward = [*range(self.at + 1, len(items)), *range(self.at + 1)]
            self.at = next((k for k in onward if items[k].label[:1].lower() == key), self.at)
        return None


@dataclass(eq=False)
class Notice:
    """Something to read."""

    title: str
    text: Text
    width: int = 78
    top: int = 0  # drawing keeps it within the text
    error: str = ""

    def press(self, key: str) -> Callable[[], None] | None:
        if key not in MOVES and key != "space":
            return lambda: None
        self.top = max(self.top + MOVES.get(key, 10), 0)
        return None


Dialog = Prompt | Menu | Notice


def confirmation(title: str, text: str, yes: str, go_on: Callable[[], None], no: str) -> Menu:
    """Enter alone takes the safe way."""
    items = [Item(no, lambda: None, key="n"), Item(yes, go_on, key="y")]
    hints = "`y` yes  `n` no"
    return Menu(title, lambda: items, 0, lambda on: on.wrap([(text, "text")]), hints, 56)
