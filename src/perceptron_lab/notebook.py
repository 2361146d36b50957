"""The Python interface, for notebooks and course scripts. `import perceptron_lab` offers it."""

import base64
import html
import io
import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.figure import Figure

from perceptron_lab import limits
from perceptron_lab.arrays import Floats
from perceptron_lab.checking.finding import Finding, agreement_in_own_units, examine, readings_of
from perceptron_lab.checking.history import History, as_printed, flattened
from perceptron_lab.checking.printout import MOST_BYTES
from perceptron_lab.checking.report import report
from perceptron_lab.data.in_memory import Frame, source_of
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import OPTIONS, SPELLINGS, read_settings
from perceptron_lab.explain.columns import columns, in_own_units, records
from perceptron_lab.explain.fit_report import as_reported
from perceptron_lab.explain.formats import Text
from perceptron_lab.explain.preamble import title
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.explain.trace import passages, step_text
from perceptron_lab.files.opening import open_data, with_options
from perceptron_lab.files.text_tables import read_as_text
from perceptron_lab.files.writing import destination, write
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run import run as time_line
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.text import vector
from perceptron_lab.work import complete
lazy from perceptron_lab.figures import figure

Data = str | os.PathLike[str] | Frame | tuple[ArrayLike, ArrayLike]
READING = ("header", "decimal", "encoding", "targets")  # the options that say how to read a file
MOST_TRACED = 1_000_000  # steps
MOST_SHOWN = 20  # weights, when a run is printed


class UnknownOption(InputError, TypeError):
    """A keyword that `start` does not have. As for any function, that is a TypeError too."""


class Run:
    """A learner on its data, at some step. `start` makes one.

    The methods that move it return it, so that calls can be chained, and Jupyter shows it.
    """

    def __init__(self, opened: Opened, path: Path | None = None) -> None:
        self._run = time_line.Run(opened.experiment)
        self._tables: list[Path] = []  # that the data came from, and that are never replaced
        self._own_files: set[Path] = set()  # that `save` may replace
        if path and path.suffix.lower() == ".toml":
            self._own_files.add(path.resolve())
        elif path:
            self._tables.append(path)
        complete(self._run.go(opened.step, opened.applied))

    @property
    def weights(self) -> Floats:
        """The weights, each unit's bias first: in the data's own units, unless you gave `scale`."""
        return np.array(list(map(number_on_paper, as_reported(self._run, self._run.state.w))))

    @property
    def steps(self) -> int:
        """How many steps have been taken."""
        return self._run.state.step

    @property
    def updates(self) -> int:
        """How many of the steps changed a weight."""
        return self._run.state.updates

    @property
    def status(self) -> str | None:
        """How the run ended, such as "converged"; or None if it has not."""
        return self._run.ending.status if self._run.ending else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What you should know of how the data were read, and of what was chosen for you."""
        return self._run.experiment.notes

    def go_to(self, step: int) -> Self:
        """Go to a step, forward or back.

        >>> start("and", alpha=0.1).go_to(4).weights.tolist()
        [0.0, 0.1, 0.1]
        """
        complete(self._run.go(values.whole(0, limits.STEPS)(str(step))))
        return self

    def step(self, count: int = 1) -> Self:
        """Present the next example, or the next `count`."""
        return self.go_to(self.steps + count)

    def back(self, count: int = 1) -> Self:
        """Undo a step, or `count` of them.

        >>> start("and").step(3).back().steps
        2
        """
        return self.go_to(max(self.steps - count, 0))

    def finish(self) -> Self:
        """Run until it converges, or until it is known not to.

        >>> start("and").finish().status
        'converged'
        """
        if not self._run.ending:
            complete(self._run.finish())
        return self

    def trace(self) -> list[dict[str, float]]:
        """Return a dictionary for each step so far. `pandas.DataFrame(run.trace())` makes a table.

        >>> first = start("and", alpha=0.1).step().trace()[0]
        >>> first["step"], first["z"], first["h"], first["delta"], first["w0"]
        (1, 0.0, 1.0, -1.0, -0.1)
        """
        if self.steps > MOST_TRACED:
            raise InputError(f"A trace holds {MOST_TRACED:,} steps at most. Go back, or use go_to.")
        rows: list[dict[str, float]] = []
        for passage in passages(self._run):
            setup = passage.segment.setup
            for before, tape in passage.tapes():
                found = columns(setup, before, tape, extras=("delta", "hidden", "memories"))
                if self._run.experiment.scales_unasked:
                    found = in_own_units(setup, found)[: len(found)]  # without the scaled ones
                rows += records(found)
        return rows

    def working(self) -> str:
        """Return the arithmetic of the last step."""
        step = self._run.step(self.steps)
        return step_text(step) if step else ""

    def figure(self, view: str = "plot") -> Figure:
        """Draw a view of this step, as a matplotlib figure. Views are named as in lessons."""
        return figure(self._run, view)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the experiment, and the step reached, for the app or `start` to open.

        Without `force`, it replaces only a file that this run wrote or was opened from.
        """
        file, run = destination(os.fspath(path), self._tables), self._run
        text = "".join(saved_text(run.experiment, run.state.step, run.applied))
        may_replace = force or file in self._own_files
        if not may_replace and file.exists() and file.read_bytes() != text.encode():
            raise InputError(f"{file.name} exists. Use another name, or force=True to replace it.")
        complete(write(file, [text]))
        self._own_files.add(file)

    def __repr__(self) -> str:
        heading = title(self._run.experiment.name, self._run.setup)
        lines = [f"{heading} · step {self.steps:,}", *self.notes]
        if working := self.working():
            lines.append(working.rstrip())
        lines.append(f"w = {vector(self.weights, most=MOST_SHOWN)}")
        if ending := self._run.ending:
            lines.append(f"{ending.status.capitalize()}. {ending.reason}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        """Return what Jupyter shows: the last step's working, and the plot."""
        picture = io.BytesIO()
        self.figure().savefig(picture, format="png", dpi=90)
        source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        return (
            f'<pre>{html.escape(repr(self))}</pre><img alt="The plot at this step" src="{source}">'
        )


def refuse_unknown(names: Iterable[str]) -> None:
    known = [*OPTIONS, *SPELLINGS, *READING]
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise UnknownOption(f"There is no option {values.quoted(name)}.{hint}")


def start(data: Data = "and", y: ArrayLike | None = None, **options: Any) -> Run:
    """Return a run at step 0, or at the step where it was saved.

    `data` is a built-in set's name, a path, a DataFrame, or X with its targets y, which may
    also come as a pair. The options are those of the command line, with _ for -.

    >>> start(([[1], [2], [3]], [2, 4, 6.5]), rule="linear", alpha=0.1).step().weights.tolist()
    [0.2, 0.2]
    >>> start("and", alpah=0.1)
    Traceback (most recent call last):
    perceptron_lab.notebook.UnknownOption: There is no option “alpah”. Did you mean alpha?
    """
    if y is not None:
        data = (cast(ArrayLike, data), y)
    refuse_unknown(options)
    given = {name: flattened(value) for name, value in options.items() if value is not None}
    reading = {name: given.pop(name) for name in READING if name in given}
    if not isinstance(data, str | os.PathLike):
        if reading:
            name = next(iter(reading))
            raise UnknownOption(f"{name} says how to read a file, but these data are in no file.")
        return Run(with_options(source_of(data), read_settings(given)))
    if "targets" in reading:
        reading["targets"] = os.fspath(reading["targets"])
    found = open_data(os.fspath(data), **reading)
    if isinstance(found, Lesson):
        raise InputError(f"{os.fspath(data)} is a lesson. Open it in the app.")
    return Run(with_options(found, read_settings(given)), Path(data))


class Check(Finding):
    """What `check` found. It is true if the weights agree, and prints as a report."""

    def __init__(self, finding: Finding, text: str) -> None:
        super().__init__(**vars(finding))
        self._text = text

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        return self._text


def check(run: Run, weights: History | str | os.PathLike[str], *, bias_last: bool = False) -> Check:
    """Compare your weights with the run's, from its start. The run stays where it is.

    `weights` has an entry for each step, each update or each epoch, with or without the start.
    It may also be a trace, the text that your program printed, or the path of a file.

    >>> run = start("and", alpha=0.1)
    >>> check(run, [[-0.1, 0, 0], [0, 0.1, 0.1]]).agrees
    True
    >>> found = check(run, [[-1, 0, 0], [0, 1, 1]])
    >>> found.line, found.cause
    (1, 'You forgot α, which is 0.1.')
    """
    experiment = run._run.experiment
    if isinstance(weights, os.PathLike) or (isinstance(weights, str) and os.path.isfile(weights)):
        name, text = read_as_text(os.fspath(weights), None, MOST_BYTES)
    elif isinstance(weights, str):
        name, text = "The text", weights
    else:
        name, text = "The list", as_printed(weights, experiment.setup, bias_last)
    readings = readings_of(experiment, text, name, bias_last)
    finding = None
    if experiment.scales_unasked:
        # These may be the run's own weights. If not, they are from a program that does not scale.
        finding = agreement_in_own_units(experiment, readings)
        experiment = with_options(Opened(experiment), {"scale": False}).experiment
    finding = finding or examine(experiment, readings)
    return Check(finding, "".join(report(finding, experiment, Text())).rstrip())
