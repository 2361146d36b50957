"""What DATA may name: a built-in set, a table, a saved experiment or a lesson."""

import re
import stat
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.reading.cells import Decimal
from perceptron_lab.data.reading.source import read_bytes
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.data.reading.targets import with_targets
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.authorship import as_begun, typed_at_start
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import Asked
from perceptron_lab.experiment.revising import amended
from perceptron_lab.experiment.values import quoted
from perceptron_lab.lessons.lesson import Lesson, read_lesson
from perceptron_lab.lessons.starts import no_folder
from perceptron_lab.saved.documents import parse
from perceptron_lab.saved.loading import Opened, load
from perceptron_lab.text import clean, listing


def open_data(
    wanted: str,
    *,
    header: bool | None = None,
    decimal: Decimal | None = None,
    encoding: str | None = None,
    targets: str | None = None,
) -> Source | Opened | Lesson:
    """Open a name or a path. The keywords are the options that say how to read a table."""
    if wanted.lower() in ABOUT:
        _refuse_targets(wanted, targets)
        return built_in(wanted.lower())
    if re.fullmatch(r"[\w-]{2,40}", wanted) and not Path(wanted).exists():
        close = get_close_matches(wanted.lower(), ABOUT, 4, 0.7)
        hint = f"Did you mean {listing(close)}?" if close else f"Built in: {', '.join(ABOUT)}."
        raise InputError(f"There is no file or built-in set called {wanted}. {hint}")
    name, data = _shown_name(wanted), read_bytes(wanted)
    if not name.lower().endswith(".toml") and not re.search(rb"(?m)^format *= *\d", data[:200]):
        table = read_table(data, name, header=header, decimal=decimal, encoding=encoding)
        if targets is not None:
            data, name = read_bytes(targets), _shown_name(targets)
            table = with_targets(table, data, name, decimal=decimal, encoding=encoding)
        return Source(table)
    _refuse_targets(name, targets)
    document = parse(data, name)
    try:
        return open_lesson(document, wanted) if "pages" in document else load(document)
    except InputError as error:
        raise InputError(f"{name} cannot be opened: {error}") from None


def open_lesson(document: dict[str, Any], path: str) -> Lesson:
    beside = no_folder if path == "-" else partial(table_beside, Path(path))
    return read_lesson(document, open_table=beside)


def table_beside(lesson: Path, name: str) -> Table:
    """A table in the lesson's own folder. A lesson may be anyone's, so it can read no other."""
    if re.search(r"[/\\:]|^[.~]", name) or name != clean(name):
        raise InputError(
            f"“data” cannot be {quoted(name)}. Put the table in the lesson's own folder, and "
            "give only its name, such as marks.csv."
        )
    path = lesson.resolve().with_name(name)
    try:
        status = path.lstat()
    except OSError:
        raise InputError(f"there is no file called {quoted(name)} beside the lesson.") from None
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        raise InputError(f"{name} is a link, or not a file. Copy the table beside the lesson.")
    return read_table(read_bytes(str(path)), name)


def with_options(found: Source | Opened, asked: Asked) -> Opened:
    """The experiment with these settings. A saved one keeps its step if they change nothing."""
    if isinstance(found, Source):
        return Opened(prepare(found, asked))
    old = found.experiment
    in_force = {**vars(old.setup.settings), **typed_at_start(old)}
    if all(in_force.get(name) == value for name, value in asked.items()):
        return found
    return Opened(amended(as_begun(old), asked))


def _shown_name(path: str) -> str:
    return "standard input" if path == "-" else clean(Path(path).name)


def _refuse_targets(name: str, targets: str | None) -> None:
    if targets is not None:
        raise InputError(f"--targets goes with a table of features, but {name} has its own.")
