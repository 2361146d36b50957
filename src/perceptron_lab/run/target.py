"""What the target is taken to be, classes or numbers, and so which rule and unit learn it."""

from dataclasses import replace
from typing import Any

from perceptron_lab.data.classes import FEW, distinct, find_classes, usual_pair
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.rules import rule
from perceptron_lab.run.options import Asked
from perceptron_lab.text import number

HIDDEN = (4,)


def interpret_target(
    data: Dataset, given: Asked, asked: Asked, notes: list[str]
) -> tuple[Dataset, int, dict[str, Any]]:
    """The data with their classes, the kind of output unit, and the settings that follow."""
    f, several = data.cells[:, len(data.inputs) :], len(data.targets) > 1
    values, pair = distinct(f), usual_pair(data) if len(data) else None
    named = data.labels is not None or "positive" in given
    two = not several and (named or len(values) == 2 or pair is not None)
    shares = bool(((f >= 0) & (f <= 1)).all())
    name = given.get("rule") or implied_rule(asked, two, several)

    if several and (name != "network" or "positive" in given):
        raise InputError("--target: several targets need --rule network, and no --positive.")
    if name == "linear":
        classes = named or "labels" in given or pair is not None
    else:
        classes = two or name == "perceptron" or (name == "sigmoid" and not shares)
    if classes and not named and len(values) > 5 * FEW:
        raise InputError(
            f"--rule {name} needs classes, but {data.targets[0]} has {len(values):,} values, from "
            f"{number(values[0])} to {number(values[-1])}. Use --rule linear, or another --target."
        )
    few = 2 < len(values) <= min(FEW, len(data) / 3) and not (values % 1).any()
    if few and not classes and "rule" not in given and not several:
        notes.append(
            f"{data.targets[0]} is taken as a number, though it has only {len(values)} values. "
            "If they are classes, name one with --positive."
        )

    unit = {"perceptron": rule.THRESHOLD, "linear": rule.LINEAR}.get(name, rule.SIGMOID)
    if name == "network" and not classes and not shares:
        unit = rule.LINEAR
        if given.get("loss") == "log":
            raise InputError("--loss log needs classes, or targets that lie between 0 and 1.")
    chosen = {"rule": name, "target": data.targets, "features": data.features}
    if name == "network":
        chosen["hidden"] = given.get("hidden", HIDDEN)
    if classes:
        found = find_classes(data, given.get("positive"))
        data = replace(data, classes=found)
        chosen["positive"] = found.names[1]
        notes += near_misses(data.labels or (), found.names[1])
        chosen["labels"] = given.get("labels", "pm1" if pair == (-1, 1) else "01")
    return data, unit, chosen


def near_misses(labels: tuple[str, ...], positive: str) -> list[str]:
    """A stray full stop would otherwise move rows to the other class without a word."""
    return [
        f"“{label}” is taken as another class than “{positive}”. If they are one, correct the file."
        for label in labels
        if label != positive and label.rstrip(".").casefold() == positive.rstrip(".").casefold()
    ]


def implied_rule(asked: Asked, two_classes: bool, several: bool) -> str:
    if several or "hidden" in asked or "activation" in asked:
        return "network"
    if "loss" in asked and two_classes:
        return "sigmoid"
    return "perceptron" if two_classes else "linear"
