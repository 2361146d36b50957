"""A saved experiment, read back. Nothing in it is run, and it names no other file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.builtin import SUGGESTED, built_in
from perceptron_lab.data.generators import GENERATORS, Recipe
from perceptron_lab.data.selection import select
from perceptron_lab.data.table import Table, numeric_table
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import OwnSource
from perceptron_lab.experiment.edits import Edit, Kind, edited_setup
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import GENERATING, read_settings
from perceptron_lab.experiment.scaling import Scaling
from perceptron_lab.saved.documents import check_format, field, only
from perceptron_lab.saved.saving import FORMAT
from perceptron_lab.text import clean

SCALING_KEYS = ("centre", "spread", "target_centre", "target_spread")


@dataclass(frozen=True)
class Opened:
    """An experiment, and the position to show it at."""

    experiment: Experiment
    step: int = 0
    applied: int | None = None  # edits; None for all that belong to the steps so far


def load(document: dict[str, Any]) -> Opened:
    """The experiment in a parsed file. Raises InputError if any part of it is damaged."""
    check_format(document, FORMAT)
    only(
        document, "format", "step", "edits_made", "settings", "defaults", "recipe", "edits", "data"
    )
    data = field(document, "data", dict)
    only(data, "name", "credit", "classes", "held_out", *SCALING_KEYS, "columns", "rows", "surface")
    asked = read_settings(field(document, "settings", dict))
    settings = read_settings(field(document, "defaults", dict, {})) | asked
    if field(data, "surface", bool, False):
        source, held_out = built_in("surface"), None
    else:
        # In format 1, nothing was ever standardised unless that was asked for.
        suggested = {"scale": False} if document["format"] == 1 else {}
        table, credit = read_table(data), clean(field(data, "credit", str, ""))
        source = OwnSource(table, suggested, credit=credit)
        held_out = read_held_out(data, len(table))
        if document["format"] == 1:
            settings = as_in_format_1(settings, table)
    scalings = read_scaling(data, ""), read_scaling(data, "target_")
    experiment = prepare(source, settings, held_out, scalings)
    if "recipe" in document:
        recipe = read_recipe(field(document, "recipe", dict), experiment)
        suggested = {**SUGGESTED.get(recipe.generator, {}), **source.suggested}
        source = replace(source, recipe=recipe, suggested=suggested)
    edits = read_edits(field(document, "edits", list, []), experiment)
    experiment = replace(experiment, source=source, asked=asked, edits=edits)

    step, applied = read_step(document), field(document, "edits_made", int, -1)
    fewest = sum(edit.step < step for edit in edits)
    most = sum(edit.step <= step for edit in edits)
    return Opened(experiment, step, applied if fewest <= applied <= most else most)


def as_in_format_1(settings: dict[str, Any], table: Table) -> dict[str, Any]:
    """The settings, with any choice that the file leaves open made as it was in format 1."""
    data, _ = select(table, settings.get("target"), settings.get("features"), exercise=True)
    values, rule = data.target_values, settings.get("rule")
    if len(data.targets) > 1 or data.labels or settings.keys() & {"positive", "classes"}:
        return settings
    if len(values) == 2 and rule != "linear":
        return {"positive": f"{values[1]:.15g}"} | settings
    if len(values) > 2 and rule is None and not settings.keys() & {"hidden", "activation"}:
        return {"rule": "linear"} | settings
    if len(values) > 2 and rule in (None, "network"):
        return {"output": "sigmoid" if values[0] >= 0 and values[-1] <= 1 else "linear"} | settings
    return settings


def read_step(table: Any) -> int:
    step = field(table, "step", int)
    if not 0 <= step <= limits.STEPS:
        raise InputError(f"“step” must lie between 0 and {limits.STEPS:,}.")
    return step


def read_numbers(values: Sequence[Any], place: Callable[[int], str]) -> Floats:
    """The values, which must be numbers within the limit. `place` names one in a message."""
    if set(map(type, values)) <= {int, float}:
        with suppress(OverflowError):
            numbers = np.array(values, float)
            if (np.abs(numbers) <= limits.MAGNITUDE).all():
                return numbers
    k = next(k for k, value in enumerate(values) if not is_number_in_range(value))
    raise InputError(f"{place(k)}: “{clean(str(values[k]))[:30]}” is not a number in range.")


def is_number_in_range(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= limits.MAGNITUDE


def with_class_code(row: list[Any], labels: tuple[str, ...] | None, where: str) -> list[Any]:
    """The row, with its class's name replaced by that name's place among the labels."""
    if not labels or not row:
        return row
    if row[-1] not in labels:
        raise InputError(f"{where} does not end with one of the “classes”.")
    return [*row[:-1], labels.index(row[-1])]


def read_table(data: dict[str, Any]) -> Table:
    names = [clean(str(name)) for name in field(data, "columns", list)]
    labels = tuple(clean(str(label)) for label in field(data, "classes", list, [])) or None
    if len(names) < 2 or not all(names):
        raise InputError("“columns” must name the features and the target.")
    cells: list[Any] = []
    for number, row in enumerate(field(data, "rows", list), 1):
        if not isinstance(row, list):
            raise InputError(f"row {number} must be a list.")
        cells += with_class_code(row, labels, f"row {number}")
        if len(row) != len(names):
            raise InputError(f"row {number} has {len(row)} values for {len(names)} columns.")
    numbers = read_numbers(cells, lambda k: f"row {k // len(names) + 1}")
    table = numeric_table(clean(field(data, "name", str, "saved")), names, numbers)
    return replace(table, columns=(*table.columns[:-1], replace(table.columns[-1], labels=labels)))


def read_held_out(data: dict[str, Any], rows: int) -> Ints | None:
    held = field(data, "held_out", list, [])
    if not all(type(row) is int and 1 <= row <= rows for row in held):
        raise InputError(f"“held_out” must list row numbers from 1 to {rows}.")
    return np.unique(held) - 1 if held else None


def read_scaling(data: dict[str, Any], prefix: str) -> Scaling | None:
    def read(key: str) -> Floats:
        return read_numbers(field(data, key, list), lambda _: f"“{key}”")

    centre, spread = f"{prefix}centre", f"{prefix}spread"
    return Scaling(read(centre), read(spread)) if centre in data or spread in data else None


def read_recipe(table: dict[str, Any], experiment: Experiment) -> Recipe:
    keys = (*GENERATING, "seed")
    only(table, "generator", *keys)
    name = field(table, "generator", str)
    if name not in GENERATORS or len(table) <= len(keys):
        raise InputError("[recipe] is incomplete, or names no known generator.")
    recipe = Recipe(name, **read_settings({key: table[key] for key in keys}))
    made = {column.name for column in replace(recipe, size=2).table().columns}
    if not made >= {*experiment.used.inputs, *experiment.used.targets}:
        raise InputError(f"[recipe]: {name} does not make these columns.")
    return recipe


def read_edits(tables: list[Any], experiment: Experiment) -> tuple[Edit, ...]:
    if len(tables) > limits.EDITS:
        raise InputError(f"it has more than {limits.EDITS:,} edits.")
    setup, edits = experiment.setup, list[Edit]()
    for k, table in enumerate(tables):
        try:
            kind: Any = field(table, "kind", str)
            only(table, "step", "kind", "row", "values")
            if kind not in get_args(Kind):
                raise InputError(f"“kind” must be one of: {', '.join(get_args(Kind))}.")
            row = field(table, "row", int) - 1 if kind in ("change", "delete") else 0
            edit = Edit(read_step(table), kind, row=row)
            labels = setup.data.labels if edit.touches_data else None
            given = with_class_code(field(table, "values", list, []), labels, "“values”")
            values = read_numbers(given, lambda _: "“values”").tolist()
            if edits and edit.step < edits[-1].step:
                raise InputError("its step is before the last edit's.")
            edits.append(replace(edit, values=tuple(values)))
            setup = edited_setup(setup, edits[-1])
        except InputError as error:
            raise InputError(f"edit {k + 1}: {error}") from None
    return tuple(edits)
