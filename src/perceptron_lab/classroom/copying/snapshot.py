"""A copy as a plain value: an experiment, a step and a view. It needs no process to be kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import tomli

from perceptron_lab.classroom.limits import Limits
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.lessons.lesson import Lesson, Page
from perceptron_lab.lessons.starts import Start
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened, load
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui.actions.switching import show_other_data
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.state import Score, Viewpoint
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.views.memo import remembered
from perceptron_lab.work import Work

Position = tuple[str, int, int]  # an experiment as a saved file, a step, and the edits made
QUICK_SEEK = 10_000  # steps


@dataclass(frozen=True)
class Place:
    """In a lesson."""

    title: str
    number: int | None  # in the course
    at: int
    done: bool
    passed: tuple[int, ...]
    moves_played: int
    predictions: int  # made on this page


@dataclass(frozen=True)
class Snapshot:
    position: Position
    pinned: Position | None
    viewing: dict[str, Any]
    cursor: tuple[float, float]
    speed: int
    predicting: bool
    place: Place | None
    # The rest is the student's own.
    score: tuple[int, int] = (0, 0)
    finished: tuple[str, ...] = ()
    has_work: bool = False  # whether a fresh copy would lose more than the position
    is_edited: bool = False  # whether its experiment is worth taking home
    has_unsaved_points: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Snapshot":
        stored = with_tuples(stored)
        return cls(**stored | {"place": stored["place"] and Place(**stored["place"])})

    @property
    def saved_file(self) -> str:
        text, step, applied = self.position
        return text.replace("step = 0\nedits_made = 0", f"step = {step}\nedits_made = {applied}", 1)

    @property
    def experiment(self) -> Experiment:
        return reopened(self.position[0])

    def open_in(self, lab: Lab, lesson: Lesson | None) -> None:
        """The lab then has a job, unless the step is near."""
        _, step, applied = self.position
        lab.stop()
        going = show_other_data(lab, Opened(self.experiment, step, applied))
        lab.viewing, lab.editor.cursor = Viewpoint(**self.viewing), self.cursor
        lab.viewing.stage = None  # until the run is at its step
        lab.jobs.speed, lab.quiz.predicting = self.speed, self.predicting
        lab.quiz.score, lab.progress.finished = Score(*self.score), set(self.finished)
        lab.saving.unsaved, lab.message = self.has_unsaved_points, []
        if (place := self.place) and lesson and place.at < len(lesson.pages):
            lab.tutor = Tutor(
                lesson, place.number, place.at, place.done, frozenset(place.passed),
                asked_before=lab.quiz.score.asked - place.predictions,
                moves_played=place.moves_played,
            )  # fmt: skip

        def arrive() -> Work[None]:
            yield from going
            lab.viewing.stage = self.viewing["stage"]
            if self.pinned:
                lab.viewing.pinned = Run(reopened(self.pinned[0]))
                yield from lab.viewing.pinned.go(*self.pinned[1:])

        lab.start(arrive(), "seeking", brief=step < QUICK_SEEK)


def with_tuples(value: Any) -> Any:
    """JSON has only lists."""
    if isinstance(value, dict):
        return {key: with_tuples(each) for key, each in value.items()}
    return tuple(map(with_tuples, value)) if isinstance(value, list) else value


def capture(lab: Lab, only_used: bool = False, **own: Any) -> Callable[[], Snapshot]:
    """This is instant. Writing the experiment out is slow, so it waits until the result is called.

    `only_used` leaves the table's other columns behind.
    """
    runs = filter(None, (lab.run, lab.viewing.pinned))
    positions = [(run.experiment, run.state.step, run.applied) for run in runs]
    viewing = {name: value for name, value in vars(lab.viewing).items() if name != "pinned"}
    rest = viewing, lab.editor.cursor, lab.jobs.speed, lab.quiz.predicting, place_of(lab)

    def written_out() -> Snapshot:
        first, *pinned = [(as_text(each, only_used), step, made) for each, step, made in positions]
        return Snapshot(first, pinned[0] if pinned else None, *rest, **own)

    return written_out


def place_of(lab: Lab) -> Place | None:
    if not (tutor := lab.tutor):
        return None
    return Place(
        tutor.lesson.title, tutor.number, tutor.at, tutor.done, tuple(sorted(tutor.passed)),
        tutor.moves_played, lab.quiz.score.asked - tutor.asked_before,
    )  # fmt: skip


def handout(lab: Lab, limits: Limits) -> Callable[[], Snapshot]:
    """The teacher's lab as a student gets it: with no unused column of its table."""
    pinned = lab.viewing.pinned
    viewing = replace(lab.viewing, focus=None)
    if pinned and excess(pinned, limits):
        viewing.pinned = None
    return capture(replace(lab, viewing=viewing), only_used=True)


def excess(run: Run, limits: Limits) -> str | None:
    data, weights = run.experiment.used, len(run.state.w)
    cells = len(data) * max(len(data.terms), len(data.inputs))
    if cells > limits.copy_cells:
        return f"it has {cells:,} cells, and the limit is {limits.copy_cells:,}"
    if weights > limits.copy_weights:
        return f"it has {weights:,} weights, and the limit is {limits.copy_weights:,}"
    return None


@remembered
def as_text(experiment: Experiment, only_used: bool) -> str:
    return "".join(saved_text(experiment, 0, 0, only_used))


@lru_cache(maxsize=8)
def reopened(text: str) -> Experiment:
    """An experiment never changes, so the copies in one process can share it."""
    return load(tomli.loads(text)).experiment


def for_students(lesson: Lesson) -> Lesson:
    """Without the teacher's notes, and with only those columns of a file that a page uses."""

    def reduced(page: Page) -> Page:
        if page.start and page.start.file:
            saved = tomli.loads(as_text(page.start.experiment(), True))
            page = replace(page, start=Start(saved=saved))
        return replace(page, notes="")

    return replace(lesson, pages=tuple(map(reduced, lesson.pages)))
