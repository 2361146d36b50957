"""The weights that a student's program printed, or that they typed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.checking.fields import Fields, Shape, fields_of, is_bias_name, is_weight_name
from perceptron_lab.checking.precision import Precision, precision_of
from perceptron_lab.errors import InputError
from perceptron_lab.rules.problem import Problem
from perceptron_lab.text import count

MOST_BYTES = 100_000_000
MOST_PLACES = 12  # in a table with no names, the runs of columns that may be the weights
NAMED_COUNTER = re.compile(r"epoch|pass|step|iter|update|round")
COUNTER = re.compile(rf"{NAMED_COUNTER.pattern}|^[tkni]$|^$")
SUMMARY = re.compile(r"final|learn(ed|t)|trained|converged|result|after training|done|finished")

Places = tuple[int, ...]  # where each of our weights stands among a line's numbers


@dataclass(frozen=True, eq=False)
class Printout:
    weights: Floats  # a row for each line, and a column for each weight that is shown
    lines: Ints  # in the file, from 1
    precision: Precision
    counters: Floats | None = None  # the number that each line begins with; NaN if it has none
    counted: str = ""  # the word for that number, such as "epoch"

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def different_lines(self) -> int:
        return 1 + int(
            np.diff(np.nan_to_num(self.weights[:1000]).clip(-1e99, 1e99), axis=0).any(axis=1).sum()
        )

    def reordered(self, order: Sequence[int]) -> "Printout":
        precision = Precision(*(errors[:, order] for errors in self.precision))
        return replace(self, weights=self.weights[:, order], precision=precision)


def weights_per_unit(problem: Problem) -> list[list[int]]:
    """Each unit's places among the weights that are shown."""
    place = {j: k for k, j in enumerate(problem.shown_weights)}
    every = range(problem.layout.weight_count)
    return [[place[j] for j in every[unit.weights] if j in place] for unit in problem.layout.units]


def with_biases_first(problem: Problem, biases: list[int], others: list[int]) -> list[Places]:
    """Where biases are printed apart. A layer's matrix may have a row or a column for each unit."""
    found = []
    for order in "C", "F":
        places, left, bias = list[int](), np.array(others), iter(biases)
        for layer in problem.layout.layers:
            size = layer.units * (layer.width - 1)
            matrix = left[:size].reshape((layer.units, -1), order="C" if order == "C" else "F")
            places += [place for row in matrix.tolist() for place in (next(bias), *row)]
            left = left[size:]
        found.append(tuple(places))
    return list(dict.fromkeys(found))


def named_places(shape: Shape, problem: Problem) -> list[Places]:
    wanted, layout = len(problem.shown_weights), problem.layout
    named = [k for k, label in enumerate(shape.labels) if is_weight_name(label)]
    if len(named) == 2 * wanted:  # the old weights, then the new
        named = named[wanted:]
    if len(named) == layout.weight_count > wanted:  # with biases that have no input
        return [tuple(named[j] for j in problem.shown_weights)]
    if len(named) != wanted:
        return []
    numbered = [re.fullmatch(r"(?:w|theta|θ)_?(\d+)", shape.labels[k]) for k in named]
    if layout.is_single and len({int(found[1]) for found in numbered if found}) == wanted:
        named.sort(key=lambda k: int(re.sub(r"\D", "", shape.labels[k])))
    biases = [k for k in named if is_bias_name(shape.labels[k]) and "." not in shape.labels[k][:3]]
    if not biases and layout.is_single:  # theta beside w is a threshold
        biases = [k for k in named if shape.labels[k] in ("theta", "θ", "w0", "w_0")]
    if biases and len(biases) == len(layout.biases) and wanted == layout.weight_count:
        return with_biases_first(problem, biases, [k for k in named if k not in biases])
    return [tuple(named)]


def places_in(shape: Shape, problem: Problem) -> tuple[int, list[Places]]:
    """How sure it is that such a line has weights, from 0 to 3; and where they may stand."""
    wanted, labels = len(problem.shown_weights), shape.labels
    if named := named_places(shape, problem):
        return 3, named
    free = [k for k, label in enumerate(labels) if is_weight_name(label)] or range(len(labels))
    pairs = Counter(shape.brackets[k] for k in free if shape.brackets[k])
    if full := [pair for pair, size in pairs.items() if size == wanted]:
        inside = [tuple(k for k in free if shape.brackets[k] == pair) for pair in full[::-1]]
        return 2, [places for places in inside if not labels[places[0]].startswith(("x", "other_"))]
    if pairs:
        return 0, []
    runs = [tuple(free[k : k + wanted]) for k in range(len(free) - wanted, -1, -1)]
    return 1, [run for run in runs if len({labels[k] for k in run}) == 1][:MOST_PLACES]


def number_in(text: str) -> float:
    top, slash, bottom = text.partition("/")
    return float(top) / float(bottom) if slash else float(top)


def numbers_of(texts: list[str]) -> Floats:
    return np.fromiter(map(number_in, texts), float, len(texts))


def no_weights(rows: list[Fields], problem: Problem, name: str) -> InputError:
    wanted = len(problem.shown_weights)
    message = f"{name} has no line with this run's {count(wanted, 'weight')}."
    if not rows:
        return InputError(f"{message} Print them all on one line, such as: w = [0.1 -0.2 0.3].")
    shape = Counter(row.shape for row in rows).most_common(1)[0][0]
    found = sum(map(is_weight_name, shape.labels)) or sum(map(bool, shape.brackets))
    found, line = found or len(shape.labels), next(r.line for r in rows if r.shape == shape)
    advice = "Give the same data and options as your program has."
    if found == wanted - len(problem.layout.biases):
        advice = "Print the bias too or, if your program has none, add --x0 0."
    return InputError(f"{message} Line {line:,} has {found:,}. {advice}")


def joined(rows: Iterable[Fields], problem: Problem) -> list[Fields]:
    """Where one set of weights is printed over several lines, such as w and then b."""
    found, wanted, so_far = list[Fields](), len(problem.shown_weights), 0
    named: dict[Shape, int] = {}
    for row in rows:
        if row.shape not in named:
            named[row.shape] = sum(map(is_weight_name, row.shape.labels))
        here = named[row.shape]
        if (
            here
            and 0 < so_far <= wanted - here
            and row.shape.labels[-1] not in found[-1].shape.labels
        ):
            first, so_far = found.pop(), so_far + here
            labels = first.shape.labels + row.shape.labels
            shape = Shape(labels, (0,) * len(labels), first.shape.words)
            row = Fields(first.line, shape, first.numbers + row.numbers)
        else:
            so_far = here
        found.append(row)
    return found


def refuse_damaged(rows: list[Fields], kept: set[Shape], usual: Shape, name: str) -> None:
    """If a mistyped line were skipped, every later line would seem to be wrong."""
    places = [k for k, row in enumerate(rows) if row.shape in kept]
    others = [row for row in rows[places[0] : places[-1]] if row.shape not in kept]
    if 2 * len(others) > len(places):  # the program prints other things too
        return
    for row in others:
        if any(map(is_weight_name, row.shape.labels)) or not (row.shape.words or usual.words):
            raise InputError(
                f"{name}: line {row.line:,} has too few weights, or too many. Correct that line."
            )


def one_row_a_line(text: str) -> str:
    """A matrix or a list of lists, with its outer brackets taken off."""
    text = re.sub(r"\]\s*,?\s*\]", "]", re.sub(r"\[[ \t]*(\n?)\s*\[", r"\1[", text))
    return re.sub(r"(?<=\]), *(?=\[)", "\n", text)


def counters_above(rows: list[Fields], kept: set[Shape]) -> list[Fields | None]:
    """For each line of weights, the line before it, if that is like “Iteration 100: cost 0.3”."""
    return [
        above
        if above and above.shape not in kept and NAMED_COUNTER.search(above.shape.labels[0])
        else None
        for above, row in zip([None, *rows], rows, strict=False)
        if row.shape in kept
    ]


def printouts(text: str, problem: Problem, name: str, decimal: str | None = None) -> list[Printout]:
    """Each way to read it. There are several only if no names say which columns are the weights."""
    rows = joined(fields_of(text, decimal), problem)
    shapes = Counter(row.shape for row in rows)
    options = {shape: places_in(shape, problem) for shape in shapes}
    if not (usable := [shape for shape in shapes if options[shape][1]]):
        if (history := one_row_a_line(text)) != text:
            with suppress(InputError):
                return printouts(history, problem, name, decimal)
        raise no_weights(rows, problem, name)
    # The usual line has weights most surely, unless it stands alone, as the start or the end does.
    usual = max(usable, key=lambda s: (shapes[s] > 1, options[s][0], shapes[s]))
    sure, ways = options[usual]

    def is_like_usual(shape: Shape) -> bool:
        return len(shape.labels) == len(usual.labels) or shape.words in ("", "start", "initial")

    kept = {s for s in usable if options[s][0] > 1 or (sure == 1 and is_like_usual(s))}
    refuse_damaged(rows, kept, usual, name)
    above = counters_above(rows, kept)
    rows = [row for row in rows if row.shape in kept]
    if len(rows) > 1 and rows[-1].shape != rows[-2].shape and SUMMARY.search(rows[-1].shape.words):
        rows.pop()

    def read(way: int) -> Printout:
        places = {s: options[s][1][way if len(options[s][1]) == len(ways) else 0] for s in kept}
        texts = [row.numbers[k] for row in rows for k in places[row.shape]]
        weights = numbers_of(texts).reshape(len(rows), -1)
        printout = Printout(weights, np.array([r.line for r in rows]), precision_of(texts, weights))
        if not NAMED_COUNTER.search(usual.labels[0]) and (last := above[len(rows) - 1]):
            counts = [row.numbers[0].split("/")[0] if row else "nan" for row in above[: len(rows)]]
            return replace(printout, counters=numbers_of(counts), counted=last.shape.labels[0])
        if 0 in places[usual] or not COUNTER.search(usual.labels[0]):
            return printout
        firsts = ["nan" if 0 in places[row.shape] else row.numbers[0].split("/")[0] for row in rows]
        return replace(printout, counters=numbers_of(firsts), counted=usual.labels[0])

    return list(map(read, range(len(ways))))
