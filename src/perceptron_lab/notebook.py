"""The Python interface, for notebooks and course scripts. `import perceptron_lab` offers it."""

import base64
import html
import io
import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab import limits
from perceptron_lab.arrays import Floats
from perceptron_lab.checking import finding
from perceptron_lab.checking.printout import MOST_BYTES
from perceptron_lab.checking.report import report
from perceptron_lab.data.in_memory import Frame, source_of
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import OPTIONS, SPELLINGS, read_settings
from perceptron_lab.explain.columns import Column, columns, in_own_units
from perceptron_lab.explain.fit_report import as_reported
from perceptron_lab.explain.formats import Text
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.explain.trace import passages, text_lines, title
from perceptron_lab.files.opening import open_data, with_options
from perceptron_lab.files.text_tables import read_as_text
from perceptron_lab.files.writing import destination, write
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run import run as time_line
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.text import vector
from perceptron_lab.work import complete

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Data = str | os.PathLike[str] | Frame | tuple[ArrayLike, ArrayLike]
READING = ("header", "decimal", "encoding", "targets")  # the options that say how to read a file
MOST_TRACED = 1_000_000  # steps


class UnknownOption(InputError, TypeError):
    """As for any function, a keyword that it does not have is a TypeError."""


class Run:
    """A learner on its data, at some step. `start` makes one.

    The methods that move it return it, so that calls can be chained, and Jupyter shows it.
    """

    def __init__(self, opened: Opened, path: Path | None = None) -> None:
        self._run, self._path = time_line.Run(opened.experiment), path
        self._is_from_table = path is not None and path.suffix.lower() != ".toml"
        self._saved = set() if self._is_from_table or not path else {path.resolve()}
        complete(self._run.go(opened.step, opened.applied))

    @property
    def weights(self) -> Floats:
        """Each unit's bias first. They are in the data's own units, unless you gave `scale`."""
        return np.array(list(map(number_on_paper, as_reported(self._run, self._run.state.w))))

    @property
    def steps(self) -> int:
        """How many have been taken."""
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
        """A dictionary for each step so far. `pandas.DataFrame(run.trace())` makes a table.

        >>> first = start("and", alpha=0.1).step().trace()[0]
        >>> first["step"], first["z"], first["h"], first["delta"], first["w0"]
        (1, 0.0, 1.0, -1.0, -0.1)
        """
        if self.steps > MOST_TRACED:
            raise InputError(f"A trace holds {MOST_TRACED:,} steps at most. Go back, or use go_to.")
        rows: list[dict[str, float]] = []
        for segment, first, last, _ in passages(self._run):
            for before, tape in segment.tapes(first, last):
                found = columns(segment.setup, before, tape, ("delta", "hidden", "memories"))
                if self._run.experiment.scales_unasked:
                    found = in_own_units(segment.setup, found)[: len(found)]
                rows += records(found)
        return rows

    def working(self) -> str:
        """The arithmetic of the last step."""
        step = self._run.step(self.steps)
        return text_lines(step) if step else ""

    def figure(self, view: str = "plot") -> "Figure":
        """A view of this step, as a matplotlib figure. Views are named as in lessons."""
        from perceptron_lab.figures import figure

        return figure(self._run, view)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the experiment, and the step reached, for the app or `start` to open.

        Without `force`, it replaces only a file that this run wrote or was opened from.
        """
        inputs = [self._path] if self._path and self._is_from_table else []
        file, run = destination(os.fspath(path), inputs), self._run
        text = "".join(saved_text(run.experiment, run.state.step, run.applied))
        if file.exists() and not (
            force or file in self._saved or file.read_bytes() == text.encode()
        ):
            raise InputError(f"{file.name} exists. Use another name, or force=True to replace it.")
        complete(write(file, [text]))
        self._saved.add(file)

    def __repr__(self) -> str:
        ending = self._run.ending
        lines = [f"{title(self._run)} · step {self.steps:,}", *self.notes, self.working().rstrip()]
        lines += [f"w = {vector(self.weights, most=20)}"]
        lines += [f"{ending.status.capitalize()}. {ending.reason}"] if ending else []
        return "\n".join(filter(None, lines))

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        picture = io.BytesIO()
        self.figure().savefig(picture, format="png", dpi=90)
        source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        return (
            f'<pre>{html.escape(repr(self))}</pre><img alt="The plot at this step" src="{source}">'
        )


def records(found: list[Column]) -> list[dict[str, float]]:
    """Under the headings of a trace in CSV. A feature called z does not hide our z."""

    def heading_of(column: Column, heading: str) -> str:
        return heading if column.is_users else in_ascii(heading).replace(" ", "")

    ours = {heading_of(c, heading) for c in found if not c.is_users for heading in c.headings}
    table: dict[str, list[float]] = {}
    for column in found:
        convert = int if column.name in ("step", "epoch", "row") else number_on_paper
        for heading, cells in zip(column.headings, column.values.T.tolist(), strict=True):
            if heading:
                name = heading_of(column, heading)
                name += " (data)" if column.is_users and name in ours else ""
                table[name] = list(map(convert, cells))
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def plain(value: Any) -> Any:
    """A numpy number as Python's, and an array of any shape as a flat list."""
    if isinstance(value, str) or not isinstance(value, Iterable | np.generic):
        return value
    if isinstance(value, np.generic):
        return value.item()
    return [
        each for part in map(plain, value) for each in (part if isinstance(part, list) else [part])
    ]


def start(data: Data = "and", y: ArrayLike | None = None, **options: Any) -> Run:
    """A run at step 0, or at the step where it was saved.

    `data` is a built-in set's name, a path, a DataFrame, or X with its targets y, which may
    also come as a pair. The options are those of the command line, with _ for -.

    >>> start(([[1], [2], [3]], [2, 4, 6.5]), rule="linear", alpha=0.1).step().weights.tolist()
    [0.2, 0.2]
    >>> start("and", alpah=0.1)
    Traceback (most recent call last):
    perceptron_lab.notebook.UnknownOption: There is no option “alpah”. Did you mean alpha?
    """
    data = data if y is None else (cast(ArrayLike, data), y)
    known = [*OPTIONS, *SPELLINGS, *READING]
    for name in options.keys() - known:
        close = "".join(f" Did you mean {word}?" for word in get_close_matches(name, known, 1))
        raise UnknownOption(f"There is no option {values.quoted(name)}.{close}")
    given = {name: plain(value) for name, value in options.items() if value is not None}
    reading = {name: given.pop(name) for name in READING if name in given}
    if not isinstance(data, str | os.PathLike):
        for name in reading:
            raise UnknownOption(f"{name} says how to read a file, but these data are in no file.")
        return Run(with_options(source_of(data), read_settings(given)))
    if "targets" in reading:
        reading["targets"] = os.fspath(reading["targets"])
    found = open_data(os.fspath(data), **reading)
    if isinstance(found, Lesson):
        raise InputError(f"{os.fspath(data)} is a lesson. Open it in the app.")
    return Run(with_options(found, read_settings(given)), Path(data))


class Check(finding.Finding):
    """What `check` found. It is true if the weights agree, and prints as a report."""

    def __init__(self, found: finding.Finding, text: str) -> None:
        super().__init__(**vars(found))
        self._text = text

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        return self._text


def check(
    run: Run, weights: Iterable[ArrayLike] | str | os.PathLike[str], *, bias_last: bool = False
) -> Check:
    """Compare your weights with the run's, from its start. The run stays where it is.

    `weights` has an entry for each step, each update or each epoch, with or without the start.
    It may also be the text that your program printed, or the path of a file with that text.

    >>> run = start("and", alpha=0.1)
    >>> check(run, [[-0.1, 0, 0], [0, 0.1, 0.1]]).agrees
    True
    >>> found = check(run, [[-1, 0, 0], [0, 1, 1]])
    >>> found.line, found.cause
    (1, 'You forgot α, which is 0.1.')
    """
    experiment, name = run._run.experiment, "The list"
    if experiment.scales_unasked:
        experiment = with_options(Opened(experiment), {"scale": False}).experiment
    if isinstance(weights, os.PathLike) or (isinstance(weights, str) and os.path.isfile(weights)):
        name, text = read_as_text(os.fspath(weights), None, MOST_BYTES)
    elif isinstance(weights, str):
        name, text = "The text", weights
    else:
        rows = np.asarray(weights) if isinstance(weights, Frame) else weights
        rows = rows if bias_last else map(bias_first, rows)
        text = as_lines(rows, len(experiment.setup.problem.shown_weights), len(run.weights))
    found = finding.check(experiment, text, name, bias_last)
    return Check(found, "".join(report(found, time_line.Run(experiment), Text())).rstrip())


def as_lines(weights: Iterable[ArrayLike], *sizes: int) -> str:
    """As a program would print them, which shows how they were rounded."""
    entries = plain_rows(weights)
    for place, entry in enumerate(entries, 1):
        if len(entry) not in sizes:
            raise InputError(
                f"Entry {place:,} has {len(entry):,} weights, but the run has {sizes[0]:,}."
            )
    return "".join(f"w = {entry}\n" for entry in entries)


def bias_first(entry: Any) -> Any:
    """A pair (w, b), as many programs keep them, with b in front."""
    is_pair = isinstance(entry, tuple | list) and len(entry) == 2
    if is_pair and isinstance(entry[0], Iterable) and not isinstance(entry[1], Iterable):
        return entry[::-1]
    return entry


def plain_rows(weights: Iterable[Any]) -> list[list[float]]:
    entries = list(weights)
    if entries and not isinstance(entries[0], Iterable):  # just one set of weights
        entries = [entries]
    try:
        return [list(map(float, plain(entry))) for entry in entries]
    except (TypeError, ValueError):
        raise InputError("Give a list of lists of numbers, one for each set of weights.") from None
