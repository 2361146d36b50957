"""What keeps a copy from troubling other copies, or the teacher's machine."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import parent_process
from time import process_time, thread_time

from perceptron_lab import limits as sizes
from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.rules import compiling
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.pacing import SLOW_LINK, Pacer

SHARED_NICENESS, PRIVATE_NICENESS = 3, 19
BELOW_NORMAL, IDLE_PRIORITY = 0x4000, 0x40  # their like on Windows
SHARED_MEMORY = 3  # times a private process's
SPRINT = 3.0  # seconds of CPU that a copy in its own process may use at full speed
LONGEST_REST = 0.5  # seconds, so that a run in its own process is still seen to move
LIGHT_SHARE, LIGHT_BURST = 0.1, 0.15  # of a core, and in seconds: past these a copy is heavy
POOL_SHARE, POOL_BURST = 0.3, 0.1  # for all the runs in a shared process together


def confine(limits: Limits, is_shared: bool) -> None:
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in 1, 2:  # these are the teacher's terminal
        os.dup2(silence, stream)
    sizes.CELLS, sizes.WEIGHTS = limits.copy_cells, limits.copy_weights
    compiling.is_allowed = not is_shared  # compiling would hold up every copy for a second
    sys.setswitchinterval(0.0005)  # and a solver's thread must not either
    threading.Thread(target=end_with_server, daemon=True).start()
    if sys.platform == "win32":
        import ctypes

        this_process, priority = ctypes.c_void_p(-1), BELOW_NORMAL if is_shared else IDLE_PRIORITY
        ctypes.windll.kernel32.SetPriorityClass(this_process, priority)
    else:
        import resource

        os.nice(SHARED_NICENESS if is_shared else PRIVATE_NICENESS)
        memory = limits.copy_megabytes * 10**6 * (SHARED_MEMORY if is_shared else 1)
        bounds = {resource.RLIMIT_CORE: (0, 0), resource.RLIMIT_DATA: (memory, memory)}
        if not is_shared:
            bounds[resource.RLIMIT_CPU] = limits.copy_seconds, limits.copy_seconds + 1
        for kind, bound in bounds.items():
            with suppress(ValueError, OSError):  # a lower limit is in force, or macOS refuses
                resource.setrlimit(kind, bound)


def end_with_server() -> None:
    """Even if the main thread is stuck."""
    if server := parent_process():
        server.join()
        os._exit(0)


def shared_allowance() -> Allowance:
    return Allowance(POOL_SHARE, POOL_BURST)


class CpuBudget:
    """What one copy has used, and how long it must now wait."""

    def __init__(self, limits: Limits, pool: Allowance | None) -> None:
        self.limits, self.pool, self.is_shared = limits, pool, pool is not None
        share = (LIGHT_SHARE, LIGHT_BURST) if pool else (limits.copy_share, SPRINT)
        self.own = Allowance(*share)
        self.clock = thread_time if pool else process_time
        self.counted, self.since_key = self.clock(), 0.0

    def begin_turn(self) -> None:
        if self.is_shared:  # the time until now was other copies'
            self.counted = self.clock()

    def count(self, is_running: bool = False) -> None:
        used, self.counted = self.clock() - self.counted, self.clock()
        self.own.spend(used)
        self.since_key += used
        if self.pool and (is_running or self.own.wait):
            self.pool.spend(used)

    def rest(self, is_running: bool) -> float:
        """Seconds before more long work."""
        if not self.pool:
            return min(self.own.wait, LONGEST_REST)
        return max(self.own.wait, self.pool.wait) if is_running or self.own.wait else 0


class ThrottledPacer(Pacer):
    """Keeps long work to its budget, and stops it when nobody seems to be watching."""

    def __init__(
        self,
        lab: Lab,
        show: Callable[[Canvas], int],
        budget: CpuBudget,
        take_turn: Callable[[Callable[[], None]], None],
    ) -> None:
        super().__init__(lab, show, SLOW_LINK)
        self.budget, self.take_turn = budget, take_turn

    def beat(self) -> None:
        self.take_turn(super().beat)

    def schedule(self, wait: float) -> None:
        lab, budget = self.lab, self.budget
        budget.count(lab.jobs.is_playing)
        if lab.jobs.current and budget.since_key > (most := budget.limits.copy_run_seconds):
            lab.stop()
            lab.say(f"Paused: a copy gets {most:g} s of CPU for each key. `p` goes on.")
            lab.changed()
        is_long = (lab.jobs.current or lab.jobs.chore) and not self.urgent
        super().schedule(max(wait, budget.rest(lab.jobs.is_playing)) if is_long else wait)
