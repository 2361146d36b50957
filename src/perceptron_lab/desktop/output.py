"""Writing a file from the app, as a job that shows its progress and can be stopped."""

import re
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from time import perf_counter

from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.files.writing import write
from perceptron_lab.text import clean
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

AT_ONCE = 0.1  # seconds of writing that no key typed ahead can stop


def start_writing(lab: Lab, path: Path, writing: Work[None]) -> None:
    """Start the job of writing a file, and say afterwards whether it was finished or stopped."""

    def work() -> Work[None]:
        try:
            yield from writing
        except GeneratorExit:
            lab.message = [(f"Stopped: {clean(path.name)} was not written.", "wrong")]
            raise
        lab.message = [(f"Written to {clean(str(path))}.", "right")]

    lab.start(work(), "writing")


def write_out(
    lab: Lab,
    path: Path,
    pieces: Iterable[str],
    then: Callable[[], None] = lambda: None,
    *,
    for_spreadsheet: bool = False,
) -> None:
    """Write some text, piece by piece, and call `then` once it is all there."""

    def counted() -> Iterable[str]:
        size = 0
        for piece in pieces:
            size += len(piece)
            lab.message = [(f"Writing {clean(path.name)}: {size / 1e6:,.1f} MB so far.", "dim")]
            yield piece

    def work() -> Work[None]:
        first_pause = perf_counter() + AT_ONCE
        with closing(write(path, counted(), for_spreadsheet=for_spreadsheet)) as writing:
            for _ in writing:
                if perf_counter() > first_pause:
                    yield
        then()

    start_writing(lab, path, work())


def file_stem(experiment: Experiment) -> str:
    """Return the experiment's name, made fit to begin the name of a file."""
    return re.sub(r"[^\w-]+", "-", Path(experiment.name).stem.lower()).strip("-") or "lab"
