"""Marking one student's answers. Right work that follows from an earlier slip earns its mark."""

import re
from collections.abc import Mapping
from functools import cache, partial
from math import isnan
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.diagnosis.following import FollowThrough, Quantities, with_slip
from perceptron_lab.diagnosis.slips import SIGN, Slip, paper_slips
from perceptron_lab.homework.answers import number_in
from perceptron_lab.homework.exercise import Exercise

LEEWAY = 3  # units of the last decimal that the sheet asks for
UNEXPLAINED, UNREADABLE = "no known slip", "not a number"
GUESSED, TOO_SHORT = "not worked out", "too few decimals"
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


def start_of_guesses(written: list[dict[str, Floats]]) -> int:
    """The step from which every answer is one number. Zeros follow from zeros, but are no work."""
    seen, steps, start = set[float](), 0, len(written)
    for row in reversed(range(len(written))):
        given = {v for values in written[row].values() for v in values.tolist() if not isnan(v)}
        if len(seen := seen | given) > 1:
            break
        steps += bool(given)
        start = row if steps >= min(3, len(written)) else start
    return start


def coarse_leeway(answers: list[str], exercise: Exercise) -> float:
    """For a student who has rounded everything to fewer decimals than the sheet asks for."""
    kept = max((len(digits) for a in answers for digits in re.findall(r"[.,](\d+)", a)), default=0)
    return 10.0**-kept if 2 <= kept < exercise.decimals else 0.0


def mark(exercise: Exercise, cells: Mapping[str, str]) -> Marks:
    leeway = LEEWAY * 10.0**-exercise.decimals
    written = [{q: np.full(len(v), np.nan) for q, v in right.items()} for right in exercise.right]
    names: list[dict[tuple[str, int], str]] = [{} for _ in exercise.steps]
    for name, (row, k) in exercise.blanks.items():
        _, quantity, place = exercise.columns[k]
        if cells.get(name):
            names[row][quantity, place], value = name, number_in(cells[name])
            written[row][quantity][place] = np.nan if value is None else value

    guessed_from = start_of_guesses(written)
    coarse = coarse_leeway([cells[name] for step in names for name in step.values()], exercise)
    score, followed, mistakes = 0, 0, list[Mistake]()
    # A student goes on either from the numbers as written, or from more digits than were written.
    as_written = in_full = exercise.steps[0].before
    for row, step in enumerate(exercise.steps):
        right, theirs, answered = exercise.right[row], written[row], names[row]
        own = FollowThrough(step, as_written, theirs)
        unrounded = FollowThrough(step, in_full, theirs, rounding=leeway)
        diagnosis = Diagnosis(own, leeway)
        for (quantity, place), name in answered.items():
            value = theirs[quantity][place]
            is_guess = row >= guessed_from
            dues = [right] if is_guess else [right, own.due, unrounded.due]
            gaps = [abs(value - due[quantity][place]) for due in dues]
            is_coarse = leeway < min(gaps) <= coarse
            # Too few decimals is one slip, however many answers it touches.
            if min(gaps) <= leeway or (is_coarse and any(m.slip == TOO_SHORT for m in mistakes)):
                score += 1
                followed += gaps[0] > leeway and bool(mistakes)
                continue
            if is_guess:
                slip = GUESSED, "Every answer from this step on is the same number."
            elif is_coarse:
                slip = TOO_SHORT, f"Keep {exercise.decimals} decimals, as the sheet asks."
            else:
                slip = diagnosis.of(quantity, place)
            expected = float((right if is_guess else own.due)[quantity][place])
            mistakes.append(Mistake(name, cells[name], expected, *slip))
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
