"""Work that a key has started, done a slice at a time between frames."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, TypeVar

from perceptron_lab.errors import InputError
from perceptron_lab.work import SLICE, Background, Work

T = TypeVar("T")
SPEEDS = (1, 2, 5, 10, 30, 100, 1000, 10_000, 100_000, 1_000_000, None)  # steps a second
POLL = 0.02  # seconds between looks at work on other threads


@dataclass
class Job:
    queue: deque[Work[object]]  # its parts that have not begun
    doing: str  # what the header calls it
    brief: bool = False  # a later step waits for it, rather than stops it
    rest_until: float = 0.0
    began: float = field(default_factory=perf_counter)

    def __post_init__(self) -> None:
        self.work = self.in_turn()

    def in_turn(self) -> Work[None]:
        while self.queue:
            yield from self.queue.popleft()

    @property
    def clock(self) -> str:
        """A sign of life, once it has taken a while."""
        seconds = perf_counter() - self.began
        return f" {seconds:.1f} s" if seconds > 0.5 else ""


def advance(work: Work[object], resting: Callable[[], bool]) -> bool:
    """Whether it finished."""
    deadline = perf_counter() + 2 * SLICE
    return not any(perf_counter() > deadline or resting() for _ in work)


@dataclass
class Jobs:
    """All the work that is under way for one screen."""

    speed: int = 2  # of SPEEDS
    current: Job | None = None
    chore: Work[object] | None = None  # what a pane needs done before it can be drawn in full
    awaited: list[Background[Any]] = field(default_factory=list)

    @property
    def is_playing(self) -> bool:
        return self.current is not None and self.current.doing == "running"

    @property
    def due(self) -> Job | None:
        return self.current if self.current and self.current.rest_until <= perf_counter() else None

    @property
    def wait(self) -> float | None:
        """The seconds until there is more to do, if there ever is."""
        waits = [0.0] if self.chore else [POLL] if self.awaited else []
        if self.current:
            waits.append(max(self.current.rest_until - perf_counter(), 0))
        return min(waits, default=None)

    def add(self, work: Work[object], doing: str, brief: bool) -> bool:
        """Whether it begins now. Brief work waits its turn behind other brief work."""
        if brief and self.current and self.current.brief:
            self.current.queue.append(work)
            return False
        self.stop()
        self.current = Job(deque([work]), doing, brief)
        return True

    def stop(self) -> None:
        if self.current:
            self.current.work.close()
        self.current = self.chore = None

    def advance(self, job: Job, refuse: Callable[[InputError], None]) -> bool:
        """Whether it has ended, with no other job in its place."""
        try:
            finished = advance(job.work, lambda: job.rest_until > perf_counter())
        except InputError as error:
            finished = True
            refuse(error)
        if not finished or self.current is not job:
            return False
        self.current = None
        return True

    def want(self, chore: Work[object]) -> None:
        self.chore = self.chore or chore

    def advance_chore(self) -> bool:
        """Whether one has just been finished."""
        if not self.chore or not advance(self.chore, lambda: False):
            return False
        self.chore = None
        return True

    def result_of(self, later: Background[T]) -> T | None:
        """If it is not ready, it is awaited. No thread is started here."""
        if later.quick or later.results or later.fault:
            return later.peek()
        if later not in self.awaited:
            self.awaited.append(later)
        return None

    def results_have_come(self) -> bool:
        """Also starts the threads that are newly awaited."""
        for later in self.awaited:
            if later.thread is None:
                with suppress(Exception):  # it is raised again for whoever asks for the result
                    later.peek()
        before, self.awaited = self.awaited, [later for later in self.awaited if later.pending]
        return len(self.awaited) < len(before)
