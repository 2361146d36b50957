"""From a table to examples: the target, the features, and the rows that have them all."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.data.column_names import Input, Names, Product, find_targets
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.guessing import constant_target, guess_features, guess_targets
from perceptron_lab.data.table import Column, Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import count, listing, number

MOST_VALUES = 100  # of a text column that --features names
BLOCK_ROWS = 2048


def select(
    table: Table,
    target: Sequence[str] | None,
    features: Sequence[str] | None,
    exercise: bool = False,
) -> tuple[Dataset, list[str]]:
    """The examples, and notes on how they were chosen.

    An `exercise` may have a target that never varies, or whose classes never repeat.
    """
    notes = list(table.notes)
    if target:
        targets = find_targets(table, target)
    else:
        targets, target_notes = guess_targets(table, _columns_named(table, features), exercise)
        notes += target_notes
    names = Names(table, targets)
    if features:
        products = [each for wanted in features for each in _find_features(names, wanted, targets)]
    else:
        columns, feature_notes = guess_features(names, targets)
        products = [(Input(j),) for j in columns]
        notes += feature_notes
    _check_columns(names, products, targets)

    used = list(dict.fromkeys([each.column for term in products for each in term] + targets))
    if not features or not table.is_from_file:
        notes += _notes_on_ones(names, [j for j in used[:2] if j not in targets])
    notes += _notes_on_units(names, used)
    table, skipping_notes = _complete_rows(names, used)
    products, text_notes = _with_indicators(names, table, products)
    _check_size(table, len(products))
    data = _dataset(names, table, products, targets)
    check_products(data)

    f = data.target_cells
    is_guessed = not target and table.is_from_file and not table.columns[targets[0]].role
    if is_guessed and not exercise and len(f) > 1 and (f == f[0]).all():
        value = listing(data.labels) if data.labels else number(f[0, 0])
        raise constant_target(names.table, targets[0], value)
    return data, notes + text_notes + skipping_notes


def check_products(data: Dataset) -> None:
    """Refuse a feature such as x1^20 if it grows past the limit on numbers."""
    if max(map(len, data.terms)) > 1:
        largest = np.abs(data.expand(data.values)).max(axis=0, initial=0)
        for name, size in zip(data.features, largest, strict=True):
            if not size <= limits.MAGNITUDE:
                raise InputError(f"--features: {name} passes the limit of {limits.MAGNITUDE:g}.")


def _columns_named(table: Table, features: Sequence[str] | None) -> set[int]:
    names = Names(table, find_targets(table, None))
    return {each.column for wanted in features or () for each in names.product(wanted) or ()}


def _find_features(names: Names, wanted: str, targets: list[int]) -> list[Product]:
    single = names.product(wanted)
    found = [single] if single else names.family(wanted)
    if not found:
        raise names.missing("--features", wanted)
    for j, label in (each for term in found for each in term):
        column = names.table.columns[j]
        if j in targets:
            raise InputError(
                f"--features: {names[j]} is the target. Leave it out, or set --target."
            )
        if label is None and column.labels and _is_too_varied(column):
            raise InputError(
                f"--features: {names[j]} is text with too many different values to be a feature "
                f"({listing(column.labels, 3)}). Leave it out, or name one value: "
                f"{listing([names.of_input(Input(j, 0))])}."
            )
    return found


def _is_too_varied(column: Column) -> bool:
    different = len(column.labels or ())
    return different > MOST_VALUES or (column.is_names and different > 4)


def _check_columns(names: Names, products: list[Product], targets: list[int]) -> None:
    table = names.table
    if not products:
        message = f"{table.name} has no column to learn from, beside the target"
        for j, column in enumerate(table.columns):
            if column.labels and j not in targets:
                raise InputError(
                    f"{message}: {names[j]} is text, such as “{listing(column.labels[:1])}”. "
                    "Write each row as plain numbers, like 0,1,1."
                )
        raise InputError(f"{message} ({names[targets[0]]}).")
    for j in [each.column for term in products for each in term] + targets:
        if fault := table.columns[j].fault:
            raise InputError(fault)
    if len(targets) > 1 and (text := [j for j in targets if table.columns[j].labels]):
        raise InputError(f"--target: with several, each must be numbers; {names[text[0]]} is text.")


def _check_size(table: Table, features: int) -> None:
    if features > limits.FEATURES or features * len(table) > limits.CELLS:
        raise InputError(
            f"{table.name}: {count(len(table), 'row')} of {count(features, 'feature')} is past the "
            f"limit of {limits.FEATURES:,} features and {limits.CELLS:,} cells. "
            "Choose fewer with --features."
        )


def _notes_on_ones(names: Names, columns: list[int]) -> list[str]:
    """Many courses put x₀ into the data, where it would be a second bias input."""
    table = names.table
    cure = "leave it out with --features" if table.is_from_file else "leave it out"
    return [
        f"{names[j]} is always 1, and the bias input x₀ is added for you. "
        f"It is used as a feature: {cure}."
        for j in columns
        if len(table) > 2 and not table.columns[j].labels and (table.columns[j].values == 1).all()
    ]


def _notes_on_units(names: Names, used: list[int]) -> list[str]:
    readings = [(j, names.table.columns[j].reading) for j in used]
    said = [f"{reading} in {names.listing([j])}" for j, reading in readings if reading]
    return [f"Read {', '.join(said[:6])}{', and so on' if said[6:] else ''}."] if said else []


def _complete_rows(names: Names, used: list[int]) -> tuple[Table, list[str]]:
    """The table without the rows that lack a value in a used column, and a note if any do."""
    table = names.table
    with_gaps = [j for j in used if table.columns[j].row_count < len(table)]
    if not with_gaps:
        return table, []
    kept: Flags = np.ones(len(table), np.bool_)
    for j in with_gaps:
        kept &= ~np.isnan(table.columns[j].values)
    if not kept.any():
        lacking = [j for j in with_gaps if not table.columns[j].row_count] or with_gaps
        raise InputError(
            f"{table.name}: every row lacks a value in {names.listing(lacking)}. "
            "Choose other columns with --features or --target."
        )
    skipped = count(len(table) - int(kept.sum()), "row")
    columns = tuple(replace(column, values=column.values[kept]) for column in table.columns)
    lines = None if table.lines is None else table.lines[kept]
    note = f"Skipped {skipped} with a missing value in {names.listing(with_gaps)}."
    return replace(table, columns=columns, lines=lines), [note]


def _with_indicators(
    names: Names, table: Table, products: list[Product]
) -> tuple[list[Product], list[str]]:
    """Text of two values becomes one feature of 0 and 1, and text of more values one for each."""
    indicators: dict[Input, list[Input]] = {}
    for each in dict.fromkeys(each for term in products for each in term):
        column = table.columns[each.column]
        if column.labels and each.label is None:
            found = [Input(each.column, int(label)) for label in column.distinct]
            found.sort(key=lambda indicator: names.of_input(indicator).casefold())
            indicators[each] = found[1:] if len(found) == 2 else found
    if not indicators:
        return products, []
    expanded: list[Product] = []
    for term in products:
        for choice in product(*(indicators.get(each, [each]) for each in term)):
            expanded.append(choice)
            _check_size(table, len(expanded))
    made = [names.of_input(each) for found in indicators.values() for each in found]
    return expanded, [f"Text became features that are 1 where true, or else 0: {listing(made, 6)}."]


def _dataset(names: Names, table: Table, products: list[Product], targets: list[int]) -> Dataset:
    inputs = list(dict.fromkeys(each for term in products for each in term))
    place = {each: k for k, each in enumerate(inputs)}
    columns = [table.columns[j] for j in targets]
    if len(table) < len(names.table):
        # A class that only skipped rows had must not be saved, or sent to a student.
        columns[-1] = columns[-1].without_unused_labels()
    values = [_values_of(table, each) for each in inputs] + [column.values for column in columns]
    return Dataset(
        inputs=tuple(map(names.of_input, inputs)),
        terms=tuple(tuple(sorted(place[each] for each in term)) for term in products),
        targets=tuple(names[j] for j in targets),
        cells=_side_by_side(values),
        labels=columns[-1].labels,
        lines=table.lines,
    )


def _side_by_side(columns: list[Floats]) -> Floats:
    """Like `np.column_stack`, but several times quicker, since each block fits in the cache."""
    cells = np.empty((len(columns[0]), len(columns)))
    for start in range(0, len(cells), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        np.stack([column[rows] for column in columns], axis=1, out=cells[rows])
    return cells


def _values_of(table: Table, chosen: Input) -> Floats:
    values = table.columns[chosen.column].values
    return values if chosen.label is None else np.where(values == chosen.label, 1.0, 0.0)
