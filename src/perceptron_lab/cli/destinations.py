"""The files that --save and --out name. They are checked first, so that no run is lost to them."""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from perceptron_lab.cli.options import Request
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import open_data
from perceptron_lab.files.writing import destination
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import check_size
from perceptron_lab.text import clean

STANDARD_INPUT = 0  # its file descriptor


def input_files(request: Request) -> list[Path | int]:
    names = filter(None, [request.data, request.targets, *request.other_inputs])
    return [STANDARD_INPUT if name == "-" else Path(name) for name in names]


def save_path(request: Request, found: object, opened: Opened) -> Path | None:
    if request.save is None:
        return None
    check_size(opened.experiment)
    # A saved experiment may be saved again under its own name.
    inputs = input_files(replace(request, data=None) if isinstance(found, Opened) else request)
    return confirm_replacing(request, found, "--save", destination(request.save, inputs))


def out_path(request: Request, found: object) -> Path | None:
    if request.out is None:
        return None
    path = destination(request.out, input_files(request))
    if request.save is not None and path == destination(request.save):
        raise InputError("--out and --save name the same file. Give each its own.")
    return confirm_replacing(request, found, "--out", path)


def confirm_replacing(request: Request, found: object, option: str, path: Path) -> Path:
    """The path, if it is new or the user lets it be replaced."""
    if not path.exists():
        return path
    name = clean(path.name)
    if request.data == "-" and isinstance(found, Source) and has_columns_of(path, found, request):
        raise InputError(f"{name} holds the piped data, which are never changed. Use another name.")
    can_ask = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    if not (request.force or (can_ask and click.confirm(f"Replace {name}?", err=True))):
        raise InputError(f"{option}: {name} exists. Use another name, or --force to replace it.")
    return path


def has_columns_of(path: Path, piped: Source, request: Request) -> bool:
    """Whether the file may be the one that was piped in, which a pipe itself cannot tell us."""
    with suppress(InputError):
        if isinstance(other := open_data(str(path), **request.layout), Source):
            return [c.name for c in other.table.columns] == [c.name for c in piped.table.columns]
    return False
