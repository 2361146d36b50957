"""What keeps a copy's process from troubling the teacher's machine."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import parent_process
from time import process_time

from perceptron_lab import limits as sizes
from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.pacing import SLOW_LINK, Pacer

NICENESS = 10
BELOW_NORMAL = 0x4000  # its like on Windows
SPRINT = 3.0  # seconds of CPU that a copy may use at full speed


def confine(limits: Limits) -> None:
    """This process is one student's alone, so its limits are the student's."""
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in 1, 2:  # these are the teacher's terminal
        os.dup2(silence, stream)
    sizes.CELLS, sizes.WEIGHTS = limits.copy_cells, limits.copy_weights
    threading.Thread(target=end_with_server, daemon=True).start()
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, BELOW_NORMAL)
    else:
        import resource

        os.nice(NICENESS)
        memory, seconds = limits.copy_megabytes * 10**6, limits.copy_seconds
        for kind, bounds in [
            (resource.RLIMIT_CORE, (0, 0)),
            (resource.RLIMIT_CPU, (seconds, seconds + 1)),
            (resource.RLIMIT_DATA, (memory, memory)),
        ]:
            with suppress(ValueError, OSError):  # a lower limit is in force, or macOS refuses
                resource.setrlimit(kind, bounds)


def end_with_server() -> None:
    """Even if the main thread is stuck."""
    if server := parent_process():
        server.join()
        os._exit(0)


class ThrottledPacer(Pacer):
    """Keeps long work to its share of a core, and stops it when nobody seems to be watching."""

    def __init__(self, lab: Lab, show: Callable[[Canvas], int], limits: Limits) -> None:
        super().__init__(lab, show, SLOW_LINK)
        self.limits, self.share = limits, Allowance(limits.copy_share, SPRINT)
        self.counted = self.at_last_key = process_time()

    def wake(self) -> None:
        self.at_last_key = process_time()
        super().wake()

    def schedule(self, wait: float) -> None:
        used, most = process_time(), self.limits.copy_run_seconds
        self.share.spend(used - self.counted)
        self.counted = used
        if self.lab.jobs.current and used - self.at_last_key > most:
            self.lab.stop()
            self.lab.say(f"Paused: a copy gets {most:g} s of CPU for each key. `p` goes on.")
            self.lab.changed()
        is_long = self.lab.jobs.current and not self.urgent
        super().schedule(max(wait, min(self.share.wait, 0.5)) if is_long else wait)
