"""What the target is taken to be, classes or numbers, and so which rule learns it."""

from dataclasses import replace
from typing import Any, Literal

from perceptron_lab import limits
from perceptron_lab.arrays import Floats
from perceptron_lab.data.classes import (
    find_classes,
    has_several_classes,
    usual_pair,
    with_unit_each,
)
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.options import Asked, is_typed
from perceptron_lab.experiment.settings import PERCEPTRONS, SIGNED
from perceptron_lab.text import number

HIDDEN = (4,)  # a network's default layers
NAMES_OF_CLASSES = ("class", "label", "digit", "species", "category")
Kind = Literal["numbers", "two classes", "several classes"]


def interpret_target(
    data: Dataset, given: Asked, asked: Asked, notes: list[str]
) -> tuple[Dataset, dict[str, Any]]:
    """The data with their classes, and the settings that follow.

    `given` is what the user `asked` for, together with what the data suggest.
    """
    if "positive" in asked and "classes" in asked:
        raise InputError("--positive and --classes both say what the classes are. Give one.")
    if len(data.targets) > 1:
        if given.get("rule", "network") != "network" or given.keys() & {"positive", "classes"}:
            raise InputError("--target: several targets need --rule network, and no --positive.")
        rule = "network"
    else:
        kind = apparent_kind(data, given)
        rule = given.get("rule") or implied_rule(asked, has_classes=kind != "numbers")
        if kind == "several classes":
            data = with_unit_each(data, given.get("classes", ("all",)))
        elif is_learnt_as_two_classes(data, given, rule, kind):
            data = replace(data, classes=find_classes(data, given.get("positive")))
        elif "rule" not in given and has_several_classes(data):
            notes.append(
                f"{data.targets[0]} is taken as a number, though it has only "
                f"{len(data.target_values)} values. If they are classes, give --classes all, "
                "or name one with --positive."
            )

    chosen: dict[str, Any] = {"rule": rule, "target": data.targets, "features": data.features}
    unit_each = data.classes is not None and data.classes.unit_each
    if rule == "network":
        chosen |= {"hidden": given.get("hidden", HIDDEN), "output": network_output(data, given)}
    if chosen.get("output") == "softmax" or (unit_each and rule == "sigmoid"):
        chosen["loss"] = given.get("loss", "log")
    if data.classes:
        learnt = data.classes.names if unit_each else data.classes.names[1:]
        chosen |= {"classes": learnt} if unit_each else {"positive": learnt[0]}
        chosen["labels"] = labels_for(data, {**given, **chosen})
        notes += near_misses(data.labels or (), learnt)
    return data, chosen


def lies_between(values: Floats, low: float, high: float) -> bool:
    return bool(((values >= low) & (values <= high)).all())


def has_usual_labels(data: Dataset) -> bool:
    """Whether the target holds only 0 and 1, or only −1 and 1."""
    return len(data) > 0 and usual_pair(data) is not None


def apparent_kind(data: Dataset, given: Asked) -> Kind:
    """What the target seems to be, before a rule has been chosen for it."""
    if "classes" in given:
        return "several classes"
    if "positive" in given:
        return "two classes"
    values, rule, output = data.target_values, given.get("rule"), given.get("output")
    if has_several_classes(data):
        is_out_of_range = rule == "sigmoid" and not lies_between(values, 0, 1)
        rule_needs_classes = rule in PERCEPTRONS or is_out_of_range or output == "softmax"
        is_named_so = data.targets[0].casefold() in NAMES_OF_CLASSES
        if data.labels or rule_needs_classes or (is_named_so and "linear" not in (rule, output)):
            return "several classes"
    # Two numbers that never repeat are two measurements, unless the rule is one for classes.
    is_pair = len(values) == 2 and (len(data) > 2 or rule in (*PERCEPTRONS, "sigmoid"))
    if data.labels is not None or is_pair or has_usual_labels(data):
        return "two classes"
    return "numbers"


def is_learnt_as_two_classes(data: Dataset, given: Asked, rule: str, kind: Kind) -> bool:
    """Raises InputError if the rule needs classes, and the target is plainly a measurement."""
    values, target = data.target_values, data.targets[0]
    if data.labels is not None or "positive" in given:
        return True
    if rule == "linear":
        return "labels" in given or has_usual_labels(data)
    if kind == "two classes":
        return True
    in_range = rule == "sigmoid" and (is_typed(given, "h") or lies_between(values, 0, 1))
    if rule == "network" or in_range:
        return False
    if len(values) > limits.CLASSES or (len(values) > 2 and (values % 1).any()):
        span = f"{len(values):,} values, from {number(values[0])} to {number(values[-1])}"
        fault = f"--rule {rule} needs classes, but {target} has {span}"
        if rule == "sigmoid":
            fault = f"{target} lies outside a sigmoid's range of 0 to 1: it has {span}"
        raise InputError(f"{fault}. Use --rule linear, or another --target.")
    return True


def network_output(data: Dataset, given: Asked) -> str:
    """The kind of a network's output units, checked against the target and the loss."""
    f = data.target_cells
    are_probabilities = data.classes is not None or lies_between(f, 0, 1)
    suits_softmax = data.classes and data.classes.unit_each and given.get("loss", "log") == "log"
    usual = "softmax" if suits_softmax else "sigmoid" if are_probabilities else "linear"
    output: str = given.get("output", usual)
    if given.get("loss") == "log" and not are_probabilities:
        raise InputError("--loss log needs classes, or targets that lie between 0 and 1.")
    if given.get("loss") == "log" and output not in ("sigmoid", "softmax"):
        raise InputError("--loss log needs a sigmoid output.")
    if output == "softmax" and not suits_softmax:
        raise InputError("--output softmax needs --classes, and log loss.")
    low = {"sigmoid": 0, "tanh": -1}.get(output)
    if low is not None and not data.classes and not lies_between(f, low, 1):
        raise InputError(
            f"--output {output} gives values from {number(low)} to 1, but the target runs from "
            f"{number(f.min())} to {number(f.max())}. Use --output linear."
        )
    return output


def labels_for(data: Dataset, given: Asked) -> str:
    """`01` or `pm1`: whichever the output needs, or else the user's choice, or else the data's."""
    unit = given.get("output") if given["rule"] == "network" else given["rule"]
    if unit in (*SIGNED, "tanh"):
        return "pm1"
    if ("classes" in given or unit == "sigmoid") and not is_typed(given, "h"):
        return "01"
    return str(given.get("labels", "pm1" if usual_pair(data) == (-1, 1) else "01"))


def near_misses(labels: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    """Notes on classes that differ only by a full stop, which is probably a slip."""
    return [
        f"“{label}” is taken as another class than “{name}”. If they are one, correct the file."
        for name in wanted
        for label in labels
        if label != name and label.rstrip(".").casefold() == name.rstrip(".").casefold()
    ]


def implied_rule(asked: Asked, has_classes: bool) -> str:
    """The rule for a user who names none, from the other settings that they gave."""
    if asked.keys() & {"hidden", "activation", "output"}:
        return "network"
    if "kernel" in asked or (has_classes and "margin" in asked and not is_typed(asked, "loss")):
        return "signed"
    if is_typed(asked, "loss"):
        return "linear"
    if "loss" in asked and (has_classes or "h" in asked):
        return "sigmoid"
    return "perceptron" if has_classes else "linear"
