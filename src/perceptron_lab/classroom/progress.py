"""How one student is getting on with a lesson, on their own copy."""

from collections import deque
from collections.abc import Iterable
from time import monotonic
from typing import NamedTuple

from perceptron_lab.classroom.copies.snapshot import LessonPlace

# A student is stuck after this many wrong answers, or this long, on a page that is not done.
STUCK_ANSWERS = 2
STUCK_SECONDS = 180
MOST_WRONG_ANSWERS = 200  # remembered for one student


class WrongAnswer(NamedTuple):
    """What a student typed, and the lesson and page that it was typed on."""

    title: str
    page: int
    typed: str


class LessonProgress:
    """The page that a student is on, how long they have been there, and their wrong answers."""

    def __init__(self, place: LessonPlace | None, wrong_answers: Iterable[WrongAnswer]) -> None:
        self.place = place
        self.on_page_since = monotonic()
        self.wrong_answers = deque(wrong_answers, MOST_WRONG_ANSWERS)

    def move_to(self, place: LessonPlace | None) -> None:
        old = self.place
        is_same_page = old and place and (old.title, old.page) == (place.title, place.page)
        if not is_same_page:
            self.on_page_since = monotonic()
        self.place = place

    @property
    def seconds_on_page(self) -> float:
        return monotonic() - self.on_page_since

    @property
    def wrong_on_page(self) -> int:
        """How many wrong answers have been given on the present page."""
        if not self.place:
            return 0
        here = self.place.title, self.place.page
        return sum((wrong.title, wrong.page) == here for wrong in self.wrong_answers)

    @property
    def is_stuck(self) -> bool:
        if not self.place or self.place.is_done:
            return False
        return self.wrong_on_page >= STUCK_ANSWERS or self.seconds_on_page > STUCK_SECONDS
