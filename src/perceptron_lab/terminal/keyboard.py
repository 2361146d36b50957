"""From what a terminal sends to keys, clicks and pastes, however the bytes are split on the way."""

import re
from collections.abc import Callable, Iterable
from time import monotonic

from textual import events
from textual.constants import ESCAPE_DELAY
from textual.message import Message

from perceptron_lab.terminal.textual_internals import XTermParser

ESC = "\x1b"
UNFINISHED = re.compile(r"\x1b(O|\[[0-?]{0,40}\$?)?\Z")  # the start of an escape sequence
LATE_TAIL = re.compile(r"\[([0-?]|[A-Z]\Z)")  # the rest of one, whose ESC has come alone
REPLY = re.compile(r"\x1b\[[0-?]*[nc]")  # status and identity, which Textual would take for keys
PATIENCE = 1.0  # seconds for the rest of a sequence to arrive
LONGEST_PASTE = 1_000_000  # characters


class InputParser:
    """Textual's parser, given only whole sequences."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self.clock, self.heard_at = clock, clock()
        self.forget()

    def forget(self) -> None:
        """For when input was lost, perhaps the end of a paste."""
        self.parser, self.unfinished, self.unspent = XTermParser(), "", 0
        self.escape_came_alone = False

    def feed(self, text: str) -> list[Message]:
        found = self.tick()
        is_soon = self.clock() - self.heard_at < PATIENCE
        if self.escape_came_alone and is_soon and LATE_TAIL.match(text):
            text = ESC + text
        text = REPLY.sub("", self.unfinished + text)
        end = start.start() if (start := UNFINISHED.search(text)) else len(text)
        self.unfinished, self.heard_at, self.escape_came_alone = text[end:], self.clock(), False
        self.unspent += end
        return found + (self.parse(self.parser.feed(text[:end])) if end else [])

    def tick(self) -> list[Message]:
        """Call after a silence, which alone tells the escape key from the start of a sequence."""
        found, silence = self.parse(self.parser.tick()), self.clock() - self.heard_at
        if self.unfinished == ESC and silence >= ESCAPE_DELAY:
            self.unfinished, self.escape_came_alone = "", True
            found.append(events.Key("escape", ESC))
        elif silence >= PATIENCE:
            self.unfinished = ""
        return found

    def parse(self, parsing: Iterable[Message]) -> list[Message]:
        try:
            found = list(parsing)
        except (ValueError, ArithmeticError, LookupError):  # a malformed sequence has broken it
            self.parser = XTermParser()
            return []
        self.unspent = 0 if found else self.unspent
        if self.unspent > LONGEST_PASTE:
            self.forget()
        return found
