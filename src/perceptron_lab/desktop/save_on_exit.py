"""The app's --save: the experiment that it was opened on, as the user last left it."""

import os
from itertools import count
from pathlib import Path

from perceptron_lab.files.writing import write
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import complete


def written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if os.path.exists(path) else None


class SaveOnExit:
    """Saves one visit's experiment as the app ends. Data and lessons opened later are not saved."""

    def __init__(self, path: Path, visit: int) -> None:
        self.path = path
        self.visit = visit
        self.written_at = written_at(path)  # to tell whether something else writes it meanwhile
        self.last: Opened | None = None

    def watch(self, lab: Lab) -> None:
        if lab.saving.visit == self.visit:
            self.last = Opened(lab.run.experiment, lab.run.state.step, lab.run.applied)

    def saved(self, path: Path, lab: Lab) -> None:
        """Note that the user has saved by hand."""
        if path == self.path and lab.saving.visit == self.visit:
            self.written_at = written_at(path)

    def finish(self) -> Path | None:
        """Save, and return the path. If something else has written the file, use another name."""
        if not self.last:
            return None
        path = self.path
        if written_at(path) != self.written_at:
            names = (path.with_stem(f"{self.path.stem}-{k}") for k in count(2))
            path = next(name for name in names if not os.path.exists(name))
        text = saved_text(self.last.experiment, self.last.step, self.last.applied or 0)
        complete(write(path, text))
        self.last = None
        return path
