"""What DATA may name: a built-in set, a table, a saved experiment or a lesson.

Each kind's reader is imported only when it is needed, so that the commands start quickly.
"""

import re
from difflib import get_close_matches
from pathlib import Path

from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import change_settings, typed_at_start, with_typed_start
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import Asked
from perceptron_lab.files.reading import read_bytes, shown_name
from perceptron_lab.saved.documents import parse
from perceptron_lab.saved.loading import Opened, load
from perceptron_lab.text import listing
lazy from perceptron_lab.data.reading.cells import Decimal
lazy from perceptron_lab.data.reading.tables import read_table
lazy from perceptron_lab.data.reading.targets import with_targets
lazy from perceptron_lab.files.lessons import open_lesson
lazy from perceptron_lab.lessons.lesson import Lesson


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
    name, data = shown_name(wanted), read_bytes(wanted)
    if not name.lower().endswith(".toml") and not re.search(rb"(?m)^format *= *\d", data[:200]):
        table = read_table(data, name, header=header, decimal=decimal, encoding=encoding)
        if targets is not None:
            data, name = read_bytes(targets), shown_name(targets)
            table = with_targets(table, data, name, decimal=decimal, encoding=encoding)
        return Source(table)
    _refuse_targets(name, targets)
    document = parse(data, name)
    try:
        if "pages" not in document:
            return load(document)
        return open_lesson(document, wanted)
    except InputError as error:
        raise InputError(f"{name} cannot be opened: {error}") from None


def with_options(found: Source | Opened, asked: Asked) -> Opened:
    """The experiment with these settings. A saved one keeps its step if they change nothing."""
    if isinstance(found, Source):
        return Opened(prepare(found, asked))
    old = found.experiment
    in_force = {**vars(old.setup.settings), **typed_at_start(old)}
    if all(in_force.get(name) == value for name, value in asked.items()):
        return found
    return Opened(change_settings(with_typed_start(old), asked))


def _refuse_targets(name: str, targets: str | None) -> None:
    if targets is not None:
        raise InputError(f"--targets goes with a table of features, but {name} has its own.")
