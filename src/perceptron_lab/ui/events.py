"""Textual's input events, passed on to a lab."""

from collections.abc import Iterable

from textual import events
from textual.message import Message

from perceptron_lab.ui import controls
from perceptron_lab.ui.lab import Lab


def parsed(parsing: Iterable[Message]) -> list[Message] | None:
    """None if Textual's parser has choked on a malformed sequence, and must be replaced."""
    try:
        return list(parsing)
    except (ValueError, ArithmeticError, LookupError):
        return None


def key_name(event: events.Key) -> str:
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return "space" if event.character == " " else event.character
    return event.key


def deliver(lab: Lab, event: Message) -> None:
    if isinstance(event, events.Key):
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
