"""What lets a running copy move to another process in the middle of anything.

A snapshot cannot hold an open dialog or a job under way. So a copy keeps a snapshot from when it
was last at rest, and the input since then. The other process opens the one and replays the other.
"""

from perceptron_lab.classroom.copies.messages import MOST_INPUTS
from perceptron_lab.classroom.copies.snapshot import LazySnapshot, Snapshot, capture
from perceptron_lab.classroom.display import press
from perceptron_lab.ui.controls import Input
from perceptron_lab.ui.lab import Lab

WAIT = Input("wait")  # in a replay: the next input must wait until no job is under way


class Recorder:
    """Takes snapshots of a lab, and records the input since the last one."""

    def __init__(self, lab: Lab, opened: Snapshot) -> None:
        """`opened` has just been opened in the lab."""
        self.lab = lab
        self.opened = opened
        self.opening_job = lab.jobs.current
        self.first_experiment = lab.run.experiment
        self.first_work = work_in(lab)
        self.checkpoint: LazySnapshot = lambda: opened
        self.inputs: list[Input] = []  # since the checkpoint

    def capture(self) -> LazySnapshot:
        """The lab as it is now, with the student's score and whether they have changed it."""
        lab, opened = self.lab, self.opened
        if self.opening_job and lab.jobs.current is self.opening_job:
            return lambda: opened
        if lab.run.experiment is self.first_experiment:
            is_edited = opened.is_edited
        else:
            is_edited = (
                lab.saving.has_unsaved_points or lab.run.experiment is not lab.saving.as_saved
            )
        return capture(
            lab,
            right_predictions=lab.quiz.score.right,
            predictions=lab.quiz.score.asked,
            finished=tuple(lab.progress.finished),
            has_work=opened.has_work or work_in(lab) != self.first_work,
            is_edited=is_edited,
            has_unsaved_points=lab.saving.has_unsaved_points,
        )

    def take_checkpoint(self) -> None:
        self.checkpoint = self.capture()
        self.inputs = [WAIT, press("p")] if self.lab.jobs.is_playing else []

    def record(self, given: Input, is_at_rest: bool) -> None:
        """Call just before the input is given to the lab."""
        if is_at_rest or len(self.inputs) > MOST_INPUTS:
            self.take_checkpoint()
        self.inputs += [given] if self.lab.jobs.current else [WAIT, given]


def work_in(lab: Lab) -> tuple[object, ...]:
    """A value that changes whenever the student does something that a fresh copy would lose."""
    tutor = lab.tutor
    page = (
        (tutor.lesson.title, tutor.page_index, tutor.done and tutor.page.has_task)
        if tutor
        else None
    )
    return lab.run.experiment, page, lab.quiz.score.asked, len(lab.progress.finished)
