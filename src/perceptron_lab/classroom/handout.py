"""What a student's copy starts from. It holds only what a saved file would, and the lesson."""

import io
import pickle
from dataclasses import dataclass, replace

import tomli

from perceptron_lab.classroom.limits import Limits
from perceptron_lab.errors import InputError
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.loading import Opened, load
from perceptron_lab.run.run import Run
from perceptron_lab.run.saving import saved_text
from perceptron_lab.ui.actions.switching import show_other_data
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.look import TerminalStyle
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.ui.viewpoint import Viewpoint
from perceptron_lab.views.memo import remembered


@dataclass(frozen=True)
class Handout:
    opened: Opened
    pinned: Opened | None
    tutor: Tutor | None
    viewing: Viewpoint
    speed: int
    predicting: bool

    @classmethod
    def of(cls, lab: Lab, limits: Limits) -> "Handout":
        if reason := excess(lab.run, limits):
            raise InputError(f"Too large to copy: {reason}.")
        pinned = (
            position(lab.viewing.pinned)
            if lab.viewing.pinned and not excess(lab.viewing.pinned, limits)
            else None
        )
        tutor = replace(lab.tutor) if lab.tutor else None
        viewing = replace(lab.viewing, pinned=None, focus=None, stage=None)
        return cls(position(lab.run), pinned, tutor, viewing, lab.jobs.speed, lab.quiz.predicting)

    def open_in(self, lab: Lab) -> None:
        lab.stop()
        going = show_other_data(lab, self.opened)
        lab.viewing = replace(self.viewing)
        lab.jobs.speed, lab.quiz.predicting = self.speed, self.predicting
        lab.tutor = self.tutor and replace(self.tutor, asked_before=lab.quiz.score.asked)
        parts = [going]
        if self.pinned:
            lab.viewing.pinned = Run(self.pinned.experiment)
            parts.append(lab.viewing.pinned.go(self.pinned.step, self.pinned.applied))
        # Brief, so that a step asked for on the way follows it rather than stops it.
        lab.start((turn for part in parts for turn in part), "seeking", self.opened.step < 10_000)


def position(run: Run) -> Opened:
    return Opened(run.experiment, run.state.step, run.applied)


def excess(run: Run, limits: Limits) -> str | None:
    data, weights = run.experiment.used, len(run.state.w)
    cells = len(data) * max(len(data.terms), len(data.inputs))
    if cells > limits.copy_cells:
        return f"it has {cells:,} cells, and the limit is {limits.copy_cells:,}"
    if weights > limits.copy_weights:
        return f"it has {weights:,} weights, and the limit is {limits.copy_weights:,}"
    return None


def packed(look: TerminalStyle, handout: Handout | None) -> bytes:
    """An experiment travels as its saved text, which leaves the table's other columns behind."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.dispatch_table = {Experiment: lambda each: (reopened, (as_text(each),))}
    pickler.dump((look, handout))
    return file.getvalue()


@remembered
def as_text(experiment: Experiment) -> str:
    return "".join(saved_text(experiment, 0, 0, only_used=True))


def reopened(text: str) -> Experiment:
    return position_in(text).experiment


def position_in(text: str) -> Opened:
    return load(tomli.loads(text))
