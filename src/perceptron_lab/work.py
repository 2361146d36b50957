"""Long work, done a few milliseconds at a time so that it can be watched and stopped.

Such work is a generator: it yields whenever it may be paused, and returns its result.
"""

import threading
from collections.abc import Callable, Generator
from contextvars import ContextVar

type Work[T] = Generator[None, None, T]
SLICE = 0.004  # seconds between pauses
# Work that cannot pause may still call this with the share of it that is done, from 0 to 1.
on_progress: ContextVar[Callable[[float], None]] = ContextVar("progress", default=lambda _: None)


def complete[T](work: Work[T]) -> T:
    """Do all of the work now, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


class Background[T]:
    """Work that cannot pause. It runs on a thread of its own, from when it is first wanted.

    A `quick` job needs no thread. It is done at once, by whoever first asks for its result.
    """

    def __init__(self, job: Callable[[], T], quick: bool = False) -> None:
        self.job = job
        self.quick = quick
        self.thread: threading.Thread | None = None
        self.results: list[T] = []  # empty until the job is done, since a result may be None
        self.error: Exception | None = None
        self.share_done: float | None = None  # if the job reports it through `on_progress`

    @property
    def is_ready(self) -> bool:
        """Whether `peek` would give the job's outcome, with no thread to wait for."""
        return self.quick or bool(self.results) or self.error is not None

    @property
    def pending(self) -> bool:
        """Whether its thread is at work."""
        return self.thread is not None and self.thread.is_alive()

    def start(self) -> None:
        """Begin the job, unless it has begun already."""
        if self.quick and not self.results:
            self._run()
        elif not self.quick and self.thread is None:
            self.thread = threading.Thread(target=self._run_on_thread, daemon=True)
            self.thread.start()

    def peek(self) -> T | None:
        """Start the job, and return its result if that is ready. This never waits."""
        self.start()
        if self.error:
            raise self.error
        return self.results[0] if self.results else None

    def wait(self) -> Work[T]:
        """Start the job, and pause until it has a result."""
        self.start()
        while self.thread and self.pending:
            self.thread.join(SLICE)
            yield
        if self.error:
            raise self.error
        return self.results[0]

    def _run(self) -> None:
        try:
            self.results.append(self.job())
        except Exception as error:  # raised again for whoever asks for the result
            self.error = error

    def _run_on_thread(self) -> None:
        on_progress.set(self._note_progress)
        self._run()

    def _note_progress(self, share: float) -> None:
        self.share_done = share
