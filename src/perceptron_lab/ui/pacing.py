"""Shares an event loop between a lab's work and its frames."""

import asyncio
from collections.abc import Callable
from time import perf_counter, thread_time

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of

FRAME = 1 / 30  # seconds between frames, while a run goes by itself
DRAWING_SHARE = 1 / 3  # of the time, at most, while there is other work to do
FAST_LINK = 1e7  # bytes a second
SLOW_LINK = 90_000  # which leaves room to spare on 1 Mbit/s


class Pacer:
    """Ticks a lab, and shows its frames: at once after input, and at a steady rate during work.

    `show` returns the number of bytes that it sent, and these are kept to `rate` a second.
    """

    def __init__(self, lab: Lab, show: Callable[[Canvas], int], rate: float = FAST_LINK) -> None:
        self.lab = lab
        self.show = show
        self.rate = rate
        self.timer: asyncio.Handle | None = None
        self.shown: Canvas | None = None
        self.urgent = True  # some input has not been answered yet
        self.next_answer = 0.0  # the earliest time for a frame that answers input
        self.next_frame = 0.0  # and for one that only shows how work is going

    def wake(self) -> None:
        """Call this after any input. It is answered at once, unless keys come faster than that."""
        self.urgent = True
        self.schedule(0)

    def stop(self) -> None:
        if self.timer:
            self.timer.cancel()

    def schedule(self, wait: float) -> None:
        """Set the next beat for so many seconds from now."""
        self.stop()
        self.timer = asyncio.get_running_loop().call_later(wait, self.beat)

    def beat(self) -> None:
        """Show a frame if one is due, do a slice of work, and schedule whichever comes next."""
        if self.is_stale() and perf_counter() >= self.due():
            self.draw()
        until_work = self.lab.tick()
        waits = [] if until_work is None else [until_work]
        if self.is_stale():
            waits.append(max(self.due() - perf_counter(), 0))
        if waits:
            self.schedule(min(waits))

    def draw(self) -> None:
        began = perf_counter()
        processor_time = thread_time()  # which leaves out any wait for a core
        self.shown = frame_of(self.lab)
        sent = self.show(self.shown)
        cost = thread_time() - processor_time
        self.urgent = False
        self.next_answer = perf_counter() + cost
        self.next_frame = began + max(FRAME, cost / DRAWING_SHARE, sent / self.rate)

    def is_stale(self) -> bool:
        """Whether the lab has changed since its frame was last shown."""
        return self.lab.frame is None or self.lab.frame is not self.shown

    def due(self) -> float:
        """Return the earliest time for the next frame."""
        return self.next_frame if self.lab.jobs.current and not self.urgent else self.next_answer
