"""A student's place in a lesson, and in the course."""

from dataclasses import dataclass, field

from perceptron_lab.lessons.lesson import Lesson, Page

MOST_ATTEMPTS = 100


@dataclass(frozen=True)
class Attempt:
    """An answer given on a page."""

    page: int
    typed: str
    slip: str | None  # None if it was right; else the cause, or "" if that is not known


@dataclass
class Tutor:
    """A place in a lesson."""

    lesson: Lesson
    number: int | None  # in the course
    page_index: int = 0
    done: bool = False  # its task
    passed: frozenset[int] = frozenset()  # the pages done so far
    asked_before: int = 0  # predictions made before this page
    moves_played: int = 0  # on this page of a talk
    is_set_aside: bool = False  # while the class answers a question, the lesson takes no keys
    attempts: tuple[Attempt, ...] = ()  # not yet collected by a class

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.page_index]

    def note_answer(self, typed: str, slip: str | None) -> None:
        self.attempts = (*self.attempts[-MOST_ATTEMPTS:], Attempt(self.page_index, typed, slip))


@dataclass
class Progress:
    """The titles of the lessons that have been finished."""

    finished: set[str] = field(default_factory=set)

    def record(self, title: str) -> None:
        self.finished.add(title)
