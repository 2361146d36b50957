"""Edited data are kept if the app ends without the user's say, as when an SSH link drops."""

import time
from contextlib import suppress

from perceptron_lab.desktop.progress import data_folder
from perceptron_lab.errors import InputError
from perceptron_lab.files.writing import write
from perceptron_lab.run.saving import saved_text
from perceptron_lab.text import clean
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import complete

UNTOLD = "rescued.txt"  # names the last such file, until the user has been told of it


def rescue(lab: Lab) -> None:
    if lab.unsaved and not lab.closed and not lab.tutor:
        run, path = lab.run, data_folder() / time.strftime("unsaved-%Y%m%d-%H%M%S.toml")
        with suppress(OSError, InputError):  # there is nobody left to tell
            path.parent.mkdir(parents=True, exist_ok=True)
            complete(write(path, saved_text(run.experiment, run.state.step, run.applied)))
            path.with_name(UNTOLD).write_text(path.name, "utf-8")


def tell_of_rescue(lab: Lab) -> None:
    with suppress(OSError):
        note = data_folder() / UNTOLD
        path = clean(str(note.parent / note.read_text("utf-8", "replace")))
        note.unlink()
        lab.message += [(f" The app was cut off last time. Your points are in {path}", "changed")]
