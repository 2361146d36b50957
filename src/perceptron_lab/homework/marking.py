"""Marking one student's answers. Right work that follows from an earlier slip earns its mark."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, partial
from math import isnan
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.diagnosis.follow_through import (
    OF_EACH_UNIT,
    FollowThrough,
    Quantities,
    with_slip,
)
from perceptron_lab.diagnosis.slips import SIGN, Slip, paper_slips
from perceptron_lab.homework.answers import number_in
from perceptron_lab.homework.exercise import Blank, Exercise, WorkedColumn

LEEWAY = 3  # units of the last decimal that the sheet asks for
FEWEST_DECIMALS = 2  # with fewer, every answer that is off loses its mark
FEWEST_GUESSED = 3  # steps with one number in every blank, before they count as guesses


class Reason(NamedTuple):
    """Why an answer is wrong."""

    slip: str
    advice: str


UNEXPLAINED = Reason("no known slip", "")
UNREADABLE = Reason("not a number", "Write a decimal or a fraction.")
GUESSED = Reason("not worked out", "Every answer from this step on is the same number.")
ERROR_REVERSED = Reason(SIGN, "The sign is reversed: f comes first in f − h.")
TOO_FEW_DECIMALS = "too few decimals"


class Mistake(NamedTuple):
    """A wrong answer. These are its fields in JSON."""

    answer: str  # the blank's name
    given: str
    expected: float  # from the student's own earlier numbers
    slip: str
    advice: str


class Marks(NamedTuple):
    """One student's result."""

    score: int
    mistakes: list[Mistake]
    followed: int  # marks for right work from an earlier slip
    blank: int


def written_numbers(exercise: Exercise, answers: Mapping[Blank, str]) -> list[dict[str, Floats]]:
    """Return each step's quantities as the student wrote them, with NaN where there is none."""
    written = [
        {quantity: np.full(len(values), np.nan) for quantity, values in right.items()}
        for right in exercise.right
    ]
    for (row, column), text in answers.items():
        written[row][column.quantity][column.place] = number_in(text)
    return written


def start_of_guesses(written: list[dict[str, Floats]]) -> int:
    """Find the row from which every answer is one number. Zeros follow from zeros, with no work."""
    seen: set[float] = set()
    answered_steps, start = 0, len(written)
    for row in reversed(range(len(written))):
        given = {v for values in written[row].values() for v in values.tolist() if not isnan(v)}
        seen |= given
        if len(seen) > 1:
            break
        if given:
            answered_steps += 1
        if answered_steps >= min(FEWEST_GUESSED, len(written)):
            start = row
    return start


def coarse_leeway(answers: Iterable[str], decimals: int) -> float:
    """Return how far off the answers may be, if all were rounded to too few decimals; or else 0."""
    fractions = (digits for answer in answers for digits in re.findall(r"[.,](\d+)", answer))
    kept = max(map(len, fractions), default=0)
    return 10.0**-kept if FEWEST_DECIMALS <= kept < decimals else 0.0


def value_in(quantities: Quantities, column: WorkedColumn) -> float:
    return float(quantities[column.quantity][column.place])


class Diagnosis:
    """Finds the slips behind the wrong numbers in one step."""

    def __init__(self, own: FollowThrough, leeway: float) -> None:
        self.own, self.leeway = own, leeway
        outcome = partial(with_slip, step=own.step, before=own.before, written=own.written)
        self.outcome = cache(outcome)

    @cached_property
    def slips(self) -> list[Slip]:
        has_delta = bool(self.own.used["delta"].any())
        return list(paper_slips(self.own.step.setup, has_delta))

    def places_to_explain(self, column: WorkedColumn) -> list[int]:
        """A slip must explain all that is written of a unit's weights, or none."""
        if column.quantity in (*OF_EACH_UNIT, "alpha"):
            return [column.place]
        theirs = self.own.written[column.quantity]
        weights = self.own.problem.layout.unit_of(column.place).weights
        return [j for j in range(weights.start, weights.stop) if not isnan(theirs[j])]

    @np.errstate(invalid="ignore")
    def reason_for(self, column: WorkedColumn) -> Reason:
        quantity, theirs = column.quantity, self.own.written[column.quantity]
        if isnan(theirs[column.place]):
            return UNREADABLE
        places = self.places_to_explain(column)

        def fits(values: Floats | None) -> bool:
            return values is not None and bool((abs(theirs - values)[places] <= self.leeway).all())

        if quantity == "error" and fits(-self.own.due[quantity]):
            return ERROR_REVERSED
        for slip in self.slips:
            if slip.bears_on(quantity) and fits(self.outcome(slip).get(quantity)):
                return Reason(slip.name, slip.words)
        return UNEXPLAINED


def mark(exercise: Exercise, cells: Mapping[str, str]) -> Marks:
    """Mark the answers in `cells`, which has them by the names of their blanks."""
    answers = {blank: cells[blank.name] for blank in exercise.blanks if cells.get(blank.name)}
    answered_in: list[list[Blank]] = [[] for _ in exercise.steps]
    for blank in answers:
        answered_in[blank.row].append(blank)
    written = written_numbers(exercise, answers)
    guessed_from = start_of_guesses(written)
    leeway = LEEWAY * 10.0**-exercise.decimals
    coarse = coarse_leeway(answers.values(), exercise.decimals)

    mistakes: list[Mistake] = []
    followed = 0
    # A student goes on either from the numbers as written, or from more digits than were written.
    state_as_written = state_in_full = exercise.steps[0].before
    for row, step in enumerate(exercise.steps):
        right, is_guess = exercise.right[row], row >= guessed_from
        as_written = FollowThrough(step, state_as_written, written[row])
        in_full = FollowThrough(step, state_in_full, written[row], rounding=leeway)
        accepted = [right] if is_guess else [right, as_written.due, in_full.due]
        diagnosis = Diagnosis(as_written, leeway)
        for blank in answered_in[row]:
            value = value_in(written[row], blank.column)
            gap = min(abs(value - value_in(each, blank.column)) for each in accepted)
            is_coarse = leeway < gap <= coarse
            # Too few decimals is one slip, however many answers it touches.
            if gap <= leeway or (is_coarse and any(m.slip == TOO_FEW_DECIMALS for m in mistakes)):
                if mistakes and abs(value - value_in(right, blank.column)) > leeway:
                    followed += 1
                continue
            if is_guess:
                reason = GUESSED
            elif is_coarse:
                advice = f"Keep {exercise.decimals} decimals, as the sheet asks."
                reason = Reason(TOO_FEW_DECIMALS, advice)
            else:
                reason = diagnosis.reason_for(blank.column)
            expected = value_in(right if is_guess else as_written.due, blank.column)
            mistakes.append(Mistake(blank.name, answers[blank], expected, *reason))
        state_as_written, state_in_full = as_written.after, in_full.after
    score = len(answers) - len(mistakes)
    return Marks(score, mistakes, followed, blank=len(exercise.blanks) - len(answers))
