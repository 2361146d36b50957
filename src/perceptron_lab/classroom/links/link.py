"""One student's screen and keyboard, whatever carries them. Both directions have a limit."""

import asyncio
from abc import ABC, abstractmethod
from time import monotonic
from typing import Protocol

from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.display import Buttons, Display, Input, Size
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.pacing import SLOW_LINK

BURST = 30_000  # bytes that may go at once
ASK_AFTER, BACKLOG = 12_000, 32_000  # bytes sent that the far end is not known to have drawn
TYPED = 32  # characters at once, past which it was not fingers that sent them
POLL = 0.04  # seconds between looks at a link that is behind, or flooding
ASK_AGAIN = 5.0  # seconds of waiting for the far end to say what it has drawn
QUIET, SETTLE = 0.5, 0.05  # seconds after which a flood, or a resize, is taken to be over


class Listener(Protocol):
    def receive(self, given: Input) -> None: ...
    def flooded(self) -> None: ...
    def resized(self) -> None: ...
    def caught_up(self) -> None: ...
    def link_lost(self) -> None: ...


class Link(ABC):
    is_browser = has_buttons = False

    def __init__(self, limits: Limits) -> None:
        self.limits, self.loop = limits, asyncio.get_running_loop()
        self.listener: Listener | None = None  # from when the seat is taken until the link ends
        self.window: Size = (80, 24)
        self.style = TerminalStyle()
        self.phrase = ""  # which leads back to its seat

        self.input = Allowance(limits.input_rate, limits.input_burst)
        self.deaf_until = 0.0
        self.is_settling = False

        self.output = Allowance(SLOW_LINK, BURST)
        self.sent = 0
        self.drawn: int | None = None  # None if the far end has never said
        self.asked: int | None = None  # how much had been sent at the open question
        self.asked_at = 0.0
        self.is_behind = False

    @abstractmethod
    def write(self, text: str) -> None: ...

    @abstractmethod
    def ask_if_drawn(self) -> None:
        """The answer is to come to `answered`, once all that was written before is drawn."""

    @property
    @abstractmethod
    def has_unsent_output(self) -> bool: ...

    @abstractmethod
    def pause_input(self, seconds: float) -> None: ...

    @abstractmethod
    def begin(self) -> None:
        """The seat is taken."""

    @abstractmethod
    def switch(self, to_copy: bool) -> None:
        """The frames that follow come from the student's copy, or from the teacher."""

    @abstractmethod
    def offer(self, buttons: Buttons) -> None: ...

    @abstractmethod
    def end(self, words: str, work: str = "") -> None:
        """`work` is a saved experiment, for the student to keep."""

    @property
    def display(self) -> Display:
        size = min(self.window[0], self.limits.columns), min(self.window[1], self.limits.rows)
        return Display(size, self.style, self.is_browser, self.has_buttons)

    def resize(self, window: Size) -> None:
        """A dragged window has many sizes on its way."""
        self.window = window
        if not self.is_settling:
            self.is_settling = True
            self.loop.call_later(SETTLE, self.settled)

    def settled(self) -> None:
        self.is_settling = False
        if self.listener:
            self.listener.resized()

    def may_pass_on(self, length: int) -> bool:
        """Not until a flood is over: the tail of a long paste must not be taken for keys."""
        is_deaf = monotonic() < self.deaf_until
        if not self.input.wait and not (is_deaf and length > TYPED):
            return not is_deaf
        self.deaf_until = monotonic() + QUIET
        self.input = Allowance(self.limits.input_rate, self.limits.input_burst)
        self.pause_input(POLL)
        if self.listener and not is_deaf:
            self.listener.flooded()
        return False

    def pass_on(self, given: Input) -> None:
        if self.listener:
            self.listener.receive(given)

    @property
    def is_ready(self) -> bool:
        """Whether a frame sent now would be seen soon.

        The network would queue a megabyte without a word, so the far end itself is asked.
        """
        has_backlog = self.drawn is not None and self.sent - self.drawn > BACKLOG
        return not (has_backlog or self.output.wait or self.has_unsent_output)

    def send(self, text: str) -> None:
        if not self.listener:
            return
        size = len(text.encode())
        self.write(text)
        self.sent += size
        self.output.spend(size)
        self.keep_track()
        if not self.is_behind and not self.is_ready:
            self.is_behind = True
            self.loop.call_later(POLL, self.look_again)

    def keep_track(self) -> None:
        if self.asked is None and self.sent - (self.drawn or 0) > ASK_AFTER:
            self.ask()

    def ask(self) -> None:
        self.asked, self.asked_at = self.sent, monotonic()
        self.ask_if_drawn()

    def answered(self) -> None:
        if self.asked is not None:
            self.drawn, self.asked = self.asked, None
        if self.listener:
            self.keep_track()

    def look_again(self) -> None:
        if not self.listener:
            return
        if self.is_ready:
            self.is_behind = False
            self.listener.caught_up()
            return
        if self.drawn is not None and monotonic() - self.asked_at > ASK_AGAIN:
            self.ask()  # an answer may have been lost
        self.loop.call_later(POLL, self.look_again)

    def lost(self) -> None:
        listener, self.listener = self.listener, None
        if listener:
            listener.link_lost()
