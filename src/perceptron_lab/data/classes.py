"""Which values of a target make the positive class."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.dataset import Classes, Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, listing

FEW = 10  # so many whole numbers may be classes
SIGNS = {"-": "+", "−": "+", "+": "-"}  # so that plus sorts after minus


class WhichClass(InputError):
    """There are several classes, and none was named."""

    def __init__(self, target: str, classes: list[str]) -> None:
        super().__init__(
            f"{target} has {len(classes):,} classes: {listing(classes)}. "
            "Name one with --positive, to learn it against the rest."
        )
        self.classes = classes


def distinct(values: Floats) -> Floats:
    """In order. Plain `np.unique` would import numpy.ma, which is a tenth of our start-up."""
    return np.unique_counts(values).values


def levels(data: Dataset) -> dict[float, str]:
    """The target's distinct values, in order, with their names."""
    found = distinct(data.cells[:, -1]).tolist()
    if data.labels is None:
        return {value: f"{value + 0.0:.15g}" for value in found}
    named = {value: data.labels[int(value)] for value in found}
    return dict(sorted(named.items(), key=lambda level: SIGNS.get(level[1], level[1].casefold())))


def usual_pair(data: Dataset) -> tuple[float, float] | None:
    """(0, 1) or (−1, 1), if the target is numbers and holds nothing else."""
    f = data.cells[:, -1]
    for low in (0.0, -1.0):
        if data.labels is None and ((f == low) | (f == 1)).all():
            return low, 1.0
    return None


def find_classes(data: Dataset, wanted: str | None) -> Classes:
    """`wanted` against the rest; or else the greater of two values, or the later in order."""
    pair = usual_pair(data)
    named = {value: f"{value:g}" for value in pair} if pair else levels(data)
    if data.labels and (len(named) < 2 or (wanted and not matching(named, wanted, data))):
        named |= {float(k): label for k, label in enumerate(data.labels)}  # edits can empty a class
    if wanted is None and len(named) > 2:
        raise WhichClass(data.targets[0], list(named.values()))
    found = list(named)[-1:] if wanted is None else matching(named, wanted, data)
    if not found:
        raise InputError(
            f"--positive: {data.targets[0]} has no class “{clean(wanted or '')}”. "
            f"It has: {listing(list(named.values()))}."
        )
    name = named.pop(found[0])
    negative = next(iter(named), 0.0 if found[0] else 1.0)
    rest = named[negative] if len(named) == 1 else f"not {name}"
    return Classes((rest, name), (negative, found[0]))


def matching(named: dict[float, str], wanted: str, data: Dataset) -> list[float]:
    wanted = clean(wanted).replace("−", "-") if data.labels is None else clean(wanted)
    if data.labels is None:
        try:
            wanted = f"{float(wanted) + 0.0:.15g}"
        except ValueError:
            return []
    return [value for value, name in named.items() if name.casefold() == wanted.casefold()]
