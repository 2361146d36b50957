"""Unsaved work, written to the user's data folder as it is made.

A draft is a saved experiment. It stays until its work is saved or the user gives it up, so the
work outlives a quit, a dropped link and a crash alike.
"""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from perceptron_lab.desktop.output import file_stem
from perceptron_lab.desktop.progress import data_folder
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.files.writing import write
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import complete

PAUSE = 0.3  # seconds between writes, while a point is dragged or a key is held
WITH_POINTS, WITHOUT_POINTS = ".points.toml", ".settings.toml"


def drafts_folder() -> Path:
    return data_folder() / "unsaved"


@dataclass(frozen=True)
class Draft:
    """Some unsaved work, and the place in its run."""

    experiment: Experiment
    step: int
    applied: int
    has_points: bool


class Drafts:
    """One app's drafts: at most one for each of its lab's visits. A thread writes them."""

    def __init__(self) -> None:
        self.token = os.urandom(4).hex()  # keeps its files apart from another app's
        self.folder = drafts_folder()
        self.visit = 0  # the one that the lab was last seen in
        # By visit: what should be on the disk, what is there, and in which file.
        self.wanted: dict[int, Draft | None] = {}
        self.written: dict[int, Draft | None] = {}
        self.paths: dict[int, Path] = {}
        self.fault: InputError | None = None  # why a draft could not be written
        self.writing = threading.RLock()
        self.changed = threading.Event()
        self.thread: threading.Thread | None = None

    def watch(self, lab: Lab) -> None:
        """Note a change to the lab.

        A step alone writes nothing, or a run would keep the disk busy.
        """
        old = self.wanted.get(lab.saving.visit)
        new = self.wanted[lab.saving.visit] = draft_of(lab)
        has_left = lab.saving.visit != self.visit
        if has_left:
            self.drop_if_given_up(lab)
            self.visit = lab.saving.visit
        same_work = (old and old.experiment) is (new and new.experiment)
        if not same_work or (has_left and self.thread):
            if not self.thread:
                self.thread = threading.Thread(target=self.keep_up, args=(lab,), daemon=True)
                self.thread.start()
            self.changed.set()

    def drop_if_given_up(self, lab: Lab) -> None:
        draft = self.wanted.get(self.visit)
        if draft and draft.experiment is lab.saving.given_up:
            self.wanted[self.visit] = None

    def keep_up(self, lab: Lab) -> None:
        """Write the drafts whenever they change. This is what the thread runs."""
        while self.changed.wait():
            self.changed.clear()
            self.write_all()
            lab.saving.drafts_fail = self.fault is not None
            time.sleep(PAUSE)

    def write_all(self) -> None:
        with self.writing:
            fault = None
            for visit, draft in self.wanted.copy().items():
                if draft != self.written.get(visit):
                    try:
                        self.replace(visit, draft)
                    except InputError as error:
                        fault = error
            self.fault = fault

    def replace(self, visit: int, draft: Draft | None) -> None:
        """Write or remove a visit's draft. The old file goes only when the new one is whole."""
        old = self.paths.get(visit)
        if draft:
            ending = WITH_POINTS if draft.has_points else WITHOUT_POINTS
            path = self.folder / f"{file_stem(draft.experiment)[:40]}.{self.token}-{visit}{ending}"
            with suppress(OSError):  # writing will say why
                path.parent.mkdir(0o700, parents=True, exist_ok=True)  # the data may be private
            complete(write(path, saved_text(draft.experiment, draft.step, draft.applied)))
            self.paths[visit] = path
        else:
            self.paths.pop(visit, None)
        self.written[visit] = draft
        if old and old != self.paths.get(visit):
            with suppress(OSError):
                old.unlink()

    def adopt(self, visit: int, path: Path) -> None:
        """Note that this visit carries on from an older draft, which its own will replace."""
        with self.writing:
            for earlier in [each for each, kept in self.paths.items() if kept == path]:
                del self.paths[earlier]
            self.paths[visit] = path

    def holds(self, visit: int) -> bool:
        """Whether this visit has a draft on the disk."""
        return visit in self.paths

    def discard(self, visit: int) -> None:
        self.wanted[visit] = None
        self.write_all()

    def finish(self, lab: Lab) -> None:
        """Write whatever is left, as the app ends. Any thread may call this."""
        if lab.closed:
            self.drop_if_given_up(lab)
        self.write_all()


def draft_of(lab: Lab) -> Draft | None:
    run = lab.run
    if not lab.has_unsaved_work:
        return None
    return Draft(run.experiment, run.state.step, run.applied, lab.saving.has_unsaved_points)
