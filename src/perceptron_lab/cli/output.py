"""Where a command's result goes: standard output, or the file that --out names."""

import errno
import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from perceptron_lab.cli.options import Request
from perceptron_lab.experiment import values
from perceptron_lab.explain.formats import Text
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.files.writing import write
from perceptron_lab.work import complete

SCREENS = 5  # of a trace that has no length, on a terminal


class ScreensFull(Exception):
    """A terminal has been sent as much as anyone would scroll through."""


def show(request: Request, out: Path | None, pieces: Iterable[str]) -> None:
    """Write the pieces to the file `out`, or else to standard output, in UTF-8."""
    if request.format == "text" and (request.ascii_asked if out else request.ascii):
        pieces = map(in_ascii, pieces)
    if out:
        complete(write(out, pieces, for_spreadsheet=request.format == "csv"))
        return
    for piece in pieces:
        try:
            sys.stdout.buffer.write(piece.encode())
            sys.stdout.buffer.flush()
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that the reader has gone
                raise BrokenPipeError from None
            raise


def as_json(fields: object) -> str:
    tidy = json.loads(json.dumps(fields), parse_float=lambda text: number_on_paper(float(text)))
    return json.dumps(tidy, allow_nan=False) + "\n"


def field_table(fields: object, style: Text) -> str:
    """The fields of JSON, with a row for each value."""
    rows: list[tuple[str, str]] = []
    for name, value in json.loads(as_json(fields)).items():
        parts = value if isinstance(value, list) else [] if value is None else [value]
        rows += [(name, values.typed(part)) for part in parts]
    return style.begin(2) + style.table(["field", "value"], rows) + style.end()


def first_screens(pieces: Iterable[str], form: str) -> Iterator[str]:
    """As many whole steps as fill a few screens. A step is a piece of text, or a table's line."""
    width, height = shutil.get_terminal_size()
    room = SCREENS * height
    for piece in pieces:
        for step in [piece] if form == "text" else piece.splitlines(keepends=True):
            if room <= 0 and step.strip():
                raise ScreensFull
            room -= sum(1 + len(line) // width for line in step.splitlines())
            yield step
