"""What the commands have in common: open, run, save."""

from dataclasses import replace
from pathlib import Path

from perceptron_lab.cli.options import Request
from perceptron_lab.cli.waiting import spinner
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import final_setup
from perceptron_lab.files.opening import open_data, with_options
from perceptron_lab.files.writing import write
from perceptron_lab.run.goal import Ending
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.training import compiling
from perceptron_lab.work import Work, complete
lazy from perceptron_lab.lessons.lesson import Lesson


def find_data(request: Request) -> Source | Opened | Lesson:
    with spinner("Reading the data"):
        return open_data(request.data or "and", **request.layout)


def without_auto_scaling(request: Request, found: object) -> Request:
    """The request, with no standardising unless asked for, so that a person can compare numbers."""
    if not isinstance(found, Source) or found.suggested.get("rule") == "surface":
        return request
    return replace(request, asked={"scale": False} | request.asked)


def with_asked_settings(request: Request, found: Source | Opened) -> Opened:
    with spinner("Preparing the data"):
        return with_options(found, request.asked)


def open_experiment(request: Request, found: Source | Opened | Lesson) -> Opened:
    """The experiment that a command is to run. Its notes are printed."""
    if not isinstance(found, Source | Opened):
        raise InputError(f"{request.data} is a lesson. Open it in the app, with no command.")
    opened = with_asked_settings(request, found)
    if isinstance(found, Opened) and opened is not found and found.experiment.edits:
        request.note("With other settings the run starts afresh, on the data as last edited.")
    for note in opened.experiment.notes:
        request.note(note)
    return opened


def require_rows(opened: Opened) -> None:
    if not len(final_setup(opened.experiment).data) and not opened.step:
        raise InputError(f"{opened.experiment.name} has no rows. Open it in the app to add some.")


def save(path: Path | None, run: Run) -> None:
    if path:
        complete(write(path, saved_text(run.experiment, run.state.step, run.applied)))


def run_as_asked(run: Run, request: Request) -> Work[Ending]:
    """Run as far as was asked, or else to the run's own end."""
    if request.steps is not None:
        yield from run.go(request.steps, judged=False)
    elif request.epochs is not None:
        yield from run.to_epoch(request.epochs, judged=False)
    else:
        yield from run.finish()
    while compiling.notices:
        request.note(compiling.notices.pop())
    return run.ending or (yield from run.judge.as_asked(run.state))
