"""Shares an event loop between a lab's work and its frames."""

import asyncio
from collections.abc import Callable
from time import perf_counter, thread_time

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import frame_of

FRAME = 1 / 30  # seconds, while a run goes by itself
SLOW_LINK = 90_000  # bytes a second, which leave room to spare on 1 Mbit/s


class Pacer:
    def __init__(self, lab: Lab, show: Callable[[Canvas], int], rate: float = 1e7) -> None:
        """`show` returns the bytes that it sent, which are kept to `rate` a second."""
        self.lab, self.show, self.rate = lab, show, rate
        self.timer: asyncio.Handle | None = None
        self.shown: Canvas | None = None
        self.urgent = True
        self.next_answer = self.next_frame = 0.0

    def wake(self) -> None:
        """Call after any input. The answer is drawn at once, unless keys come faster than that."""
        self.urgent = True
        self.schedule(0)

    def stop(self) -> None:
        if self.timer:
            self.timer.cancel()

    def schedule(self, wait: float) -> None:
        self.stop()
        self.timer = asyncio.get_running_loop().call_later(wait, self.beat)

    def beat(self) -> None:
        lab = self.lab
        if self.is_stale() and perf_counter() >= self.due():
            began, used, self.shown = perf_counter(), thread_time(), frame_of(lab)
            sent, cost = self.show(self.shown), thread_time() - used  # not the wait for a core
            self.urgent, self.next_answer = False, perf_counter() + cost
            self.next_frame = began + max(FRAME, 3 * cost, sent / self.rate)
        waits = [] if (wait := lab.tick()) is None else [wait]
        if self.is_stale():
            waits.append(max(self.due() - perf_counter(), 0))
        if waits:
            self.schedule(min(waits))

    def is_stale(self) -> bool:
        return self.lab.frame is None or self.lab.frame is not self.shown

    def due(self) -> float:
        return self.next_frame if self.lab.jobs.current and not self.urgent else self.next_answer
