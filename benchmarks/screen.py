"""The app on a real pseudo-terminal, 120×36 in true colour. This needs Linux or macOS.

A key's time runs from writing it to the last byte that it causes.
"""

import os
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from terminal import LAB, Terminal

Row = tuple[str, ...]
SIZE = (120, 36)
PRESSES = 30
QUIET = 0.06  # seconds of silence that end a key's answer
HEADER = ("case", "first frame (s)", "median (ms)", "worst (ms)", "bytes a key")

# Textual redrawing one label: no Textual app can start or answer much sooner.
FLOOR = """
from textual.app import App
from textual.widgets import Label
class Floor(App):
    steps = 0
    def compose(self): yield Label("step 0")
    def on_key(self):
        self.steps += 1
        self.query_one(Label).update(f"step {self.steps}")
Floor().run()
"""

# case: arguments, keys that set it up, and the keys that are timed, in turn
CASES = {
    "plot, 100 rows": ("100x2.csv", "", [" "]),
    "plot, 100,000 rows": ("100000x2.csv", "", [" "]),
    "plot, 50,000 × 40": ("50000x40.csv", "", [" "]),
    "plot, sigmoid": ("moons --rule sigmoid", "", [" "]),
    "plot, three classes": ("iris --classes all", "", [" "]),
    "plot, ten classes": ("digits", "", [" "]),
    "plot, kernel": ("circles --kernel (1+dot)^2", "", [" "]),
    "plot, regression": ("noisy-line", "", [" "]),
    "plot, network 2-16-12-1": ("spirals --rule network", "", [" "]),
    "plot, pocket on 100,000 rows": ("100000x2.csv --pocket", "", [" "]),
    "weight space": ("noisy-line", "V2", [" "]),
    "weight space, 100,000 rows": ("100000x2.csv --rule sigmoid", "V2", [" "]),
    "weight space, network": ("spirals --rule network", "V2", [" "]),
    "weight space, surface": ("surface --optimiser adam", "", [" "]),
    "error": ("noisy-line --steps 5000", "V3", [" "]),
    "error, network": ("spirals --rule network --steps 300", "V3", [" "]),
    "neuron": ("moons --rule sigmoid", "V4", [" "]),
    "network diagram": ("spirals --rule network", "V5", [" "]),
    "network diagram, stage by stage": ("xor --rule network", "", ["."]),
    "network diagram, a chosen unit": ("spirals --rule network", "y", [" "]),
    "hidden space": ("spirals --rule network", "V6", [" "]),
    "weight pictures": ("digits", "V6", [" "]),
    "separability, 100,000 rows": ("100000x2.csv", "V5", [" "]),
    "least squares": ("noisy-line", "V5", [" "]),
    "step back, from sonar's end": ("sonar", "f", ["b"]),
    "scroll the log, from sonar's end": ("sonar", "f", ["\x1b[A"]),
    "go to a step of sonar": ("sonar", "f", [f"g{k * 1_700_001}\r" for k in range(PRESSES)]),
    "dialogs": ("and", "", [*"sqdqlq?qVqEq"]),
    "add a point": ("overlapping", "c", ["n", "\x1b[C"]),
    "nudge a weight": ("overlapping --weights 0,1,1", "", ["]"]),
    "change the learner": ("moons", "", [*"12345"]),
}
RUNS = {
    "sonar, from f to converged": ("sonar", "converged"),
    "spirals, from f to classified": ("spirals --rule network", "classified"),
}


def make_tables(folder: Path) -> None:
    for m, n in (100, 2), (100_000, 2), (50_000, 40):
        random = np.random.default_rng(m)
        X = random.normal(size=(m, n)).round(3)
        f = X @ random.normal(size=n) + 0.3 * random.normal(size=m) > 0.2
        np.savetxt(folder / f"{m}x{n}.csv", np.column_stack([X, f]), "%g", ",")


def opened(folder: Path, command: list[str], **environment: str) -> tuple[Terminal, str]:
    """Start a program, and return its terminal with the seconds until its first frame."""
    cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    began = time.perf_counter()
    terminal = Terminal(command, SIZE, folder, XDG_DATA_HOME=str(folder), **cached, **environment)
    return terminal, f"{terminal.expect(r'step [0-9]') - began:.2f}"


def time_keys(
    case: str, folder: Path, command: list[str], setting_up: str, timed: list[str]
) -> Row:
    """Press the timed keys in turn, and return a row with their delays and bytes."""
    terminal, first_frame = opened(folder, command)
    with terminal:
        terminal.send(setting_up).expect("converged" if setting_up == "f" else "step")
        while terminal.read(1.0)[1]:  # until solvers and imports have finished
            pass
        delays, sizes = [], []
        for k in range(PRESSES):
            pressed = time.perf_counter()
            last, size = terminal.send(timed[k % len(timed)]).read(2, QUIET)
            delays.append(1000 * (last - pressed))
            sizes.append(size)
    figures = statistics.median(delays), max(delays), statistics.mean(sizes)
    return case, first_frame, *(f"{figure:,.0f}" for figure in figures)


def time_run(case: str, folder: Path, arguments: str, ending: str, **environment: str) -> Row:
    """Finish a run, and return a row whose median and worst are of the gaps between frames."""
    terminal, first_frame = opened(folder, [*LAB, *arguments.split()], **environment)
    with terminal:
        frames = [time.perf_counter()]
        terminal.send("f")
        terminal.stream.feed = lambda data: None  # pyte is too slow to keep up
        while ending.encode() not in terminal.output[-40_000:]:
            frames.append(terminal.read(5, 0.002)[0])
    gaps = 1000 * np.diff(frames)
    case += f": {frames[-1] - frames[0]:.1f} s"
    return case, first_frame, f"{np.median(gaps):.0f}", f"{gaps.max():.0f}", ""


def rows(folder: Path, only: str) -> Iterator[Row]:
    make_tables(folder)
    time_keys("", folder, [*LAB, "noisy-line"], "V3", [" "])  # fills the cache of bytecode
    yield time_keys("Textual with one label", folder, [sys.executable, "-c", FLOOR], "", [" "])
    for case, (arguments, setting_up, timed) in CASES.items():
        if only in case:
            yield time_keys(case, folder, [*LAB, *arguments.split()], setting_up, timed)
    for case, (arguments, ending) in RUNS.items():
        for kind in ("the first time", "later") if only in case else ():
            cache = {"NUMBA_CACHE_DIR": os.fspath(folder / "numba")}
            yield time_run(f"{case}, {kind}", folder, arguments, ending, **cache)


def measure(only: str = "") -> list[Row]:
    """Return a header, and then a row for each case whose name contains `only`."""
    with TemporaryDirectory() as folder:
        return [HEADER, *rows(Path(folder), only)]
