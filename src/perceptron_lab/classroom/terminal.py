"""What is said to a student's terminal, other than frames, and how its answers are read."""

import asyncio
from base64 import b64encode
from collections.abc import Callable, Mapping

from textual.constants import ESCAPE_DELAY
from textual.message import Message

from perceptron_lab.ui.keyboard import InputParser
from perceptron_lab.ui.look import TerminalStyle, colours_of

MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l\x1b[?1000l"
# A screen of its own, with no cursor, no wrapping, and pastes marked as pastes.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
LEAVE = f"{MOUSE_OFF}\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
ARE_YOU_THERE, HERE = "\x1b[5n", "\x1b[0n"  # a status report, given once all before it is drawn


def look_for(term: str, environment: Mapping[str, str]) -> TerminalStyle:
    """A client that sends no locale is taken to have Unicode."""
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "utf")
    return TerminalStyle(
        colours_of({**environment, "TERM": term}), ascii="utf" not in locale.lower()
    )


def printed(text: str) -> str:
    """The student's terminal is raw, so a line feed alone would not return the cursor."""
    return text.replace("\n", "\r\n")


def to_clipboard(text: str) -> str:
    return f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"


class Keyboard:
    """Turns what a terminal sends into keys, clicks and pastes."""

    def __init__(self, handle: Callable[[Message], None]) -> None:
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

    def pass_on(self, events: list[Message]) -> None:
        for event in events:
            self.handle(event)
