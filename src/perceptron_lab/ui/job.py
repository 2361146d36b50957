"""Work that a key has started, done a slice at a time between frames."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter

from perceptron_lab.work import SLICE, Work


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
        return f" {seconds:.1f} s" * (seconds > 0.5)


def advance(work: Work[object], resting: Callable[[], bool]) -> bool:
    """Whether it finished."""
    deadline = perf_counter() + 2 * SLICE
    return not any(perf_counter() > deadline or resting() for _ in work)
