"""Carries out the figure command."""

from dataclasses import replace
from pathlib import Path

from perceptron_lab.cli.destinations import out_path, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.running import find_data, open_experiment, require_rows, run_as_asked, save
from perceptron_lab.cli.waiting import spinner, with_progress
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import in_ascii, unit_name
from perceptron_lab.figures.files import SUFFIXES, figure_file
from perceptron_lab.files.writing import write
from perceptron_lab.rules.layout import Layout
from perceptron_lab.run.run import Run
from perceptron_lab.text import clean, listing
from perceptron_lab.work import complete


def unit_called(name: str, layout: Layout) -> int:
    names = [in_ascii(unit_name(layout.sizes, unit.layer, unit.number)) for unit in layout.units]
    if in_ascii(name) not in names:
        raise InputError(f"--unit: “{clean(name)[:40]}” is not one of: {listing(names)}.")
    return names.index(in_ascii(name))


def write_figure(request: Request, view: str, unit: str | None) -> None:
    suffix = Path(request.out or "").suffix.lower()[1:]
    if suffix not in SUFFIXES:
        raise InputError("--out: a figure's name must end in .png, .svg, .pdf or .gif.")
    found = find_data(request)
    opened = open_experiment(request, found)
    require_rows(opened)
    out, path = out_path(request, found), save_path(request, found, opened)
    assert out
    run = Run(opened.experiment)
    chosen = unit_called(unit, run.setup.layout) if unit else None
    with_progress(run, request, run_as_asked(run, request))
    save(path, run)
    with spinner("Drawing"):
        drawing = figure_file(run, view, suffix, lambda subject: replace(subject, unit=chosen))
        complete(write(out, [complete(drawing)]))
