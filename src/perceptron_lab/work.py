"""Long work, done a few milliseconds at a time so that it can be watched and stopped.

Such work is a generator: it yields whenever it may be paused, and returns its result.
"""

import threading
from collections.abc import Callable, Generator
from contextvars import ContextVar
from typing import Generic, TypeVar

T = TypeVar("T")
Work = Generator[None, None, T]
SLICE = 0.004  # seconds between pauses
# Work that cannot pause may still call this with the share of it that is done, from 0 to 1.
on_progress: ContextVar[Callable[[float], None]] = ContextVar("progress", default=lambda _: None)


def complete(work: Work[T]) -> T:
    """Do all of it now."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


class Background(Generic[T]):
    """Work that cannot pause, so it runs on a thread of its own, from when it is first wanted."""

    def __init__(self, job: Callable[[], T], quick: bool = False) -> None:
        self.job, self.quick = job, quick  # a quick job needs no thread
        self.thread: threading.Thread | None = None
        self.results: list[T] = []
        self.fault: Exception | None = None

    def run(self) -> None:
        try:
            self.results.append(self.job())
        except Exception as error:  # raised again for whoever asks for the result
            self.fault = error

    def peek(self) -> T | None:
        """The result, if it is ready. Never waits."""
        if self.quick and not self.results:
            self.run()
        elif not self.quick and self.thread is None:
            self.thread = threading.Thread(target=self.run, daemon=True)
            self.thread.start()
        if self.fault:
            raise self.fault
        return self.results[0] if self.results else None

    @property
    def pending(self) -> bool:
        return self.thread is not None and self.thread.is_alive()

    def wait(self) -> Work[T]:
        self.peek()
        while self.thread and self.pending:
            self.thread.join(SLICE)
            yield
        self.peek()
        return self.results[0]
