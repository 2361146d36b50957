"""Marking one student's answers. Right work that follows from an earlier slip earns its mark."""

from collections.abc import Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.diagnosis.following import FollowThrough, Quantities, with_slip
from perceptron_lab.diagnosis.slips import SIGN, Slip, paper_slips
from perceptron_lab.homework.answers import number_in
from perceptron_lab.homework.exercise import Exercise

LEEWAY = 3  # units of the last decimal that the sheet asks for
UNEXPLAINED, UNREADABLE = "no known slip", "not a number"
FOR_EACH_UNIT = ("z", "h", "error", "delta")


class Mistake(NamedTuple):
    answer: str  # the blank's name
    given: str
    expected: float  # from the student's own earlier numbers
    slip: str
    advice: str


class Marks(NamedTuple):
    score: int
    mistakes: list[Mistake]
    followed: int  # marks for right work from an earlier slip
    blank: int


def mark(exercise: Exercise, cells: Mapping[str, str]) -> Marks:
    leeway = LEEWAY * 10.0**-exercise.decimals
    written = [{q: np.full(len(v), np.nan) for q, v in right.items()} for right in exercise.right]
    names: list[dict[tuple[str, int], str]] = [{} for _ in exercise.steps]
    for name, (row, k) in exercise.blanks.items():
        _, quantity, place = exercise.columns[k]
        if cells.get(name):
            names[row][quantity, place], value = name, number_in(cells[name])
            written[row][quantity][place] = np.nan if value is None else value

    score, followed, mistakes = 0, 0, list[Mistake]()
    # A student goes on either from the numbers as written, or from more digits than were written.
    as_written = in_full = exercise.steps[0].before
    for step, right, theirs, answered in zip(
        exercise.steps, exercise.right, written, names, strict=True
    ):
        own = FollowThrough(step, as_written, theirs)
        unrounded = FollowThrough(step, in_full, theirs, rounding=leeway)
        diagnosis = Diagnosis(own, leeway)
        for (quantity, place), name in answered.items():
            value = theirs[quantity][place]
            fits = [
                abs(value - due[quantity][place]) <= leeway
                for due in (right, own.due, unrounded.due)
            ]
            if any(fits):
                score += 1
                followed += not fits[0] and bool(mistakes)
            else:
                expected = float(own.due[quantity][place])
                mistakes.append(
                    Mistake(name, cells[name], expected, *diagnosis.of(quantity, place))
                )
        as_written, in_full = own.after, unrounded.after
    return Marks(score, mistakes, followed, len(exercise.blanks) - sum(map(len, names)))


class Diagnosis:
    """Of the wrong numbers in one step."""

    def __init__(self, own: FollowThrough, leeway: float) -> None:
        self.own, self.leeway = own, leeway
        self.slips = cache(lambda: list(paper_slips(own.step.setup, bool(own.used["delta"].any()))))
        self.outcome = cache(
            partial(with_slip, step=own.step, before=own.before, written=own.written)
        )

    def fits(self, outcome: Quantities, quantity: str, places: Floats | list[int]) -> bool:
        if quantity not in outcome:
            return False
        gaps = np.abs(self.own.written[quantity] - outcome[quantity])[np.asarray(places, int)]
        return bool((gaps <= self.leeway).all())

    @np.errstate(invalid="ignore")
    def of(self, quantity: str, place: int) -> tuple[str, str]:
        """The slip's name, and its words. It must explain all of a unit's weights, or none."""
        own, theirs = self.own, self.own.written[quantity]
        if np.isnan(theirs[place]):
            return UNREADABLE, "Write a decimal or a fraction."
        places = [place]
        if quantity not in (*FOR_EACH_UNIT, "alpha"):
            every = range(len(theirs))[own.problem.layout.unit_of(place).weights]
            places = [j for j in every if not np.isnan(theirs[j])]
        if quantity == "error" and self.fits({quantity: -own.due[quantity]}, quantity, places):
            return SIGN, "The sign is reversed: f comes first in f − h."
        bearing = (slip for slip in self.slips() if slip.bears_on(quantity))
        slip: Slip | None = next(
            (s for s in bearing if self.fits(self.outcome(s), quantity, places)), None
        )
        return (slip.name, slip.words) if slip else (UNEXPLAINED, "")
