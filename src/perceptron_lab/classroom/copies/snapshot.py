"""A copy as a plain value: an experiment, a step and a view. It needs no process to be kept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import tomli

from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened, load
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui.actions.switching import show_other_data
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.state import Score, Viewpoint
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.views.memo import remembered
from perceptron_lab.work import Work

QUICK_SEEK = 10_000  # steps, up to which opening a snapshot is brief


class Position(NamedTuple):
    """An experiment, and a place on its time line."""

    text: str  # the experiment as a saved file, at step 0
    step: int
    edits_made: int


@dataclass(frozen=True)
class LessonPlace:
    """Where a lab is in a lesson."""

    title: str
    number: int | None  # in the course; None for the teacher's own lesson
    page: int
    is_done: bool
    pages_passed: tuple[int, ...]
    moves_played: int
    predictions_on_page: int


@dataclass(frozen=True)
class Snapshot:
    """All that is needed to make a lab again, in another process or after a crash."""

    position: Position
    pinned: Position | None
    viewing: dict[str, Any]  # the fields of a Viewpoint, but for the pinned run
    cursor: tuple[float, float]
    speed: int
    predicting: bool
    place: LessonPlace | None

    # The rest is the student's own, so a copy of the teacher's lab has the defaults.
    right_predictions: int = 0
    predictions: int = 0
    finished: tuple[str, ...] = ()  # the titles of lessons
    has_work: bool = False  # whether a fresh copy would lose more than the position
    is_edited: bool = False  # whether its experiment is worth taking home
    has_unsaved_points: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Snapshot:
        fields = with_tuples(stored)
        fields["position"] = Position(*fields["position"])
        fields["pinned"] = Position(*fields["pinned"]) if fields["pinned"] else None
        fields["place"] = LessonPlace(**fields["place"]) if fields["place"] else None
        return cls(**fields)

    @property
    def saved_file(self) -> str:
        """The text of a saved experiment that opens at this position."""
        text, step, edits_made = self.position
        here = f"step = {step}\nedits_made = {edits_made}"
        return text.replace("step = 0\nedits_made = 0", here, 1)

    @property
    def experiment(self) -> Experiment:
        return from_text(self.position.text)

    def open_in(self, lab: Lab, lesson: Lesson | None) -> None:
        """Make the lab show this. Unless the step is near, it is left with the job of seeking."""
        position = self.position
        lab.stop()
        seeking = show_other_data(lab, Opened(self.experiment, position.step, position.edits_made))
        lab.viewing = Viewpoint(**self.viewing)
        lab.viewing.stage = None  # until the run is at its step
        lab.editor.cursor = self.cursor
        lab.jobs.speed = self.speed
        lab.quiz.predicting = self.predicting
        lab.quiz.score = Score(self.right_predictions, self.predictions)
        lab.progress.finished = set(self.finished)
        lab.saving.has_unsaved_points = self.has_unsaved_points
        lab.message = []
        place = self.place
        if place and lesson and place.page < len(lesson.pages):
            lab.tutor = Tutor(
                lesson,
                place.number,
                page_index=place.page,
                done=place.is_done,
                passed=frozenset(place.pages_passed),
                asked_before=self.predictions - place.predictions_on_page,
                moves_played=place.moves_played,
            )

        def arrive() -> Work[None]:
            yield from seeking
            lab.viewing.stage = self.viewing["stage"]
            if pinned := self.pinned:
                lab.viewing.pinned = Run(from_text(pinned.text))
                yield from lab.viewing.pinned.go(pinned.step, pinned.edits_made)

        lab.start(arrive(), "seeking", brief=position.step < QUICK_SEEK)


# Writing an experiment out is slow, so it is put off until the snapshot is needed.
LazySnapshot = Callable[[], Snapshot]


def capture(lab: Lab, only_used_columns: bool = False, **students_own: Any) -> LazySnapshot:
    """A function that makes a snapshot of the lab as it is now, even after the lab has changed."""

    def position_of(run: Run) -> Callable[[], Position]:
        experiment, step, edits_made = run.experiment, run.state.step, run.applied
        return lambda: Position(as_text(experiment, only_used_columns), step, edits_made)

    position = position_of(lab.run)
    pinned = position_of(lab.viewing.pinned) if lab.viewing.pinned else lambda: None
    fields: dict[str, Any] = {
        "viewing": {name: value for name, value in vars(lab.viewing).items() if name != "pinned"},
        "cursor": lab.editor.cursor,
        "speed": lab.jobs.speed,
        "predicting": lab.quiz.predicting,
        "place": place_of(lab),
    }
    return lambda: Snapshot(position(), pinned(), **fields, **students_own)


def place_of(lab: Lab) -> LessonPlace | None:
    if not (tutor := lab.tutor):
        return None
    return LessonPlace(
        title=tutor.lesson.title,
        number=tutor.number,
        page=tutor.page_index,
        is_done=tutor.done,
        pages_passed=tuple(sorted(tutor.passed)),
        moves_played=tutor.moves_played,
        predictions_on_page=lab.quiz.score.asked - tutor.asked_before,
    )


@remembered
def as_text(experiment: Experiment, only_used_columns: bool) -> str:
    return "".join(saved_text(experiment, 0, 0, only_used_columns))


@lru_cache(maxsize=8)  # an experiment never changes, so the copies in one process can share it
def from_text(text: str) -> Experiment:
    return load(tomli.loads(text)).experiment


def with_tuples(value: Any) -> Any:
    """A value from JSON, with its lists turned back into tuples."""
    if isinstance(value, dict):
        return {key: with_tuples(each) for key, each in value.items()}
    return tuple(map(with_tuples, value)) if isinstance(value, list) else value
