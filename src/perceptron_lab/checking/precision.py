"""How far a printed number may be from the one that the program had."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_lab.arrays import Floats

LONGEST = 32  # characters of a number, past which its digits say nothing
SINGLE_PRECISION = 2e-5  # of the largest weight: what 32-bit floats lose over some steps


class Precision(NamedTuple):
    """Each has an entry for every printed weight."""

    usual: Floats  # if they were all rounded alike
    loose: Floats  # if each was rounded as it stands, or the program used 32-bit floats
    carried: Floats  # if rounded numbers were used for the next step, as on paper


def last_units(written: NDArray[np.str_], size: Floats) -> tuple[Floats, Floats]:
    """The unit of each number's last digit: if all were rounded alike, and as it stands.

    Programs drop zeros at the end, so 0.1 among numbers such as 0.1234 stands for 0.1000. They
    round to so many decimals or to so many digits, and the coarser of those two readings is taken.
    """
    point, power = np.strings.find(written, "."), np.strings.find(written, "e")
    plain, end = power < 0, np.where(power < 0, np.strings.str_len(written), power)
    decimals = np.where(point >= 0, end - point - 1, 0)
    whole_digits = np.floor(np.log10(np.where(size > 0, size, 1))) + 1
    most_decimals = decimals[plain].max(initial=0)
    most_digits = (decimals + whole_digits)[plain & (size > 0)].max(initial=1)
    by_digits = np.where(size > 0, 10.0 ** (whole_digits - most_digits), 0)
    unit = np.maximum(10.0**-most_decimals, by_digits)
    # Numbers as coarse as this would hide the whole run, so they are meant exactly.
    if most_decimals < 2 and size[plain].max(initial=0) < 2 * 10.0**-most_decimals:
        unit = 0 * unit
    if mantissa := decimals[~plain].max(initial=0):
        unit = np.where(plain, unit, np.where(size > 0, 10.0 ** (whole_digits - 1 - mantissa), 0))
    unit = np.where(np.strings.find(written, "/") >= 0, 0, unit)
    return unit, np.where(plain & (decimals >= 2), 10.0**-decimals, unit)


def precision_of(texts: list[str], weights: Floats) -> Precision:
    written = np.strings.lower(np.array(texts, f"U{LONGEST}")).reshape(weights.shape)
    size = np.abs(np.nan_to_num(weights, posinf=0, neginf=0))
    alike, own = last_units(written, size)
    own, largest = np.maximum(alike, own), size.max(axis=1, keepdims=True)
    may_be_single = own.min(axis=0).max() >= 1e-9 * size.max() or is_single(weights)
    loose = own / 2 + (SINGLE_PRECISION * largest if may_be_single else 0)
    return Precision(alike / 2, loose, np.where(alike <= 0.01, np.maximum(3 * own, loose), loose))


def is_single(weights: Floats) -> bool:
    """Whether they are all 32-bit floats, printed in full."""
    modest = weights[np.abs(weights) < 1e30]
    return bool((modest.astype(np.float32) == modest).all())
