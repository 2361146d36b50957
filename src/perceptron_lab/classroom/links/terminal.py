"""What is said to a student's terminal, other than frames, and how its answers are read."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Callable, Mapping

from textual.constants import ESCAPE_DELAY
from textual.message import Message

from perceptron_lab.terminal.events import input_of
from perceptron_lab.terminal.keyboard import InputParser
from perceptron_lab.ui.cells.terminal_style import TerminalStyle, colours_of, has_braille
from perceptron_lab.ui.controls import Input

MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l\x1b[?1000l"
# A screen of its own, with no cursor, no wrapping, and pastes marked as pastes.
ENTER_APP = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
LEAVE_APP = f"{MOUSE_OFF}\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
# A terminal answers a request for its status once it has drawn all that came before.
ACK_REQUEST, ACK = "\x1b[5n", "\x1b[0n"
HOW_TO_OPEN = "Paste it into a file such as mine.toml, and open that with perceptron-lab."
DASHES = "# " + "-" * 56  # a comment, so it does no harm if it is selected too


def style_for(term: str, environment: Mapping[str, str], client: str) -> TerminalStyle:
    """The style that suits a student's terminal. With no locale, it is taken to have Unicode."""
    locales = (environment.get(name) for name in ("LC_ALL", "LC_CTYPE", "LANG"))
    locale = next(filter(None, locales), "utf")
    known = {**environment, "TERM": term}
    braille = has_braille(known) and not re.search("Windows|PuTTY", client)
    return TerminalStyle(colours_of(known), ascii="utf" not in locale.lower(), braille=braille)


def with_returns(text: str) -> str:
    """Text for a raw terminal, in which a line feed alone does not return the cursor."""
    return text.replace("\n", "\r\n")


def for_selecting(text: str) -> str:
    """A saved experiment between lines of dashes, to be selected and copied by hand."""
    lines = text.count("\n")
    return (
        "\nYour experiment is between the lines.\n"
        f"{DASHES}\n{text}{DASHES}\n"
        f"Your experiment is the {lines:,} lines above, between the dashes.\n"
        f"{HOW_TO_OPEN}\n"
    )


def to_clipboard(text: str) -> str:
    """The sequence (OSC 52) that asks a terminal to put this text on the clipboard."""
    return f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"


class Keyboard:
    """Turns what a terminal sends into keys, clicks and pastes."""

    def __init__(self, handle: Callable[[Input], None]) -> None:
        self.handle = handle
        self.timer: asyncio.TimerHandle | None = None
        self.parser = InputParser()

    def forget(self) -> None:
        """Drop any half-read sequence or paste, because input has been lost."""
        self.parser.forget()

    def feed(self, text: str) -> None:
        self.deliver(self.parser.feed(text))
        if self.timer:
            self.timer.cancel()
        # Only a silence tells the escape key from the start of a sequence.
        self.timer = asyncio.get_running_loop().call_later(
            ESCAPE_DELAY + 0.02, lambda: self.deliver(self.parser.tick())
        )

    def deliver(self, parsed: list[Message]) -> None:
        for given in filter(None, map(input_of, parsed)):
            self.handle(given)
