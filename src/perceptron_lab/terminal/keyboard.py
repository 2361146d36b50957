"""Turns what a terminal sends into keys, clicks and pastes, however its bytes are split."""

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
        self.clock = clock
        self.heard_at = clock()
        self.forget()

    def forget(self) -> None:
        """Start afresh. This is for when input was lost, perhaps the end of a paste."""
        self.parser = XTermParser()
        self.unfinished = ""  # the start of a sequence, held back until the rest comes
        self.since_event = 0  # characters that have given no event yet
        self.escape_came_alone = False

    def feed(self, text: str) -> list[Message]:
        """Return the events that this text completes."""
        found = self.tick()
        is_soon = self.clock() - self.heard_at < PATIENCE
        if self.escape_came_alone and is_soon and LATE_TAIL.match(text):
            text = ESC + text
        self.heard_at = self.clock()
        self.escape_came_alone = False

        text = REPLY.sub("", self.unfinished + text)
        unfinished = UNFINISHED.search(text)
        end = unfinished.start() if unfinished else len(text)
        whole, self.unfinished = text[:end], text[end:]
        self.since_event += len(whole)
        return found + (self.parse(self.parser.feed(whole)) if whole else [])

    def tick(self) -> list[Message]:
        """Call this after a silence, which alone tells the escape key from a sequence's start."""
        found = self.parse(self.parser.tick())
        silence = self.clock() - self.heard_at
        if self.unfinished == ESC and silence >= ESCAPE_DELAY:
            self.unfinished = ""
            self.escape_came_alone = True
            found.append(events.Key("escape", ESC))
        elif silence >= PATIENCE:
            self.unfinished = ""
        return found

    def parse(self, parsing: Iterable[Message]) -> list[Message]:
        """Collect the parser's events, and replace it if bad input has broken it or stalled it."""
        try:
            found = list(parsing)
        except ValueError, ArithmeticError, LookupError:  # a malformed sequence has broken it
            self.parser = XTermParser()
            return []
        if found:
            self.since_event = 0
        elif self.since_event > LONGEST_PASTE:
            self.forget()
        return found
