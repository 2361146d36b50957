"""What DATA may name: a built-in set, a table, a saved experiment or a lesson."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.reading.source import read_bytes
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.lesson import Lesson, read_lesson
from perceptron_lab.run.authorship import as_begun, typed_at_start
from perceptron_lab.run.documents import parse
from perceptron_lab.run.experiment import prepare
from perceptron_lab.run.loading import Opened, load
from perceptron_lab.run.options import Asked
from perceptron_lab.run.revising import amended
from perceptron_lab.text import clean, listing


def open_data(wanted: str, **layout: Any) -> Source | Opened | Lesson:
    """`layout` says how to read a table that could be read two ways."""
    if wanted.lower() in ABOUT:
        return built_in(wanted.lower())
    if re.fullmatch(r"[\w-]{2,40}", wanted) and not Path(wanted).exists():
        close = get_close_matches(wanted.lower(), ABOUT, 4, 0.7)
        hint = f"Did you mean {listing(close)}?" if close else f"Built in: {', '.join(ABOUT)}."
        raise InputError(f"There is no file or built-in set called {wanted}. {hint}")
    name = "standard input" if wanted == "-" else clean(Path(wanted).name)
    data = read_bytes(wanted)
    if not name.lower().endswith(".toml") and not re.search(rb"(?m)^format *= *\d", data[:200]):
        return Source(read_table(data, name, **layout))
    document = parse(data, name)
    try:
        return read_lesson(document) if "pages" in document else load(document)
    except InputError as error:
        raise InputError(f"{name} cannot be opened: {error}") from None


def with_options(found: Source | Opened, asked: Asked) -> Opened:
    if isinstance(found, Source):
        return Opened(prepare(found, asked))
    old = found.experiment
    in_force = {**vars(old.setup.settings), **typed_at_start(old)}
    if all(in_force.get(name) == value for name, value in asked.items()):
        return found
    return Opened(amended(as_begun(old), asked))
