"""Textual's input events, passed on to a lab."""

from typing import TypeGuard

from textual import events
from textual.message import Message

from perceptron_lab.terminal.textual_internals import MODIFIER_FUNCTIONAL_KEYS
from perceptron_lab.ui import controls
from perceptron_lab.ui.lab import Lab

# The kitty keyboard protocol also reports keys that type nothing.
SILENT_KEYS = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock", "num_lock", "scroll_lock", "print_screen"}


def is_keystroke(event: Message) -> TypeGuard[events.Key]:
    """Not a bare Shift or Alt, nor a shortcut of the desktop's such as Cmd+C."""
    if not isinstance(event, events.Key):
        return False
    name = event.key.rpartition("+")[2]
    return name not in SILENT_KEYS and "super+" not in event.key


def key_name(event: events.Key) -> str:
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return "space" if event.character == " " else event.character
    return event.key


def deliver(lab: Lab, event: Message) -> None:
    if is_keystroke(event):
        controls.press(lab, key_name(event))
    elif isinstance(event, events.Paste):
        controls.paste(lab, event.text)
    elif isinstance(event, events.MouseDown):
        controls.click(lab, event.screen_x, event.screen_y, event.button)
    elif isinstance(event, events.MouseUp | events.MouseMove) and event.button:
        controls.drag(lab, event.screen_x, event.screen_y, isinstance(event, events.MouseUp))
    elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
        by = 1 if isinstance(event, events.MouseScrollDown) else -1
        controls.scroll(lab, event.screen_x, event.screen_y, by)
