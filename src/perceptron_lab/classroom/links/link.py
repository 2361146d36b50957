"""One student's screen and keyboard, whatever carries them. Both directions have a limit.

The network would silently queue a megabyte of frames for a slow student. So now and then a link
asks the far end to acknowledge what it has drawn, and sends no frame while too much is outstanding.
"""

import asyncio
from abc import ABC, abstractmethod
from time import monotonic
from typing import Protocol

from perceptron_lab.classroom.display import Buttons, Display, Size
from perceptron_lab.classroom.limits import Limits, TokenBucket
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.controls import Input
from perceptron_lab.ui.pacing import SLOW_LINK

OUTPUT_BURST = 30_000  # bytes that may go at once
ACK_AFTER = 12_000  # bytes outstanding, at which an acknowledgement is requested
MOST_OUTSTANDING = 32_000  # bytes, past which the link is behind
MOST_TYPED = 32  # characters that fingers could send at once

# These are in seconds.
CHECK_INTERVAL = 0.04  # for a link that is behind, or flooding
ACK_TIMEOUT = 5.0
FLOOD_SILENCE = 0.5  # after which a flood is taken to be over
RESIZE_DELAY = 0.05  # a dragged window passes through many sizes


class Listener(Protocol):
    """The seat that a link reports to."""

    def receive(self, given: Input) -> None: ...
    def flooded(self) -> None: ...
    def resized(self) -> None: ...
    def caught_up(self) -> None: ...
    def link_lost(self) -> None: ...


class Link(ABC):
    """What an SSH channel and a WebSocket have in common."""

    is_browser = False
    has_buttons = False

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.loop = asyncio.get_running_loop()
        self.listener: Listener | None = None  # from when the seat is taken until the link ends
        self.phrase = ""  # which leads back to its seat
        self.style = TerminalStyle()
        self.window: Size = (80, 24)
        self.is_resizing = False

        self.input_budget = TokenBucket(limits.input_rate, limits.input_burst)
        self.flooded_until = 0.0

        self.output_budget = TokenBucket(SLOW_LINK, OUTPUT_BURST)
        self.bytes_sent = 0
        self.bytes_drawn: int | None = None  # None if the far end does not acknowledge
        self.awaited_ack: int | None = None  # the bytes sent when the open request was made
        self.ack_requested_at = 0.0
        self.is_behind = False

    @abstractmethod
    def write(self, text: str) -> None: ...

    @abstractmethod
    def write_ack_request(self) -> None:
        """Ask the far end to answer once it has drawn all so far. Its answer calls `got_ack`."""

    @property
    @abstractmethod
    def has_unsent_output(self) -> bool: ...

    @abstractmethod
    def pause_input(self, seconds: float) -> None: ...

    @abstractmethod
    def begin(self) -> None:
        """Prepare the far end for frames, now that the link has a seat."""

    @abstractmethod
    def switch(self, to_copy: bool) -> None:
        """Prepare the far end for frames from the student's copy, or from the teacher."""

    @abstractmethod
    def show_buttons(self, buttons: Buttons) -> None: ...

    @abstractmethod
    def end(self, words: str, work: str = "") -> None:
        """Close the link with some last words. `work` is a saved experiment, to be kept."""

    def lost(self) -> None:
        listener, self.listener = self.listener, None
        if listener:
            listener.link_lost()

    # The window.

    @property
    def display(self) -> Display:
        width, height = self.window
        size = min(width, self.limits.columns), min(height, self.limits.rows)
        return Display(size, self.style, self.is_browser, self.has_buttons)

    def resize(self, window: Size) -> None:
        self.window = window
        if not self.is_resizing:
            self.is_resizing = True
            self.loop.call_later(RESIZE_DELAY, self.finish_resizing)

    def finish_resizing(self) -> None:
        self.is_resizing = False
        if self.listener:
            self.listener.resized()

    # Input.

    def accepts_input(self, length: int) -> bool:
        """Whether input of this length, which has just come, may be used.

        All of a flood is dropped, since the tail of a long paste must not be taken for keys.
        """
        was_flooded = monotonic() < self.flooded_until
        is_flood = self.input_budget.is_empty or (was_flooded and length > MOST_TYPED)
        if is_flood:
            self.flooded_until = monotonic() + FLOOD_SILENCE
            self.input_budget = TokenBucket(self.limits.input_rate, self.limits.input_burst)
            self.pause_input(CHECK_INTERVAL)
            if self.listener and not was_flooded:
                self.listener.flooded()
        return not (is_flood or was_flooded)

    def deliver(self, given: Input) -> None:
        if self.listener:
            self.listener.receive(given)

    # Output.

    @property
    def is_ready(self) -> bool:
        """Whether a frame that was sent now would be seen soon."""
        outstanding = 0 if self.bytes_drawn is None else self.bytes_sent - self.bytes_drawn
        has_backlog = outstanding > MOST_OUTSTANDING or self.has_unsent_output
        return not (has_backlog or self.output_budget.is_empty)

    def send(self, text: str) -> None:
        """Write, and count what was written. If the link falls behind, it says when it recovers."""
        if not self.listener:
            return
        size = len(text.encode())
        self.write(text)
        self.bytes_sent += size
        self.output_budget.spend(size)
        self.request_ack_if_due()
        if not self.is_behind and not self.is_ready:
            self.is_behind = True
            self.loop.call_later(CHECK_INTERVAL, self.check_if_caught_up)

    def request_ack_if_due(self) -> None:
        if self.awaited_ack is None and self.bytes_sent - (self.bytes_drawn or 0) > ACK_AFTER:
            self.request_ack()

    def request_ack(self) -> None:
        self.awaited_ack = self.bytes_sent
        self.ack_requested_at = monotonic()
        self.write_ack_request()

    @property
    def is_ack_overdue(self) -> bool:
        return monotonic() - self.ack_requested_at > ACK_TIMEOUT

    def got_ack(self) -> None:
        if self.awaited_ack is not None:
            self.bytes_drawn = self.awaited_ack
            self.awaited_ack = None
        if self.listener:
            self.request_ack_if_due()

    def check_if_caught_up(self) -> None:
        if not self.listener:
            return
        if self.is_ready:
            self.is_behind = False
            self.listener.caught_up()
            return
        if self.bytes_drawn is not None and self.is_ack_overdue:
            self.request_ack()  # the last one may have been lost
        self.loop.call_later(CHECK_INTERVAL, self.check_if_caught_up)
