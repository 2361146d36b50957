"""The app's --save: the experiment that it was opened on, as the user last left it."""

import os
from itertools import count
from pathlib import Path

from perceptron_lab.files.writing import write
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import complete


def stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if os.path.exists(path) else None


class SaveOnExit:
    def __init__(self, path: Path, visit: int) -> None:
        """Other data and lessons, opened later, are other visits, and are not saved here."""
        self.path, self.visit, self.stamp = path, visit, stamp(path)
        self.last: Opened | None = None

    def watch(self, lab: Lab) -> None:
        if lab.saving.visit == self.visit:
            self.last = Opened(lab.run.experiment, lab.run.state.step, lab.run.applied)

    def saved(self, path: Path, lab: Lab) -> None:
        """The user has saved by hand."""
        if path == self.path and lab.saving.visit == self.visit:
            self.stamp = stamp(path)

    def finish(self) -> Path | None:
        """A file that something else has written meanwhile stays. Returns where this went."""
        if not self.last:
            return None
        path = self.path
        if stamp(path) != self.stamp:
            names = (path.with_stem(f"{self.path.stem}-{k}") for k in count(2))
            path = next(name for name in names if not os.path.exists(name))
        text = saved_text(self.last.experiment, self.last.step, self.last.applied or 0)
        complete(write(path, text))
        self.last = None
        return path
