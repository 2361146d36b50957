"""How far a printed number may be from the one that the program had."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_lab.arrays import Floats

LONGEST = 32  # characters of a number, past which its digits say nothing
FLOAT32_DRIFT = 2e-5  # of the largest weight: what 32-bit floats lose over some steps
FLOAT32_FINEST = 1e-9  # of the largest weight: a 32-bit float is printed with no finer digit
FLOAT32_LARGEST = 1e30  # weights past this say nothing of the kind of float
CARRIED_UNITS = 3  # of the last digit: what going on from rounded numbers may lose
COARSEST_CARRIED = 0.01  # with fewer decimals, a few units would excuse real slips


class Tolerances(NamedTuple):
    """How far each printed weight may be from ours, under three assumptions."""

    usual: Floats  # they were all rounded alike
    loose: Floats  # each was rounded as it stands, or the program used 32-bit floats
    carried: Floats  # rounded numbers were used for the next step, as on paper


def last_digit_units(texts: NDArray[np.str_], size: Floats) -> tuple[Floats, Floats]:
    """Return the unit of each number's last digit: if all were rounded alike, and as it stands.

    Programs drop zeros at the end, so 0.1 among numbers such as 0.1234 stands for 0.1000. They
    round to so many decimals or to so many digits, and the coarser of those two readings is taken.
    """
    point, exponent = np.strings.find(texts, "."), np.strings.find(texts, "e")
    is_plain, is_nonzero = exponent < 0, size > 0
    end = np.where(is_plain, np.strings.str_len(texts), exponent)
    decimals = np.where(point >= 0, end - point - 1, 0)
    whole_digits = np.floor(np.log10(np.where(is_nonzero, size, 1))) + 1

    def unit_with(digits: int) -> Floats:
        return np.where(is_nonzero, 10.0 ** (whole_digits - digits), 0)

    most_decimals = decimals[is_plain].max(initial=0)
    most_digits = (decimals + whole_digits)[is_plain & is_nonzero].max(initial=1)
    alike = np.maximum(10.0**-most_decimals, unit_with(most_digits))
    # Numbers as coarse as this would hide the whole run, so they are meant exactly.
    if most_decimals < 2 and size[is_plain].max(initial=0) < 2 * 10.0**-most_decimals:
        alike = np.zeros_like(alike)
    if mantissa_decimals := decimals[~is_plain].max(initial=0):
        alike = np.where(is_plain, alike, unit_with(1 + mantissa_decimals))
    is_fraction = np.strings.find(texts, "/") >= 0
    alike = np.where(is_fraction, 0, alike)
    as_it_stands = np.where(is_plain & (decimals >= 2), 10.0**-decimals, alike)
    return alike, np.maximum(alike, as_it_stands)


def are_float32(weights: Floats) -> bool:
    """Whether they are all 32-bit floats, printed in full."""
    modest = weights[np.abs(weights) < FLOAT32_LARGEST]
    return bool((modest.astype(np.float32) == modest).all())


def tolerances_of(texts: list[str], weights: Floats) -> Tolerances:
    """Find the tolerances from how the weights are written."""
    written = np.strings.lower(np.array(texts, f"U{LONGEST}")).reshape(weights.shape)
    size = np.abs(np.nan_to_num(weights, posinf=0, neginf=0))
    alike, own = last_digit_units(written, size)
    loose = own / 2
    if own.min(axis=0).max() >= FLOAT32_FINEST * size.max() or are_float32(weights):
        loose = loose + FLOAT32_DRIFT * size.max(axis=1, keepdims=True)
    carried = np.where(alike <= COARSEST_CARRIED, np.maximum(CARRIED_UNITS * own, loose), loose)
    return Tolerances(alike / 2, loose, carried)
