"""How much CPU a running copy may use, and the pacer that keeps its long work to that."""

from collections.abc import Callable
from time import process_time, thread_time

from perceptron_lab.classroom.limits import Limits, TokenBucket
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.pacing import SLOW_LINK, Pacer

# A share is of one core. A burst is in seconds of CPU, which may be used at full speed.
SHARED_COPY_SHARE, SHARED_COPY_BURST = 0.1, 0.15  # past these, a copy asks for its own process
ALL_RUNS_SHARE, ALL_RUNS_BURST = 0.3, 0.1  # for all the runs in one shared process together
PRIVATE_COPY_BURST = 3.0
LONGEST_REST = 0.5  # seconds, so that a run in its own process is still seen to move


def budget_for_all_runs() -> TokenBucket:
    return TokenBucket(ALL_RUNS_SHARE, ALL_RUNS_BURST)


class CpuBudget:
    """What one copy has used, and how long it must now wait.

    In a shared process, long work is also charged to `all_runs`. A private process has none.
    """

    def __init__(self, limits: Limits, all_runs: TokenBucket | None) -> None:
        self.limits = limits
        self.all_runs = all_runs
        self.is_shared = all_runs is not None
        if self.is_shared:
            self.own = TokenBucket(SHARED_COPY_SHARE, SHARED_COPY_BURST)
        else:
            self.own = TokenBucket(limits.copy_share, PRIVATE_COPY_BURST)
        self.clock = thread_time if self.is_shared else process_time
        self.charged_until = self.clock()
        self.used_since_key = 0.0  # seconds

    @property
    def is_spent(self) -> bool:
        return self.own.is_empty

    def begin_turn(self) -> None:
        if self.is_shared:  # the time until now was used by other copies
            self.charged_until = self.clock()

    def charge(self, is_running: bool = False) -> None:
        """Charge the copy for the CPU that it has used since the last charge."""
        now = self.clock()
        used = now - self.charged_until
        self.charged_until = now
        self.own.spend(used)
        self.used_since_key += used
        if self.all_runs and (is_running or self.is_spent):
            self.all_runs.spend(used)

    def rest(self, is_running: bool = False) -> float:
        """The seconds to wait before more long work."""
        if not self.all_runs:
            return min(self.own.delay, LONGEST_REST)
        return max(self.own.delay, self.all_runs.delay) if is_running or self.is_spent else 0


class ThrottledPacer(Pacer):
    """Keeps long work to its budget, and stops it when nobody seems to be watching."""

    def __init__(
        self,
        lab: Lab,
        show: Callable[[Canvas], int],
        budget: CpuBudget,
        take_turn: Callable[[Callable[[], None]], None],
    ) -> None:
        """Each beat is passed to `take_turn`, which may run it or skip it."""
        super().__init__(lab, show, SLOW_LINK)
        self.budget = budget
        self.take_turn = take_turn

    def beat(self) -> None:
        self.take_turn(super().beat)

    def schedule(self, wait: float) -> None:
        lab, budget = self.lab, self.budget
        budget.charge(lab.jobs.is_playing)
        most = budget.limits.copy_run_seconds
        if lab.jobs.current and budget.used_since_key > most:
            lab.stop()
            lab.say(f"Paused: a copy gets {most:g} s of CPU for each key. `p` goes on.")
            lab.changed()
        is_long = (lab.jobs.current or lab.jobs.chore) and not self.urgent
        super().schedule(max(wait, budget.rest(lab.jobs.is_playing)) if is_long else wait)
