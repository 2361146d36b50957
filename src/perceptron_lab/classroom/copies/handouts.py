"""What students' copies get from the teacher. They never get notes, or a table's unused columns."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import tomli

from perceptron_lab.classroom.copies.snapshot import LazySnapshot, LessonPlace, as_text, capture
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.lesson import Lesson, Page
from perceptron_lab.lessons.starts import Start
from perceptron_lab.run.run import Run
from perceptron_lab.ui.lab import Lab


class Handouts:
    """The teacher's experiment and lessons, in the form that students may have."""

    def __init__(self, lab: Lab, limits: Limits) -> None:
        self.lab = lab
        self.limits = limits
        self.last_lesson: Lesson | None = None
        # The teacher's own lessons by title, each made fit for students when it is first needed.
        self.lessons: dict[str, Callable[[], Lesson]] = {}

    def experiment(self) -> LazySnapshot:
        """The teacher's lab as it is now. A pinned run is left out if it is too large."""
        lab = self.lab
        if reason := why_too_large(lab.run, self.limits):
            raise InputError(f"Too large to copy: {reason}.")
        viewing = replace(lab.viewing, focus=None)
        if viewing.pinned and why_too_large(viewing.pinned, self.limits):
            viewing.pinned = None
        return capture(replace(lab, viewing=viewing), only_used_columns=True)

    def remember_lesson(self) -> None:
        """Keep the teacher's own lesson, since a copy may need it after the teacher has left it."""
        tutor = self.lab.tutor
        if tutor and tutor.number is None and tutor.lesson is not self.last_lesson:
            self.last_lesson = tutor.lesson
            self.lessons[tutor.lesson.title] = cache(partial(for_students, tutor.lesson))

    def lesson_at(self, place: LessonPlace | None) -> Lesson | None:
        """The teacher's own lesson that a copy is in. A worker reads the course for itself."""
        if place and place.number is None and place.title in self.lessons:
            return self.lessons[place.title]()
        return None


def why_too_large(run: Run, limits: Limits) -> str | None:
    """Which limit on a copy's size the run would pass, in words; or None if it fits."""
    data, weights = run.experiment.used, len(run.state.w)
    cells = len(data) * max(len(data.terms), len(data.inputs))
    if cells > limits.copy_cells:
        return f"it has {cells:,} cells, and the limit is {limits.copy_cells:,}"
    if weights > limits.copy_weights:
        return f"it has {weights:,} weights, and the limit is {limits.copy_weights:,}"
    return None


def for_students(lesson: Lesson) -> Lesson:
    """The lesson without its notes, and with only those columns of a file that each page uses."""

    def reduced(page: Page) -> Page:
        if page.start and page.start.file:
            saved = tomli.loads(as_text(page.start.experiment(), True))
            page = replace(page, start=Start(saved=saved))
        return replace(page, notes="")

    return replace(lesson, pages=tuple(map(reduced, lesson.pages)))
