"""Comparing what a student has typed with an answer that a teacher has written."""

from collections.abc import Mapping, Sequence

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.text import count

MOST_CHOICES = 9  # each has a digit for its key


def choice_keys(choices: Sequence[str]) -> list[str]:
    """The keys "1", "2", … that stand for the choices."""
    return [str(k) for k in range(1, len(choices) + 1)]


def matches(typed: str, exact: str) -> bool:
    """Whether these are the same words in any letter case, or the same numbers.

    A typed number may be rounded, to two decimals or more.
    """
    try:
        given, wanted = values.items(typed), values.reals(exact)
        if len(given) != len(wanted):
            return False
        return all(map(values.rounds_from, given, wanted, strict=True))
    except InputError:
        return typed.strip().casefold() == exact.strip().casefold()


def count_numbers(text: str) -> int:
    """How many numbers the text lists, or 0 if it is not a list of numbers."""
    try:
        return len(values.reals(text))
    except InputError:
        return 0


def fault_in_form(typed: str, answer: str) -> str | None:
    """What to say if too few or too many numbers were typed. Other text raises InputError."""
    wanted = count_numbers(answer)
    if wanted and len(values.reals(typed)) != wanted:
        return f"Give {count(wanted, 'number')}. Decimals take a point, as in 0.5."
    return None


def find_slip(typed: str, slips: Mapping[str, str]) -> str | None:
    """What `slips` says of this wrong answer, if it lists it."""
    return next((why for slip, why in slips.items() if matches(typed, slip)), None)
