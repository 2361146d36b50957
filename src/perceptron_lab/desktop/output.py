"""Writing a file from the app, with progress, and stoppable."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter

from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.files.writing import write
from perceptron_lab.text import clean
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

AT_ONCE = 0.1  # seconds of writing that no key typed ahead can stop


def write_out(
    lab: Lab,
    path: Path,
    pieces: Iterable[str],
    then: Callable[[], None] = lambda: None,
    *,
    for_spreadsheet: bool = False,
) -> None:
    def counted() -> Iterable[str]:
        size = 0
        for piece in pieces:
            size += len(piece)
            lab.message = [(f"Writing {clean(path.name)}: {size / 1e6:,.1f} MB so far.", "dim")]
            yield piece

    def work() -> Work[None]:
        writing = write(path, counted(), for_spreadsheet=for_spreadsheet)
        patience = perf_counter() + AT_ONCE
        try:
            yield from (turn for turn in writing if perf_counter() > patience)
        except GeneratorExit:
            writing.close()
            lab.message = [(f"Stopped: {clean(path.name)} was not written.", "wrong")]
            raise
        then()
        lab.message = [(f"Written to {clean(str(path))}.", "right")]

    lab.start(work(), "writing")


def stem(experiment: Experiment) -> str:
    """Its name, made fit to begin a file's."""
    return re.sub(r"[^\w-]+", "-", Path(experiment.name).stem.lower()).strip("-") or "lab"
