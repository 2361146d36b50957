"""What is said to a student's terminal, other than frames, and how its answers are read."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Callable, Mapping

from textual import events
from textual.constants import ESCAPE_DELAY
from textual.message import Message

from perceptron_lab.classroom.display import Input, press
from perceptron_lab.terminal.events import is_keystroke, key_name
from perceptron_lab.terminal.keyboard import InputParser
from perceptron_lab.ui.cells.terminal_style import TerminalStyle, colours_of, has_braille

MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l\x1b[?1000l"
# A screen of its own, with no cursor, no wrapping, and pastes marked as pastes.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
LEAVE = f"{MOUSE_OFF}\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
ARE_YOU_THERE, HERE = "\x1b[5n", "\x1b[0n"  # a status report, given once all before it is drawn
HOW = "Paste it into a file such as mine.toml, and open that with perceptron-lab."
RULE = "# " + "-" * 56  # a comment, so it does no harm if it is selected too


def style_for(term: str, environment: Mapping[str, str], client: str) -> TerminalStyle:
    """A client that sends no locale is taken to have Unicode."""
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "utf")
    known = {**environment, "TERM": term}
    braille = has_braille(known) and not re.search("Windows|PuTTY", client)
    return TerminalStyle(colours_of(known), ascii="utf" not in locale.lower(), braille=braille)


def printed(text: str) -> str:
    """The student's terminal is raw, so a line feed alone would not return the cursor."""
    return text.replace("\n", "\r\n")


def to_select(text: str) -> str:
    """A saved experiment, to be selected and copied by hand."""
    lines = text.count("\n")
    size = f"Your experiment is the {lines:,} lines above, between the dashes."
    return f"\nYour experiment is between the lines.\n{RULE}\n{text}{RULE}\n{size}\n{HOW}\n"


def to_clipboard(text: str) -> str:
    return f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"


class Keyboard:
    """Turns what a terminal sends into keys, clicks and pastes."""

    def __init__(self, handle: Callable[[Input], None]) -> None:
        self.handle = handle
        self.timer: asyncio.TimerHandle | None = None
        self.parser = InputParser()

    def forget(self) -> None:
        self.parser.forget()

    def feed(self, text: str) -> None:
        self.pass_on(self.parser.feed(text))
        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_later(
            ESCAPE_DELAY + 0.02, lambda: self.pass_on(self.parser.tick())
        )

    def pass_on(self, parsed: list[Message]) -> None:
        for given in filter(None, map(input_of, parsed)):
            self.handle(given)


def input_of(event: Message) -> Input | None:
    if is_keystroke(event):
        return press(key_name(event))
    if isinstance(event, events.Paste):
        return Input("paste", (event.text,))
    if not isinstance(event, events.MouseEvent):
        return None
    place = event.screen_x, event.screen_y
    if isinstance(event, events.MouseDown):
        return Input("click", (*place, event.button))
    if isinstance(event, events.MouseUp | events.MouseMove) and event.button:
        return Input("drag", (*place, isinstance(event, events.MouseUp)))
    if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
        return Input("scroll", (*place, 1 if isinstance(event, events.MouseScrollDown) else -1))
    return None
