"""Numbers as they are on paper: −0.09, where a chain of floats has made −0.0900000000000012."""

import numpy as np

from perceptron_lab.arrays import Floats

SHORT = 8  # digits
NEAR = 1e-11  # a value this near to a short decimal, for its size, is that decimal
FURTHEST = 1e-6  # but a large value, such as a timestamp, keeps its last digits


def rounded(values: Floats, sizes: Floats, digits: int) -> Floats:
    """Each value to the decimal place of its size's last digit."""
    place = 10.0 ** (np.floor(np.log10(np.maximum(np.abs(sizes), 1e-290))) + 1 - digits)
    return np.asarray(np.rint(values / place) * place)


def as_on_paper(values: Floats) -> Floats:
    """Clean when printed to 15 digits. A value that is no short decimal keeps all of its own."""
    short, near = rounded(values, values, SHORT), np.minimum(NEAR * np.abs(values), FURTHEST)
    return np.where(np.abs(short - values) <= near, short, values)


def number_on_paper(value: float) -> float:
    short = float(f"{value:.{SHORT}g}")
    return (
        short if abs(short - value) <= min(NEAR * abs(value), FURTHEST) else float(f"{value:.15g}")
    ) + 0.0
