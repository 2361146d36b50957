"""The commands as whole processes: start-up, streaming, opening large files, and each export.

Times are the best of a few rounds by the wall clock, with bytecode and compiled loops cached
unless a case says otherwise. Memory is the process's peak. This needs Linux or macOS.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

Row = tuple[str, ...]

# What a student would write for the same job.
PEER = """
import sys
import numpy as np
from sklearn.linear_model import Perceptron
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
X, f, model = table[:, :-1], table[:, -1], Perceptron(shuffle=False)
"""
PEER_FIT = PEER + "print(model.fit(X, f).intercept_, model.coef_)"
PEER_TRACE = (
    PEER
    + """
for step in range(20):
    model.partial_fit(X[step : step + 1], f[step : step + 1], classes=[0, 1])
    print(step + 1, model.intercept_, model.coef_)
"""
)
PEER_OPEN = "import sys, numpy; numpy.loadtxt(sys.argv[1], delimiter=',', skiprows=1)"

# Tables are made in a process of their own, since a child's peak memory starts from its parent's.
MAKE_TABLE = """
import sys
import numpy as np
path, m, n, noise = sys.argv[1], *map(int, sys.argv[2:])
random = np.random.default_rng(0)
X = random.normal(size=(m, n)).round(3)
f = X @ random.normal(size=n) + noise * random.normal(size=m) > 0.2
names = ",".join([*(f"x{j + 1}" for j in range(n)), "f"])
np.savetxt(path, np.column_stack([X, f]), "%g", ",", header=names, comments="")
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


class Bench:
    """Runs processes in a scratch folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        unset = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
        self.environment = {k: v for k, v in os.environ.items() if k not in unset}
        self.environment["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")

    def once(self, *arguments: str, **environment: str) -> Cost:
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=self.environment | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0, arguments
        unit = 1e6 if sys.platform == "darwin" else 1e3
        return Cost(time.perf_counter() - began, usage.ru_maxrss / unit)

    def python(self, *arguments: str, rounds: int = 2) -> Cost:
        return min(self.once(*arguments) for _ in range(rounds))

    def lab(self, line: str, rounds: int = 2) -> Cost:
        return self.python("-m", "perceptron_lab", *line.split(), rounds=rounds)

    def table(self, m: int, n: int, noise: int = 1) -> str:
        """With no noise, it is separable."""
        name = f"{m}x{n}-{noise}.csv"
        if not (self.folder / name).exists():
            self.once("-c", MAKE_TABLE, name, *map(str, (m, n, noise)))
        return name


def beside(case: str, ours: Cost, name: str, other: Cost) -> Row:
    return case, str(ours), f"{name}: {other}", f"{ours.seconds / other.seconds:.2f}× the time"


def small(bench: Bench) -> Iterator[Row]:
    data = bench.table(100, 2, noise=0)
    for line, script in (f"fit {data}", PEER_FIT), (f"trace {data} --steps 20", PEER_TRACE):
        ours, peer = bench.lab(line, 4), bench.python("-c", script, data, rounds=4)
        yield beside(f"{line.split()[0]}, 100 × 2", ours, "scikit-learn", peer)
    yield beside("--help", bench.lab("--help", 4), "bare Python", bench.python("-c", "", rounds=4))


def exports(bench: Bench) -> Iterator[Row]:
    """Start-up is counted. The shorter run shows whether memory grows."""
    data = bench.table(100, 2)
    cases = [("perceptron", form, 1_000_000) for form in ("csv", "json", "latex")]
    for rule, form, steps in [*cases, ("perceptron", "text", 50_000)]:
        line = f"trace {data} --rule {rule} --format {form} --steps"
        short, long = bench.lab(f"{line} {steps // 2}", 1), bench.lab(f"{line} {steps}", 1)
        case, speed = f"trace as {form}, {rule}, {steps:,} steps", steps / long.seconds
        yield case, str(long), f"half as many: {short}", f"{speed:,.0f} steps/s"


def tasks(bench: Bench) -> Iterator[Row]:
    """What students and teachers do, beside the least that any command takes."""
    roster = "".join(f"Student {k}\n" for k in range(120))
    (bench.folder / "class.csv").write_text(f"name\n{roster}")
    run = "overlapping --alpha 0.1"
    bench.lab(f"trace {run} --steps 10000 --tie negative --out log.csv", 1)
    least = bench.lab("fit and")
    for case, line in {
        "worksheet": "worksheet separable --format latex",
        "worksheets for 120": "worksheet separable --roster class.csv --out week --format latex",
        "check 10,000 lines": f"check {run} --against log.csv",
        "figure as PNG": "figure and --out and.png",
    }.items():
        yield beside(case, bench.lab(f"{line} --force"), "fit and", least)
    script = "import perceptron_lab as lab; lab.start('and').finish()"
    yield beside("a run from Python", bench.python("-c", script), "fit and", least)


def long_runs(bench: Bench) -> Iterator[Row]:
    for line in "fit sonar", "fit spirals --rule network":
        empty = str(bench.folder / line.split()[1])
        cached = bench.lab(line)
        first = bench.once("-m", "perceptron_lab", *line.split(), NUMBA_CACHE_DIR=empty)
        yield beside(line, cached, "first time", first)


def opening(bench: Bench) -> Iterator[Row]:
    for m, n in (100_000, 2), (1_000_000, 2), (100_000, 20), (1_000_000, 20):
        data = bench.table(m, n)
        ours, peer = bench.lab(f"fit {data} --steps 0"), bench.python("-c", PEER_OPEN, data)
        yield beside(f"open {m:,} × {n}", ours, "numpy.loadtxt", peer)


def pocket(bench: Bench) -> Iterator[Row]:
    for m, n in (100, 2), (10_000, 10), (100_000, 20):
        line = f"fit {bench.table(m, n)}"
        ours = bench.lab(f"{line} --pocket")
        yield beside(f"fit --pocket, {m:,} × {n}", ours, "no pocket", bench.lab(line))


def separability(bench: Bench) -> Iterator[Row]:
    for m, n in (1_000, 100), (100_000, 20), (1_000_000, 2):
        for noise, kind in enumerate(["separable", "overlapping"]):
            data = bench.table(m, n, noise)
            ours, opened = bench.lab(f"inspect {data}"), bench.lab(f"fit {data} --steps 0")
            yield beside(f"inspect, {kind}, {m:,} × {n}", ours, "opening", opened)


def saving(bench: Bench) -> Iterator[Row]:
    for m, n in (100, 2), (100_000, 2), (100_000, 19):
        line = f"fit {bench.table(m, n)} --steps 0"
        opened = bench.lab(line)
        saved = bench.lab(f"{line} --save saved.toml --force", 1)
        yield beside(f"save {m:,} × {n}", saved, "opening the table", opened)
        again = bench.lab("fit saved.toml --steps 0", 1)
        yield beside(f"reopen {m:,} × {n}", again, "opening the table", opened)


GROUPS: list[Callable[[Bench], Iterator[Row]]] = [
    small, exports, tasks, long_runs, opening, pocket, separability, saving,
]  # fmt: skip


def measure(only: str = "") -> list[Row]:
    """A header, then the rows of each group whose name contains `only`."""
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.lab("fit sonar", 1)  # fills the caches
        rows = [row for group in GROUPS if only in group.__name__ for row in group(bench)]
    return [("case", "ours", "beside", "result"), *rows]


if __name__ == "__main__":
    for case, ours, other, result in measure(*sys.argv[1:]):
        print(f"{case:<48}{ours:>18}{other:>38}{result:>20}")
