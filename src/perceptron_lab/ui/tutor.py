"""A student's place in a lesson, and in the course."""

from dataclasses import dataclass, field

from perceptron_lab.lessons.lesson import Lesson, Page


@dataclass
class Tutor:
    """A place in a lesson."""

    lesson: Lesson
    number: int | None  # in the course
    at: int = 0
    done: bool = False
    passed: frozenset[int] = frozenset()  # the pages done so far
    asked_before: int = 0  # predictions made before this page

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.at]


@dataclass
class Progress:
    """The titles of the lessons finished."""

    finished: set[str] = field(default_factory=set)

    def record(self, title: str) -> None:
        self.finished.add(title)
