"""Which of the numbers on a printed line are the weights, and in which order they stand."""

import re
from collections import Counter
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from perceptron_lab.checking.lines import QUALIFIED, Shape, is_bias_name, is_weight_name
from perceptron_lab.rules.problem import Problem

MOST_WAYS = 12  # in a table with no names, the runs of columns that may be the weights
NUMBERED_WEIGHT = re.compile(r"(?:w|theta|θ)_?(\d+)")
THRESHOLD_NAMES = ("theta", "θ", "w0", "w_0")  # beside other weights, these name the bias

Places = tuple[int, ...]  # where each of our weights stands among a line's numbers


class Evidence(IntEnum):
    """Why some numbers are taken for the weights. A greater reason is a surer one."""

    NONE = 0
    COUNT = 1  # there are enough of them in a row
    BRACKETS = 2
    NAMES = 3


class Placing(NamedTuple):
    """The ways in which the weights may stand on lines of one shape, the likeliest first."""

    evidence: Evidence
    ways: list[Places]


def with_biases_first(problem: Problem, biases: list[int], others: list[int]) -> list[Places]:
    """Merge biases that are printed apart. A matrix may have a row or a column for each unit."""

    def merged(order: Literal["C", "F"]) -> Places:
        places: list[int] = []
        unused_biases, first = iter(biases), 0
        for layer in problem.layout.layers:
            size = layer.units * (layer.width - 1)
            matrix = np.reshape(others[first : first + size], (layer.units, -1), order=order)
            for row in matrix.tolist():
                places += [next(unused_biases), *row]
            first += size
        return tuple(places)

    by_rows, by_columns = merged("C"), merged("F")
    return [by_rows] if by_rows == by_columns else [by_rows, by_columns]


def in_order_of_number(named: list[int], labels: tuple[str, ...]) -> list[int]:
    """Sort the places of weights such as w2, w1 and w0, if each has a number of its own."""
    matches = {k: NUMBERED_WEIGHT.fullmatch(labels[k]) for k in named}
    numbers = {k: int(match[1]) for k, match in matches.items() if match}
    if len(set(numbers.values())) < len(named):
        return named
    return sorted(named, key=numbers.__getitem__)


def by_names(shape: Shape, problem: Problem) -> list[Places]:
    wanted, layout, labels = len(problem.shown_weights), problem.layout, shape.labels
    named = [k for k, label in enumerate(labels) if is_weight_name(label)]
    if len(named) == 2 * wanted:  # the old weights, then the new
        named = named[wanted:]
    if len(named) == layout.weight_count > wanted:  # with biases that have no input
        return [tuple(named[j] for j in problem.shown_weights)]
    if len(named) != wanted:
        return []
    if layout.is_single:
        named = in_order_of_number(named, labels)
    biases = [k for k in named if is_bias_name(labels[k])]
    if not biases and layout.is_single:
        biases = [k for k in named if labels[k] in THRESHOLD_NAMES]
    if biases and len(biases) == len(layout.biases) and wanted == layout.weight_count:
        return with_biases_first(problem, biases, [k for k in named if k not in biases])
    return [tuple(named)]


def placing_in(shape: Shape, problem: Problem) -> Placing:
    """Find the weights by their names, or else by their brackets, or else by their count."""
    if ways := by_names(shape, problem):
        return Placing(Evidence.NAMES, ways)
    wanted, labels = len(problem.shown_weights), shape.labels
    candidates = [k for k, label in enumerate(labels) if is_weight_name(label)]
    candidates = candidates or list(range(len(labels)))

    # Weights mostly come last on a line, so later numbers are tried first.
    sizes = Counter(shape.brackets[k] for k in candidates if shape.brackets[k])
    if sizes:
        pairs = [pair for pair, size in reversed(sizes.items()) if size == wanted]
        lists = [tuple(k for k in candidates if shape.brackets[k] == pair) for pair in pairs]
        ways = [places for places in lists if not labels[places[0]].startswith(("x", QUALIFIED))]
        return Placing(Evidence.BRACKETS if pairs else Evidence.NONE, ways)
    starts = reversed(range(len(candidates) - wanted + 1))
    runs = (tuple(candidates[k : k + wanted]) for k in starts)
    ways = [run for run in runs if len({labels[k] for k in run}) == 1]
    return Placing(Evidence.COUNT, ways[:MOST_WAYS])
