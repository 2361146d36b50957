"""Which values of a target make which class."""

from dataclasses import replace

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.dataset import Classes, Dataset
from perceptron_lab.data.table import FEW_VALUES
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, listing

SIGNS = {"-": "+", "−": "+", "+": "-"}  # so that plus sorts after minus


class WhichClass(InputError):
    """There are several classes, and none was named."""

    def __init__(self, target: str, classes: list[str]) -> None:
        super().__init__(
            f"{target} has {len(classes):,} classes: {listing(classes)}. "
            "Name one with --positive, to learn it against the rest, or give --classes all."
        )
        self.classes = classes


def named_values(data: Dataset) -> dict[float, str]:
    """The target's distinct values, in order, with their names."""
    found = data.target_values.tolist()
    if data.labels is None:
        return {value: f"{value + 0.0:.15g}" for value in found}
    named = {value: data.labels[int(value)] for value in found}
    return dict(sorted(named.items(), key=lambda pair: SIGNS.get(pair[1], pair[1].casefold())))


def usual_pair(data: Dataset) -> tuple[float, float] | None:
    """(0, 1) or (−1, 1), if the target is numbers and holds nothing else."""
    for low in (0.0, -1.0):
        if data.labels is None and np.isin(data.target_values, (low, 1)).all():
            return low, 1.0
    return None


def find_classes(data: Dataset, wanted: str | None) -> Classes:
    """Two classes. The positive one is `wanted`, or else the greater or later of two values."""
    pair = usual_pair(data)
    named = {value: f"{value:g}" for value in pair} if pair else named_values(data)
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


def has_several_classes(data: Dataset) -> bool:
    """Whether the target has three or more values that recur, as classes do."""
    values = data.target_values
    if data.labels is None and (len(values) > FEW_VALUES or (values % 1).any()):
        return False
    return 2 < len(values) <= min(limits.CLASSES, len(data) * 2 / 3)


def with_unit_each(data: Dataset, wanted: tuple[str, ...]) -> Dataset:
    """The data with a unit for each class, sorted or as listed. A listed class need not occur."""
    named, target = named_values(data), data.targets[0]
    if len(named) > limits.CLASSES or len(wanted) > limits.CLASSES:
        most = max(len(named), len(wanted))
        raise InputError(f"--classes: {most:,} classes is past the limit of {limits.CLASSES}.")
    if [name.lower() for name in wanted] == ["all"]:
        wanted = tuple(named.values())
    listed: dict[float, str] = {}
    for name in wanted:
        if found := matching(named, name, data):
            code, name = found[0], named[found[0]]
        elif data.labels is not None:
            labels = tuple(dict.fromkeys((*data.labels, name)))
            data = replace(data, labels=labels)
            code = float(labels.index(name))
        elif (number := as_number(name)) is not None:
            code = number
        else:
            raise InputError(f"--classes: {target} holds numbers, and “{name}” is not one.")
        if code in listed:
            raise InputError(f"--classes names “{name}” twice.")
        listed[code] = name
    if unlisted := [name for code, name in named.items() if code not in listed]:
        raise InputError(f"--classes: {target} also has {listing(unlisted)}. List every class.")
    if len(listed) < 2:
        raise InputError("--classes: there must be two or more. List them, as in 1,2,3.")
    return replace(data, classes=Classes(tuple(listed.values()), tuple(listed), unit_each=True))


def as_number(name: str) -> float | None:
    try:
        value = float(clean(name).replace("−", "-")) + 0.0
    except ValueError:
        return None
    return value if abs(value) <= limits.MAGNITUDE else None


def matching(named: dict[float, str], wanted: str, data: Dataset) -> list[float]:
    """The values that are called `wanted`, in any letter case. For numbers, 1.0 is 1."""
    if data.labels is None:
        number = as_number(wanted)
        wanted = "" if number is None else f"{number:.15g}"
    return [value for value, name in named.items() if name.casefold() == clean(wanted).casefold()]
