"""Numbers as they are on paper: −0.09, where a chain of floats has made −0.0900000000000012."""

import numpy as np

from perceptron_lab.arrays import Floats

SHORT_DIGITS = 8  # a decimal with no more than this is short
# A value is taken for a short decimal if it is this near to it, for its size.
RELATIVE_TOLERANCE = 1e-11
# But it must be this near too, so that a large value, such as a timestamp, keeps its last digits.
ABSOLUTE_TOLERANCE = 1e-6
SMALLEST_SIZE = 1e-290  # stands in for 0, which has no logarithm


def rounded(values: Floats, sizes: Floats, digits: int) -> Floats:
    """Round each value to the decimal place at which its size has so many digits."""
    first_place = np.floor(np.log10(np.maximum(np.abs(sizes), SMALLEST_SIZE)))
    unit = 10.0 ** (first_place + 1 - digits)
    return np.asarray(np.rint(values / unit) * unit)


def as_on_paper(values: Floats) -> Floats:
    """Make each value that is nearly a short decimal print as that decimal, at 15 digits."""
    short = rounded(values, values, SHORT_DIGITS)
    tolerance = np.minimum(RELATIVE_TOLERANCE * np.abs(values), ABSOLUTE_TOLERANCE)
    return np.where(np.abs(short - values) <= tolerance, short, values)


def number_on_paper(value: float) -> float:
    """Return the short decimal that the value nearly is, or else its 15 sure digits."""
    short = float(f"{value:.{SHORT_DIGITS}g}")
    tolerance = min(RELATIVE_TOLERANCE * abs(value), ABSOLUTE_TOLERANCE)
    result = short if abs(short - value) <= tolerance else float(f"{value:.15g}")
    return result + 0.0  # which turns −0 into 0
