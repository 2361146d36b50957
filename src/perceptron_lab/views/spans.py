"""The range of an axis, and its ticks."""

from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.text import number

Span = tuple[float, float]
Ticks = list[tuple[float, str]]


def length(span: Span) -> float:
    return span[1] - span[0]


def around(values: ArrayLike, margin: float = 0.08) -> Span:
    """Return a span that holds the values with a margin, even if they are all the same."""
    numbers = np.asarray(values, float)
    low, high = float(numbers.min()), float(numbers.max())
    size = max(abs(low), abs(high))
    room = margin * (high - low) if high - low > max(1e-12 * size, 1e-100) else max(size / 100, 1)
    return low - room, high + room


def steady(values: ArrayLike) -> Span:
    """Return a span with round ends, which holds still while the values move a little."""
    low, high = around(np.clip(values, -1e150, 1e150), 0.05)
    gap = round_up((high - low) / 6)
    return floor(low / gap) * gap, ceil(high / gap) * gap


def stretched(span: Span, by: float) -> Span:
    """Return the span made so many times as long, about its middle. It is never made shorter."""
    extra = max(by - 1, 0) * length(span) / 2
    return span[0] - extra, span[1] + extra


def squared(across: Span, up: Span, aspect: float, share: float = 1) -> tuple[Span, Span]:
    """Stretch one span so that right angles look right.

    The page is `aspect` times as wide as it is high. A `share` below 1 goes only part of the way.
    """
    ratio = (aspect * length(up) / length(across)) ** share
    return stretched(across, ratio), stretched(up, 1 / ratio)


def round_up(value: float) -> float:
    """Return the least of …, 0.1, 0.2, 0.5, 1, 2, 5, … that is not below `value`."""
    power = floor(log10(value))
    round_numbers = (float(f"{k}e{power}") for k in (1, 2, 5, 10))
    return next(each for each in round_numbers if each >= value * (1 - 1e-9))


def ticks(span: Span, most: float, least_gap: float = 0) -> Ticks:
    """Return up to about `most` round numbers in the span, each with its label."""
    gap = max(round_up(length(span) / max(most, 2.5)), least_gap)
    if floor(span[1] / gap) <= ceil(span[0] / gap):  # there would be only one
        gap = max(round_up(length(span) / 5), least_gap)
    size = max(abs(span[0]), abs(span[1]), gap)
    digits = max(floor(log10(size)) - floor(log10(gap)) + 1, 5 if size < 1e5 else 1)
    multiples = range(ceil(span[0] / gap), floor(span[1] / gap) + 1)
    return [(k * gap, number(k * gap, digits)) for k in multiples]


def log_ticks(span: Span, most: int, within: tuple[int, ...] = (1,)) -> Ticks:
    """Return ticks at the powers of ten, and at these multiples of them if there is room."""
    every = ceil(length(span) / max(most, 2))
    powers = range(floor(span[0] / every) * every, floor(span[1]) + 1, every)
    within = within if length(span) * len(within) <= most + 1 else (1,)
    found = [(k + log10(by), number(by * 10.0**k, 4)) for k in powers for by in within]
    return [(at, text) for at, text in found if span[0] <= at <= span[1]]
