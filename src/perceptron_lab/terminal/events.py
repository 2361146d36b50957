"""Textual's events, turned into the input that a lab takes."""

from typing import TypeGuard

from textual import events
from textual.message import Message

from perceptron_lab.terminal.textual_internals import MODIFIER_FUNCTIONAL_KEYS
from perceptron_lab.ui.controls import Input

# The kitty keyboard protocol also reports keys that type nothing.
SILENT_KEYS = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock", "num_lock", "scroll_lock", "print_screen"}


def is_keystroke(event: Message) -> TypeGuard[events.Key]:
    """Whether it is a key, and not a bare Shift or Alt, nor a desktop shortcut such as Cmd+C."""
    if not isinstance(event, events.Key):
        return False
    name = event.key.rpartition("+")[2]
    return name not in SILENT_KEYS and "super+" not in event.key


def key_name(event: events.Key) -> str:
    """Return the character that was typed, or a name such as space, enter or ctrl+c."""
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return "space" if event.character == " " else event.character
    return event.key


def input_of(event: Message) -> Input | None:
    """Return the input that an event stands for, or None if a lab has no use for it."""
    if is_keystroke(event):
        return Input("press", (key_name(event),))
    if isinstance(event, events.Paste):
        return Input("paste", (event.text,))
    if not isinstance(event, events.MouseEvent):
        return None
    x, y = event.screen_x, event.screen_y
    if isinstance(event, events.MouseDown):
        return Input("click", (x, y, event.button))
    if isinstance(event, events.MouseUp | events.MouseMove) and event.button:
        return Input("drag", (x, y, isinstance(event, events.MouseUp)))
    if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
        return Input("scroll", (x, y, 1 if isinstance(event, events.MouseScrollDown) else -1))
    return None
