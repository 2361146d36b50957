"""Work that is done a slice at a time, between frames."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple

from perceptron_lab.errors import InputError
from perceptron_lab.ui.waiting import Awaited, Chore
from perceptron_lab.work import SLICE, Background, Work

SPEEDS = (1, 2, 5, 10, 30, 100, 1000, 10_000, 100_000, 1_000_000, None)  # steps a second
POLL = 0.02  # seconds between looks at work on other threads
NOTICEABLE = 0.3  # seconds, after which a job shows its time and its progress


def speed_text(index: int) -> str:
    speed = SPEEDS[index]
    return f"{speed:,}/s" if speed else "flat out"


class BackgroundPart(NamedTuple):
    """A part of a job that runs on another thread, and what the footer calls it."""

    caption: str
    background: Background[Any]


@dataclass
class Job:
    """The work that a key has started."""

    queue: deque[Work[object]]  # its parts that have not begun
    doing: str  # what the header calls it
    brief: bool = False  # later brief work waits for it, rather than stops it
    rest_until: float = 0.0
    began: float = field(default_factory=perf_counter)
    waiting_for: BackgroundPart | None = None

    def __post_init__(self) -> None:
        self.work = self.parts_in_turn()

    def parts_in_turn(self) -> Work[None]:
        while self.queue:
            yield from self.queue.popleft()

    def is_resting(self) -> bool:
        return perf_counter() < self.rest_until

    @property
    def is_slow(self) -> bool:
        return perf_counter() - self.began > NOTICEABLE

    @property
    def clock(self) -> str:
        """The time that it has taken, once that is long enough to notice."""
        return f" {perf_counter() - self.began:.1f} s" if self.is_slow else ""


def do_slice(work: Iterator[object], is_resting: Callable[[], bool] = lambda: False) -> bool:
    """Do a few milliseconds of the work, and return whether it has finished."""
    deadline = perf_counter() + 2 * SLICE
    return not any(perf_counter() > deadline or is_resting() for _ in work)


@dataclass
class Jobs:
    """All the work that is under way for one screen."""

    speed: int = 2  # an index of SPEEDS
    current: Job | None = None
    chore: Chore | None = None  # what a pane needs done before it can be drawn in full
    awaited: list[Background[Any]] = field(default_factory=list)

    @property
    def is_playing(self) -> bool:
        return self.current is not None and self.current.doing == "running"

    @property
    def long_job(self) -> Job | None:
        """The current job, if it is one that the user can watch and stop."""
        return self.current if self.current and not self.current.brief else None

    @property
    def time_to_next(self) -> float | None:
        """The seconds until there is more to do, or None if all is done."""
        if self.chore:
            return 0.0
        waits = [POLL] if self.awaited else []
        if self.current:
            waits.append(max(self.current.rest_until - perf_counter(), 0))
        return min(waits, default=None)

    def add(self, work: Work[object], doing: str, brief: bool) -> bool:
        """Return whether the work begins now. Brief work waits behind other brief work."""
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
        """Do a slice of the job. Return whether it has ended, with no other job in its place."""
        try:
            finished = do_slice(job.work, job.is_resting)
        except InputError as error:
            finished = True
            refuse(error)
        if not finished or self.current is not job:
            return False
        self.current = None
        return True

    def in_background[T](self, caption: str, find: Callable[[], T], quick: bool = False) -> Work[T]:
        """Call `find` on another thread, as a part of the current job, and show its progress."""
        job = self.current
        assert job
        background = Background(find, quick)
        job.waiting_for = BackgroundPart(caption, background)
        try:
            return (yield from background.wait())
        finally:
            job.waiting_for = None

    def fetch(self, wanted: Iterable[Awaited]) -> None:
        """Take on what a frame or a lesson is waiting for. Chores are done one at a time."""
        for each in wanted:
            if not isinstance(each, Background):
                self.chore = self.chore or each
            elif each not in self.awaited:
                self.awaited.append(each)

    def advance_chore(self) -> bool:
        """Do a slice of the chore, and return whether that has finished it."""
        if not self.chore or not do_slice(self.chore):
            return False
        self.chore = None
        return True

    def poll_awaited(self) -> bool:
        """Start the threads that are newly awaited, and return whether any has finished."""
        for background in self.awaited:
            background.start()
        count = len(self.awaited)
        self.awaited = [background for background in self.awaited if background.pending]
        return len(self.awaited) < count
