"""The weights that a student's program printed, or that they typed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.checking.lines import PrintedLine, Shape, is_weight_name, printed_lines
from perceptron_lab.checking.places import Evidence, Places, Placing, placing_in
from perceptron_lab.checking.precision import Tolerances, tolerances_of
from perceptron_lab.errors import InputError
from perceptron_lab.rules.problem import Problem
from perceptron_lab.text import count

MOST_BYTES = 100_000_000
NAMED_COUNTER = re.compile(r"epoch|pass|step|iter|update|round")
COUNTER = re.compile(rf"{NAMED_COUNTER.pattern}|^[tkni]$|^$")
SUMMARY = re.compile(r"final|learn(ed|t)|trained|converged|result|after training|done|finished")


class Numbering(NamedTuple):
    """The numbers that a program gave to its lines."""

    label: str  # such as "epoch"; it may be empty
    numbers: Floats  # NaN for a line that has none


@dataclass(frozen=True, eq=False)
class Printout:
    """The lines that have weights, read in one way."""

    weights: Floats  # a row for each line, and a column for each weight that is shown
    lines: Ints  # in the file, from 1
    tolerances: Tolerances
    numbering: Numbering | None
    says_final: bool  # it has only one line of weights, and words such as “final”

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def different_lines(self) -> int:
        """How many of the first lines are not just the line before them again."""
        finite = np.nan_to_num(self.weights[:1000])
        return 1 + int((finite[1:] != finite[:-1]).any(axis=1).sum())

    def reordered(self, order: Sequence[int]) -> Printout:
        """Return it with each line's weights in another order."""
        tolerances = Tolerances(*(each[:, order] for each in self.tolerances))
        return replace(self, weights=self.weights[:, order], tolerances=tolerances)


def number_in(text: str) -> float:
    top, slash, bottom = text.partition("/")
    return float(top) / float(bottom) if slash else float(top)


def count_in(line: PrintedLine) -> float:
    """Return the line's first number. That of “epoch 3/10” is 3."""
    return float(line.numbers[0].partition("/")[0])


@lru_cache(maxsize=4096)
def weights_named(shape: Shape) -> int:
    return sum(map(is_weight_name, shape.labels))


def no_weights(lines: list[PrintedLine], problem: Problem, name: str) -> InputError:
    """Return the error for a printout in which no line has the right number of weights."""
    wanted = len(problem.shown_weights)
    message = f"{name} has no line with this run's {count(wanted, 'weight')}."
    if not lines:
        return InputError(f"{message} Print them all on one line, such as: w = [0.1 -0.2 0.3].")
    [(usual, _)] = Counter(line.shape for line in lines).most_common(1)
    first = next(line for line in lines if line.shape == usual)
    found = weights_named(usual) or sum(map(bool, usual.brackets)) or len(usual.labels)
    advice = "Give the same data and options as your program has."
    if found == wanted - len(problem.layout.biases):
        advice = "Print the bias too or, if your program has none, add --x0 0."
    return InputError(f"{message} Line {first.line:,} has {found:,}. {advice}")


def joined(lines: Iterable[PrintedLine], wanted: int) -> list[PrintedLine]:
    """Join the lines over which one set of weights is printed, such as w and then b."""
    found: list[PrintedLine] = []
    so_far = 0  # weights that are named on the last line found
    for line in lines:
        here = weights_named(line.shape)
        has_room = here > 0 and 0 < so_far <= wanted - here
        if has_room and line.shape.labels[-1] not in found[-1].shape.labels:
            first = found[-1]
            labels = first.shape.labels + line.shape.labels
            shape = Shape(labels, (0,) * len(labels), first.shape.words)
            found[-1] = PrintedLine(first.line, shape, first.numbers + line.numbers)
            so_far += here
        else:
            found.append(line)
            so_far = here
    return found


def one_row_a_line(text: str) -> str:
    """Take the outer brackets off a matrix or a list of lists, and give each row its own line."""
    text = re.sub(r"\[[ \t]*(\n?)\s*\[", r"\1[", text)
    text = re.sub(r"\]\s*,?\s*\]", "]", text)
    return re.sub(r"(?<=\]), *(?=\[)", "\n", text)


def shapes_to_keep(placings: dict[Shape, Placing], usual: Shape) -> list[Shape]:
    """Leave out lines that only have enough numbers, unless the usual line is like them."""

    def is_like_usual(shape: Shape) -> bool:
        return len(shape.labels) == len(usual.labels) or shape.words in ("", "start", "initial")

    is_plain_table = placings[usual].evidence == Evidence.COUNT
    return [
        shape
        for shape, placing in placings.items()
        if placing.evidence > Evidence.COUNT or (is_plain_table and is_like_usual(shape))
    ]


def refuse_damaged(lines: list[PrintedLine], kept: list[int], usual: Shape, name: str) -> None:
    """Refuse a mistyped line. If it were skipped, every later line would seem to be wrong."""
    skipped = [lines[k] for k in sorted(set(range(kept[0], kept[-1])) - set(kept))]
    if 2 * len(skipped) > len(kept):  # the program prints other things too
        return
    for line in skipped:
        if weights_named(line.shape) or not (line.shape.words or usual.words):
            raise InputError(
                f"{name}: line {line.line:,} has too few weights, or too many. Correct that line."
            )


def numbering_above(lines: list[PrintedLine], kept: list[int]) -> Numbering | None:
    """Read lines like “Iteration 100: cost 0.3”, where they stand above the lines of weights."""
    has_weights = set(kept)

    def is_numbered(k: int) -> bool:
        if k == 0 or k - 1 in has_weights:
            return False
        return bool(NAMED_COUNTER.search(lines[k - 1].shape.labels[0]))

    if not is_numbered(kept[-1]):
        return None
    numbers = [count_in(lines[k - 1]) if is_numbered(k) else np.nan for k in kept]
    return Numbering(lines[kept[-1] - 1].shape.labels[0], np.array(numbers))


def numbering_in_front(
    lines: list[PrintedLine], places: dict[Shape, Places], usual: Shape
) -> Numbering | None:
    """Read the number that each line of weights begins with, if that is no weight."""
    if 0 in places[usual] or not COUNTER.search(usual.labels[0]):
        return None
    numbers = [np.nan if 0 in places[line.shape] else count_in(line) for line in lines]
    return Numbering(usual.labels[0], np.array(numbers))


def printouts(text: str, problem: Problem, name: str, decimal: str | None = None) -> list[Printout]:
    """Read the text in each way that it may be meant. There are many only if nothing is named."""
    lines = joined(printed_lines(text, decimal), len(problem.shown_weights))
    counts = Counter(line.shape for line in lines)
    placings = {shape: placing_in(shape, problem) for shape in counts}
    placings = {shape: placing for shape, placing in placings.items() if placing.ways}
    if not placings:
        history = one_row_a_line(text)
        if history != text:
            with suppress(InputError):
                return printouts(history, problem, name, decimal)
        raise no_weights(lines, problem, name)

    # The usual line has weights most surely, unless it stands alone, as the start or the end does.
    usual = max(placings, key=lambda s: (counts[s] > 1, placings[s].evidence, counts[s]))
    ways = {shape: placings[shape].ways for shape in shapes_to_keep(placings, usual)}
    kept = [k for k, line in enumerate(lines) if line.shape in ways]
    refuse_damaged(lines, kept, usual, name)
    last = lines[kept[-1]].shape
    if len(kept) > 1 and last != lines[kept[-2]].shape and SUMMARY.search(last.words):
        kept.pop()
    of_weights = [lines[k] for k in kept]
    above = None if NAMED_COUNTER.search(usual.labels[0]) else numbering_above(lines, kept)

    def read(way: int) -> Printout:
        # A shape that has another number of ways is always read in its likeliest.
        places = {s: own[way if len(own) == len(ways[usual]) else 0] for s, own in ways.items()}
        texts = [line.numbers[k] for line in of_weights for k in places[line.shape]]
        weights = np.fromiter(map(number_in, texts), float).reshape(len(of_weights), -1)
        return Printout(
            weights,
            np.array([line.line for line in of_weights]),
            tolerances_of(texts, weights),
            above or numbering_in_front(of_weights, places, usual),
            says_final=len(of_weights) == 1 and bool(SUMMARY.search(text.lower())),
        )

    return [read(way) for way in range(len(ways[usual]))]
