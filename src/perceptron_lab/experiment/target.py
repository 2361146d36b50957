"""What the target is taken to be, classes or numbers, and so which rule learns it."""

from dataclasses import replace
from typing import Any

from perceptron_lab.data.classes import (
    FEW,
    are_repeated,
    distinct,
    find_classes,
    usual_pair,
    with_unit_each,
)
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.options import Asked, is_typed
from perceptron_lab.experiment.settings import PERCEPTRONS, SIGNED
from perceptron_lab.text import number

HIDDEN = (4,)
NAMES_OF_CLASSES = ("class", "label", "digit", "species", "category")


def interpret_target(
    data: Dataset, given: Asked, asked: Asked, notes: list[str]
) -> tuple[Dataset, dict[str, Any]]:
    """The data with their classes, and the settings that follow."""
    if "positive" in asked and "classes" in asked:
        raise InputError("--positive and --classes both say what the classes are. Give one.")
    several = len(data.targets) > 1
    says_classes = {"positive", "classes"} & given.keys()
    if several and (given.get("rule", "network") != "network" or says_classes):
        raise InputError("--target: several targets need --rule network, and no --positive.")
    two, many = (False, False) if several else count_classes(data, given)
    rule = given.get("rule") or implied_rule(asked, two or many, several)
    chosen = {"rule": rule, "target": data.targets, "features": data.features}
    if many:
        data = with_unit_each(data, given.get("classes", ("all",)))
    elif not several and has_two_classes(data, given, rule, two):
        data = replace(data, classes=find_classes(data, given.get("positive")))
    elif not several and "rule" not in given and are_repeated(data):
        notes.append(
            f"{data.targets[0]} is taken as a number, though it has only "
            f"{len(distinct(data.cells[:, -1]))} values. If they are classes, give --classes all, "
            "or name one with --positive."
        )
    if rule == "network":
        chosen |= {"hidden": given.get("hidden", HIDDEN), "output": output_units(data, given)}
    if chosen.get("output") == "softmax" or (many and rule == "sigmoid"):
        chosen["loss"] = given.get("loss", "log")
    if classes := data.classes:
        chosen |= {"classes": classes.names} if many else {"positive": classes.names[1]}
        chosen["labels"] = labels_for(data, {**given, **chosen})
        notes += near_misses(data.labels or (), classes.names if many else classes.names[1:])
    return data, chosen


def count_classes(data: Dataset, given: Asked) -> tuple[bool, bool]:
    """Whether the target seems to be two classes, and whether it is to have a unit for each."""
    if "classes" in given or "positive" in given:
        return "positive" in given, "classes" in given
    values, rule = distinct(data.cells[:, -1]), given.get("rule")
    shares = bool(((values >= 0) & (values <= 1)).all())
    if are_repeated(data):
        needs_classes = rule in PERCEPTRONS or (rule == "sigmoid" and not shares)
        named = data.targets[0].casefold() in NAMES_OF_CLASSES and rule != "linear"
        named = named and given.get("output") != "linear"
        if data.labels or needs_classes or named or given.get("output") == "softmax":
            return False, True
    # Two numbers that never repeat are two measurements, unless the rule is one for classes.
    pair = len(values) == 2 and (len(data) > 2 or rule in (*PERCEPTRONS, "sigmoid"))
    return data.labels is not None or pair or (
        len(data) > 0 and usual_pair(data) is not None
    ), False


def has_two_classes(data: Dataset, given: Asked, rule: str, seems_so: bool) -> bool:
    values, target = distinct(data.cells[:, -1]), data.targets[0]
    if data.labels is not None or "positive" in given:
        return True
    if rule == "linear":
        return "labels" in given or (len(data) > 0 and usual_pair(data) is not None)
    if seems_so or rule == "network" or (rule == "sigmoid" and is_typed(given, "h")):
        return seems_so
    if rule == "sigmoid" and ((values >= 0) & (values <= 1)).all():
        return False
    if len(values) > 5 * FEW or (len(values) > 2 and (values % 1).any()):
        span = f"{len(values):,} values, from {number(values[0])} to {number(values[-1])}"
        fault = f"--rule {rule} needs classes, but {target} has {span}"
        if rule == "sigmoid":
            fault = f"{target} lies outside a sigmoid's range of 0 to 1: it has {span}"
        raise InputError(f"{fault}. Use --rule linear, or another --target.")
    return True


def output_units(data: Dataset, given: Asked) -> str:
    """Of a network."""
    f, many = data.cells[:, len(data.inputs) :], data.classes and data.classes.unit_each
    shares = data.classes is not None or bool(((f >= 0) & (f <= 1)).all())
    usual = "softmax" if many and given.get("loss", "log") == "log" else "sigmoid"
    output: str = given.get("output", usual if shares else "linear")
    if given.get("loss") == "log" and not (shares and output in ("sigmoid", "softmax")):
        needs = "a sigmoid output" if shares else "classes, or targets that lie between 0 and 1"
        raise InputError(f"--loss log needs {needs}.")
    if output == "softmax" and not (many and given.get("loss", "log") == "log"):
        raise InputError("--output softmax needs --classes, and log loss.")
    low = {"sigmoid": 0, "tanh": -1}.get(output)
    if low is not None and not data.classes and not ((f >= low) & (f <= 1)).all():
        raise InputError(
            f"--output {output} gives values from {number(low)} to 1, but the target runs from "
            f"{number(f.min())} to {number(f.max())}. Use --output linear."
        )
    return output


def labels_for(data: Dataset, given: Asked) -> str:
    rule, output = given["rule"], given.get("output") if given["rule"] == "network" else None
    if rule in SIGNED or output == "tanh":
        return "pm1"
    if ("classes" in given or "sigmoid" in (rule, output)) and not is_typed(given, "h"):
        return "01"
    return str(given.get("labels", "pm1" if usual_pair(data) == (-1, 1) else "01"))


def near_misses(labels: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    """A stray full stop would otherwise move rows to another class without a word."""
    return [
        f"“{label}” is taken as another class than “{name}”. If they are one, correct the file."
        for name in wanted
        for label in labels
        if label != name and label.rstrip(".").casefold() == name.rstrip(".").casefold()
    ]


def implied_rule(asked: Asked, has_classes: bool, several: bool) -> str:
    if several or asked.keys() & {"hidden", "activation", "output"}:
        return "network"
    if "kernel" in asked or (has_classes and "margin" in asked and not is_typed(asked, "loss")):
        return "signed"
    if is_typed(asked, "loss"):
        return "linear"
    if "loss" in asked and (has_classes or "h" in asked):
        return "sigmoid"
    return "perceptron" if has_classes else "linear"
