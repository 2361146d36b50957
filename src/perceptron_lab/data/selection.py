"""From a table to examples: the target, the features, and the rows that have them all."""

from collections.abc import Sequence

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.columns import Names, find_targets, is_row_index
from perceptron_lab.data.dataset import Dataset, Term
from perceptron_lab.data.table import Column, Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import count, listing


def select(
    table: Table,
    target: Sequence[str] | None,
    features: Sequence[str] | None,
    exercise: bool = False,
) -> tuple[Dataset, list[str]]:
    """The examples, and notes on what was left out."""
    targets = find_targets(table, target)
    names, notes = Names(table, targets), list(table.notes)
    if features:
        terms = [find_feature(names, wanted, targets) for wanted in features]
    else:
        others = [j for j in range(len(table.columns)) if j not in targets]
        others = [j for j in others if not is_row_index(table, j)]
        text = [j for j in others if table.columns[j].labels is not None]
        empty = [j for j in others if is_empty(table, j)]
        terms = [(j,) for j in others if j not in text + empty]
        for kind, left_out in ("text", text), ("empty", empty):
            if left_out:
                notes.append(f"Left out as {kind}: {listing([names.names[j] for j in left_out])}.")
        notes += filter(None, (doubt(table.columns[j], names.names[j]) for (j,) in terms[:2]))
        if text and not terms:
            example = listing((table.columns[text[0]].labels or ())[:1])
            raise InputError(
                f"{table.name} has no column of numbers to learn from: {names.names[text[0]]} is "
                f"text, such as “{example}”. "
                "Write each row as plain numbers, like 0,1,1."
            )
    check_size(table, len(terms), names.names[targets[0]])

    inputs = list(dict.fromkeys(j for term in terms for j in term))
    used = [table.columns[j] for j in inputs + targets]
    for column in used:
        if column.fault:
            raise InputError(column.fault)
    if len(targets) > 1 and (text := [j for j in targets if table.columns[j].labels]):
        raise InputError(
            f"--target: with several, each must be numbers; {names.names[text[0]]} is text."
        )
    cells = np.column_stack([column.values for column in used])
    gaps = np.isnan(cells)
    if gaps.any():
        where = [names.names[j] for k, j in enumerate(inputs + targets) if gaps[:, k].any()]
        cells = cells[~gaps.any(axis=1)]
        if not len(cells):
            raise InputError(
                f"{table.name}: every row lacks a value in {listing(where)}. "
                "Choose other columns with --features or --target."
            )
        skipped = count(len(table) - len(cells), "row")
        notes.append(f"Skipped {skipped} with a missing value in {listing(where)}.")
    data = Dataset(
        inputs=tuple(names.names[j] for j in inputs),
        terms=tuple(tuple(sorted(map(inputs.index, term))) for term in terms),
        targets=tuple(names.names[j] for j in targets),
        cells=cells,
        labels=used[-1].labels,
    )
    check_products(data)
    return data, notes


def doubt(column: Column, name: str) -> str | None:
    """A leading column that is learnt from, but was perhaps not meant to be."""
    cure = "It is used as a feature: leave it out with --features."
    if len(column.values) > 2 and (column.values == 1).all():
        return f"{name} is always 1, and the bias input x₀ is added for you. {cure}"
    if name.casefold() in ("id", "no", "#", "row", "index") and (np.diff(column.values) > 0).all():
        return f"{name} looks like a row number. {cure}"
    return None


def is_empty(table: Table, j: int) -> bool:
    column = table.columns[j]
    return len(table) > 0 and not column.fault and bool(np.isnan(column.values).all())


def find_feature(names: Names, wanted: str, targets: list[int]) -> Term:
    term = names.term(wanted)
    if term is None:
        raise names.missing("--features", wanted)
    for j in term:
        if j in targets:
            raise InputError(
                f"--features: {names.names[j]} is the target. Leave it out, or set --target."
            )
        if labels := names.table.columns[j].labels:
            raise InputError(
                f"--features: {names.names[j]} is text ({listing(labels, 3)}), "
                "and a feature must be a number."
            )
    return term


def check_size(table: Table, features: int, target: str) -> None:
    if not features:
        raise InputError(
            f"{table.name} has no column of numbers to learn from, beside the target ({target})."
        )
    if features > limits.FEATURES or features * len(table) > limits.CELLS:
        raise InputError(
            f"{table.name}: {count(len(table), 'row')} of {count(features, 'feature')} is past the "
            f"limit of {limits.FEATURES:,} features and {limits.CELLS:,} cells. "
            "Choose fewer with --features."
        )


def check_products(data: Dataset) -> None:
    if max(map(len, data.terms)) > 1:
        largest = np.abs(data.expand(data.values)).max(axis=0, initial=0)
        for name, size in zip(data.features, largest, strict=True):
            if not size <= limits.MAGNITUDE:
                raise InputError(f"--features: {name} passes the limit of {limits.MAGNITUDE:g}.")
