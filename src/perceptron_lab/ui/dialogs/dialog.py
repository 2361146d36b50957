"""The four kinds of dialog, and what keys do in each.

A dialog's `press` returns None if it stays open. If the key closes it, `press` returns what to do
once it has closed. That, like any callback of a dialog, may raise an InputError.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import clean
from perceptron_lab.ui.cells.canvas import Canvas

LONGEST = 20_000  # characters in a prompt
MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}
FORM_MOVES = {
    "up": -1, "shift+tab": -1, "down": 1, "tab": 1, "enter": 1, "pageup": -10, "pagedown": 10,
}  # fmt: skip
Text = Callable[[Canvas], list[Line]]  # lines, given the canvas that they must fit


def do_nothing() -> None:
    """Stand in for a callback, when closing a dialog is all that is wanted."""


class Typing:
    """A line of text, and the keys that edit it."""

    text: str
    caret: int | None  # None while the text is only an offer, which typing replaces

    def edit(self, key: str) -> None:
        text = self.text
        at = len(text) if self.caret is None else self.caret
        places = {"left": max(at - 1, 0), "right": at + 1, "home": 0, "end": len(text)}
        if key in places:
            self.caret = min(places[key], len(text))
        elif key == "backspace":
            self.text, self.caret = text[: places["left"]] + text[at:], places["left"]
        elif key == "delete":
            self.text, self.caret = text[:at] + text[at + 1 :], at
        elif key == "ctrl+u":
            self.text, self.caret = "", 0
        elif key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)

    def insert(self, typed: str) -> None:
        text, at = ("", 0) if self.caret is None else (self.text, self.caret)
        if len(text) + len(typed) > LONGEST:  # a part of it could be a wrong number
            raise InputError(f"That is too long: the limit is {LONGEST:,} characters.")
        self.text, self.caret = text[:at] + typed + text[at:], at + len(typed)


@dataclass(eq=False)
class Prompt(Typing):
    """A line to type on, under the panes."""

    label: str
    accept: Callable[[str], None]
    text: str = ""
    about: Line = field(default_factory=list)
    complete: Callable[[str], str] | None = None
    cancel: Callable[[], None] | None = None
    hints: str = "`enter` accept  `esc` cancel"
    error: str = ""
    caret: int | None = None
    rejected: str | None = None  # the text that was last refused

    def reject(self) -> None:
        """Mark the text as refused. Typing then replaces it, unless it is a path to be mended."""
        self.rejected = self.text or None
        if not self.complete:
            self.caret = None

    def press(self, key: str) -> Callable[[], None] | None:

        if key == "enter":
            return lambda: self.accept(self.text.strip())
        if key == "escape":
            return self.cancel or (do_nothing)
        if key == "tab" and self.complete:
            self.text = self.complete(self.text)
            self.caret = len(self.text)
        else:
            self.edit(key)
        return None


@dataclass(eq=False)
class Field(Typing):
    """One line of a form."""

    label: str
    text: str = ""
    blank: str = ""  # shown while it is empty
    choices: Sequence[str] = ()  # if there are any, the arrows choose among them
    ink: str = "strong"
    caret: int | None = None

    def fill(self, text: str) -> Field:
        """Set the text, with the caret at its end. Return the field."""
        self.text, self.caret = text, len(text)
        return self

    def edit(self, key: str) -> None:
        if not self.choices:
            super().edit(key)
        elif by := {"left": -1, "right": 1, "space": 1}.get(key):
            self.text = self.choices[(self.choices.index(self.text) + by) % len(self.choices)]


class Form(ABC):
    """Several lines to type on, with notes beneath that follow what is typed."""

    hints = "`enter` next line, or accept  `↑↓` move  `esc` cancel"
    width = 80
    note_lines = 2  # kept for the notes, so that the form holds still

    def __init__(self, title: str, fields: list[Field]) -> None:
        self.title = title
        self.fields = fields
        self.at = 0  # the field that has the caret
        self.error = ""

    @abstractmethod
    def accept(self) -> None: ...

    @abstractmethod
    def notes(self, area: Canvas) -> list[Line]: ...

    def changed(self, field: Field) -> None:  # noqa: B027
        """Hear that a field's text has changed."""

    def is_finished(self) -> bool:
        """Whether enter accepts the form, rather than moves down a line."""
        return self.at == len(self.fields) - 1

    def press(self, key: str) -> Callable[[], None] | None:
        if key == "escape":
            return do_nothing
        if key == "enter" and self.is_finished():
            return self.accept
        if by := FORM_MOVES.get(key):
            self.at = min(max(self.at + by, 0), len(self.fields) - 1)
            return None
        field = self.fields[self.at]
        before = field.text
        field.edit(key)
        if field.text != before:
            self.changed(field)
        return None

    def paste(self, text: str) -> None:
        field = self.fields[self.at]
        if not field.choices:
            field.insert(clean(text))
            self.changed(field)


@dataclass(frozen=True)
class Item:
    """One line of a menu."""

    label: str
    choose: Callable[[], None]
    detail: Line = field(default_factory=list)
    key: str = ""  # chooses it at once
    about: str = ""  # shown while it is selected
    others: Mapping[str, Callable[[], None]] = field(default_factory=dict)  # keys, while selected
    stays: bool = False  # the menu stays open


@dataclass(eq=False)
class Menu:
    """A list to choose from. Its items are asked for afresh each time, so they may change."""

    title: str
    items: Callable[[], list[Item]]
    at: int = 0
    above: Text | None = None  # stands over the items
    hints: str = "`↑↓` move  `enter` choose  `esc` close"
    width: int = 72
    error: str = ""
    asks_to_quit: bool = False  # ctrl+c then says yes

    def press(self, key: str) -> Callable[[], None] | None:
        items = self.items()
        self.at = min(max(self.at + MOVES.get(key, 0), 0), len(items) - 1)
        if key in ("escape", "q"):
            return do_nothing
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
    """Some text to read. A key that does not scroll it closes it."""

    title: str
    text: Text
    width: int = 78
    top: int = 0  # the first line on show
    error: str = ""

    def press(self, key: str) -> Callable[[], None] | None:
        if key not in MOVES and key != "space":
            return do_nothing
        self.top = max(self.top + MOVES.get(key, 10), 0)
        return None


Dialog = Prompt | Form | Menu | Notice


def paragraph(text: str, ink: str = "text") -> Text:
    """Return a dialog's text, to be wrapped when its width is known."""
    return lambda area: area.wrap([(text, ink)])


def confirmation(title: str, text: str, yes: str, go_on: Callable[[], None], no: str) -> Menu:
    """Return a question with two answers. Enter alone gives the safe one, which is no."""
    items = [Item(no, do_nothing, key="n"), Item(yes, go_on, key="y")]
    return Menu(title, lambda: items, above=paragraph(text), hints="`y` yes  `n` no", width=56)
