"""What the commands have in common: open, run, print, save."""

import sys
from collections.abc import Iterable
from pathlib import Path
from time import perf_counter

import click

from perceptron_lab.cli.options import Request
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.files.opening import open_data, with_options
from perceptron_lab.files.writing import destination, write
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run.judge import Ending
from perceptron_lab.run.loading import Opened
from perceptron_lab.run.revising import final_setup
from perceptron_lab.run.run import Run
from perceptron_lab.run.saving import check_size, saved_text
from perceptron_lab.text import clean
from perceptron_lab.work import Work, complete

PATIENCE = 0.7  # seconds before a progress bar appears


def find(request: Request) -> Source | Opened | Lesson:
    return open_data(request.data or "and", header=request.header, decimal=request.decimal)


def open_experiment(request: Request, found: Source | Opened | Lesson) -> Opened:
    if isinstance(found, Lesson):
        raise InputError(f"{request.data} is a lesson. Open it in the app, with no command.")
    opened = with_options(found, request.asked)
    if isinstance(found, Opened) and opened is not found and found.experiment.edits:
        request.note("With other settings the run starts afresh, on the data as last edited.")
    for note in opened.experiment.notes:
        request.note(note)
    return opened


def require_rows(opened: Opened) -> None:
    if not len(final_setup(opened.experiment).data) and not opened.step:
        raise InputError(f"{opened.experiment.name} has no rows. Open it in the app to add some.")


def data_file(request: Request, found: object) -> Path | None:
    """The user's table, which nothing may overwrite."""
    return Path(request.data) if request.data and isinstance(found, Source) else None


def save_target(request: Request, found: object, opened: Opened) -> Path | None:
    """Checked before the run, so that no work is lost to a bad name."""
    if request.save is None:
        return None
    check_size(opened.experiment)
    path, name = destination(request.save, data_file(request, found)), clean(request.save)
    if path.exists() and not request.force:
        can_ask = sys.stdin.isatty() and sys.stderr.isatty()
        if not (can_ask and click.confirm(f"Replace {name}?", err=True)):
            raise InputError(f"--save: {name} exists. Use another name, or --force to replace it.")
    return path


def save(path: Path | None, run: Run) -> None:
    if path:
        complete(write(path, saved_text(run.experiment, run.state.step, run.applied)))


def going(run: Run, request: Request) -> Work[Ending]:
    """As far as was asked, or else to the run's own end."""
    if request.steps is not None:
        yield from run.go(request.steps, judged=False)
    elif request.epochs is not None:
        yield from run.to_epoch(request.epochs, judged=False)
    else:
        yield from run.finish()
    return run.ending or (yield from run.judge.as_asked(run.state))


def with_progress(run: Run, request: Request, work: Work[Ending]) -> Ending:
    """Do the work, with a bar on a terminal if it takes long."""
    endings, began = list[Ending](), perf_counter()

    def working() -> Work[None]:
        endings.append((yield from work))

    moves = working()
    for _ in moves:
        if perf_counter() - began > PATIENCE and sys.stderr.isatty():
            watch(run, request, moves)
    return endings[0]


def watch(run: Run, request: Request, moves: Work[None]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    total = request.steps or (request.epochs or 0) * run.setup.problem.m or run.judge.budget
    text = f"step {{task.completed:,.0f}} of {'at most ' * (not request.is_bounded)}{total:,}"
    bar = "" if request.ascii else BarColumn()
    console = Console(stderr=True)
    with Progress(text, bar, TimeElapsedColumn(), console=console, transient=True) as progress:
        task = progress.add_task("", total=total)
        for _ in moves:
            progress.update(task, completed=run.state.step)


def show(request: Request, pieces: Iterable[str]) -> None:
    """Text is for the screen. The other formats are files, and always UTF-8."""
    for piece in pieces:
        simple = request.ascii and request.format == "text"
        sys.stdout.buffer.write((in_ascii(piece) if simple else piece).encode())
        sys.stdout.buffer.flush()
