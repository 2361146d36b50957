"""How far a printed number may be from the one that the program had."""

from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats

SINGLE_PRECISION = 2e-5  # of the largest weight: what 32-bit floats lose over some steps


class Precision(NamedTuple):
    """Each has an entry for every printed weight."""

    usual: Floats  # if they were all rounded alike
    loose: Floats  # if each was rounded as it stands, or the program used 32-bit floats
    carried: Floats  # if rounded numbers were used for the next step, as on paper


def precision_of(texts: list[str], weights: Floats) -> Precision:
    """Programs drop zeros at the end, so 0.1 among numbers such as 0.1234 stands for 0.1000."""
    written = np.strings.lower(np.array(texts)).reshape(weights.shape)
    size = np.abs(np.nan_to_num(weights, posinf=0, neginf=0))
    point, power = np.strings.find(written, "."), np.strings.find(written, "e")
    has_power, is_fraction = power >= 0, np.strings.find(written, "/") >= 0
    end = np.where(has_power, power, np.strings.str_len(written))
    decimals = np.where(point >= 0, end - point - 1, 0).clip(0, 100)
    before_point = np.floor(np.log10(np.where(size > 0, size, 1))) + 1
    digits = np.where(has_power, decimals + 1, np.where(size > 0, decimals + before_point, 0))

    most_decimals = decimals[~has_power].max(initial=0)
    most_digits = digits[~has_power].max(initial=1)
    by_decimals = 10.0**-most_decimals if not has_power.all() else 0.0
    by_digits = 10.0 ** (
        before_point - np.where(has_power, digits[has_power].max(initial=1), most_digits)
    )
    unit = np.where(has_power, by_digits, np.maximum(by_decimals, np.where(size > 0, by_digits, 0)))
    if has_power.any() and not decimals[~has_power].any():  # only a 0 is written without a power
        unit = np.where(has_power, unit, 0)
    # Numbers as coarse as this would hide the whole run, so they are meant exactly.
    if most_decimals < 2 and size.max() < 2 * by_decimals:
        unit = 0 * unit
    if has_power.any() and digits[has_power].max() < 2:  # 1e-05 is how Python writes just that
        unit = np.where(has_power, np.minimum(unit, by_decimals), unit)
    unit = np.where(is_fraction, 0, unit)

    own = np.where((decimals >= 2) & ~has_power, 10.0**-decimals, 0)
    loose = np.maximum(unit, own) / 2 + SINGLE_PRECISION * size.max(axis=1, keepdims=True) * (
        digits.max() <= 9 or is_single(weights)
    )
    return Precision(
        unit / 2, loose, np.where(most_decimals >= 2, 3 * np.maximum(unit, own), loose)
    )


def is_single(weights: Floats) -> bool:
    """Whether they are all 32-bit floats, printed in full."""
    modest = weights[np.abs(weights) < 1e30]
    return bool((modest.astype(np.float32) == modest).all())
