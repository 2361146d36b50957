"""Which columns of a user's file are the target and the features, when no option says."""

import re

import numpy as np

from perceptron_lab.data.column_names import Names, find_targets, is_row_index
from perceptron_lab.data.identifiers import (
    ENOUGH_ROWS,
    is_identifier,
    may_be_identifier,
    numbers_the_examples,
    words_of,
)
from perceptron_lab.data.table import Column, Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import listing

# Where several columns have such a name, the earlier pattern wins.
_TARGET_NAMES = (
    r"targets?( (class|label|value|variable))?|(class |true )?labels?|y( true)?|标签|目标|метка",
    r"survived|outcome|diagnosis|response|output|result|churn",
    r"class(es|e)?( name)?|species|clase|klasse|класс|类别",
)
# These only keep a last column in its place. Elsewhere, f is the sixth of a, b, c, ….
_LAST_TARGET_NAMES = r"f|kind|category"
IDENTIFIER = "an identifier or a row number"
FEWEST_PIXELS = 60  # a table with so many columns may hold pictures
MOST_CATEGORIES = 20  # text with more values than this is no feature, unless it is asked for


class WhichTarget(InputError):
    """The last column cannot be the target, and no other was named."""


def guess_targets(table: Table, taken: set[int], exercise: bool) -> tuple[list[int], list[str]]:
    """The target's column, and notes. `taken` has the columns that were named as features."""
    usual = find_targets(table, None)
    if not table.is_from_file or table.columns[usual[0]].role == "target":
        return usual, []
    if table.columns[-1].is_empty and _has_target_name(table.columns[-1]):
        return usual, []  # which is refused: these are questions without their answers
    names = Names(table, usual)
    free = [j for j in range(len(table.columns)) if j not in taken and _may_be_learnt(table, j)]
    if len(free) < (1 if taken else 2):
        return usual, []
    *others, last = free
    column, named = table.columns[last], _named_target(table, others)
    if _has_target_name(column):
        return [last], []
    if named is not None and not _last_looks_like_target(table, last, named):
        return [named], [f"The target is {names[named]}, by its name. --target chooses another."]
    if usual[0] in taken:
        return usual, []  # which is refused: the user must say which column is the target
    if column.is_names and not exercise:
        raise WhichTarget(
            f"{table.name}: {_last_title(column)} looks like names "
            f"({listing(column.labels or (), 3)}), not classes. {_advice(table, others)}"
        )
    rival = named if named is not None else _class_in_front(table, others, column)
    if rival is None:
        return [last], []
    return [last], [
        f"The target is {_last_title(column)}, but {_title(table, rival)} could "
        f"be meant. To learn that one, add --target {_argument(table, rival)}."
    ]


def constant_target(table: Table, target: int, value: str) -> WhichTarget:
    others = [j for j in range(len(table.columns)) if j != target and _may_be_learnt(table, j)]
    return WhichTarget(
        f"{table.name}: the target would be {_title(table, target)}, but it is always {value}, so "
        f"there is nothing to learn. {_advice(table, others)}"
    )


def guess_features(names: Names, targets: list[int]) -> tuple[list[int], list[str]]:
    """The features' columns, and notes on those that are left out or in doubt."""
    table = names.table
    groups: dict[str, list[int]] = {}
    for j in range(len(table.columns)):
        if j not in targets and not is_row_index(table, j):
            groups.setdefault(_kind_of(table, j), []).append(j)
    categories = [j for j in groups.get("text", []) if _is_category(table.columns[j])]
    if groups.get("numbers") == [0] and len(categories) > 1 and numbers_the_examples(table):
        groups.setdefault(IDENTIFIER, []).extend(groups.pop("numbers"))
    used = groups.pop("numbers", []) or categories
    # With nothing else to learn from, even a doubtful column is better than a refusal.
    used = used or groups.pop("mostly empty", []) or groups.pop(IDENTIFIER, [])
    notes = []
    for kind, columns in groups.items():
        if left_out := [j for j in columns if j not in used]:
            notes.append(f"Left out as {kind}: {names.listing(left_out)}.")
    if unused := [j for j in groups.get(IDENTIFIER, []) + categories if j not in used]:
        notes.append(f"To learn from {names.listing(unused, 4)}, use --features.")
    if table.is_from_file:
        notes += _doubts(names, used)
    return used, notes


def _doubts(names: Names, features: list[int]) -> list[str]:
    """Notes on a leading feature that may be no measurement."""
    table, notes = names.table, []
    cure = "It is used as a feature: leave it out with --features."
    for j in features[:2]:
        if len(features) > 1 and (may_be_identifier(table, j) or is_identifier(table, j)):
            notes.append(f"{_title(table, j)} may be a row number or an identifier. {cure}")
        elif table.columns[j].name and is_identifier(table, j):
            notes.append(f"{names[j]} looks like an identifier, but it is the only feature.")
    return notes


def _kind_of(table: Table, j: int) -> str:
    """What a column is, in the words of the note that says why it is left out."""
    column = table.columns[j]
    if column.role == "ignored":
        return "the file asks"
    if column.labels:
        return "text"
    if column.is_empty:
        return "empty"
    if table.is_from_file and not column.fault:
        if is_identifier(table, j):
            return IDENTIFIER
        if len(table) >= ENOUGH_ROWS and 2 * column.row_count < len(table):
            return "mostly empty"  # using it would cost most of the rows
    return "numbers"


def _is_category(column: Column) -> bool:
    return 1 < column.class_count <= MOST_CATEGORIES


def _may_be_learnt(table: Table, j: int) -> bool:
    kind = _kind_of(table, j)
    return kind in ("numbers", "text", "mostly empty") and not is_row_index(table, j)


def _has_target_name(column: Column) -> bool:
    pattern = "|".join((*_TARGET_NAMES, _LAST_TARGET_NAMES))
    return re.fullmatch(pattern, words_of(column.name)) is not None


def _named_target(table: Table, columns: list[int]) -> int | None:
    """The column with a name such as `label`, if there is one. A y beside an x is not that."""
    words = [words_of(column.name) for column in table.columns]
    for pattern in _TARGET_NAMES:
        for j in columns:
            is_coordinate = words[j] == "y" and ("x" in words[:j] or words[-1] == "z")
            if re.fullmatch(pattern, words[j]) and not is_coordinate:
                column = table.columns[j]
                if not column.is_names and len(column.distinct) > 1:
                    return j
    return None


def _last_looks_like_target(table: Table, last: int, named: int) -> bool:
    """Whether the last column looks like the target, though another has a target's name."""
    column, before = table.columns[last], table.columns[last - 1]
    if words_of(column.name) in ("sex", "gender"):
        return False
    classes, rival_classes = column.class_count, table.columns[named].class_count
    if not classes or _is_one_of_a_series(column, before, compare_values=last - 1 != named):
        return False
    if classes == 2:
        return True
    return bool(column.labels) and not rival_classes


def _is_one_of_a_series(column: Column, before: Column, *, compare_values: bool) -> bool:
    """Whether it is like the column before it, as with pixels or with questions of yes or no."""
    stem, stem_before = (re.sub(r"\d+", "#", each.name) for each in (column, before))
    if "#" in stem and stem == stem_before:
        return True
    if column.labels or before.labels:
        return compare_values and set(column.labels or ()) == set(before.labels or ())
    return compare_values and np.array_equal(column.distinct, before.distinct)


def _class_in_front(table: Table, others: list[int], last: Column) -> int | None:
    """The first column, if it looks more like classes than the last does."""
    columns = [j for j in others if not table.columns[j].is_names]
    if len(columns) > 1 and may_be_identifier(table, columns[0]):
        del columns[0]
    if not columns or not (first := table.columns[columns[0]]).class_count:
        return None
    if len(others) >= FEWEST_PIXELS and np.mean(last.values == 0) > 0.9:
        likely = True  # the last pixel of a picture is nearly always blank
    elif last.class_count == 2:
        likely = False
    elif last.labels:
        likely = first.class_count == 2 and bool(first.labels)
    else:
        # Among many columns of a few values, such as marks from 1 to 5, none stands out.
        alike = sum(table.columns[j].class_count > 0 for j in columns[1:])
        stands_out = len(columns) > (3 if table.has_header else 1) and 2 * alike < len(columns)
        likely = stands_out or bool(first.labels) or (len(columns) > 1 and first.class_count == 2)
    return columns[0] if likely else None


def _advice(table: Table, others: list[int]) -> str:
    """Suggest the likeliest targets: the first column, the last, and those that hold classes."""
    varied = [j for j in others if len(table.columns[j].distinct) > 1]
    varied = [j for j in varied if not table.columns[j].is_names]
    with_classes = [j for j in varied if table.columns[j].class_count]
    likely = list(dict.fromkeys(varied[:1] + with_classes[:2] + varied[-1:]))
    if not likely:
        return "Choose the target with --target."
    options = " or ".join(f"--target {_argument(table, j)}" for j in likely)
    return f"Choose the target, such as with {options}."


def _title(table: Table, j: int) -> str:
    return listing([table.columns[j].name or f"column {j + 1}"])


def _last_title(column: Column) -> str:
    return f"the last column ({listing([column.name])})" if column.name else "the last column"


def _argument(table: Table, j: int) -> str:
    """What to type after --target: the name if every shell takes it as it is, or the number."""
    name = table.columns[j].name
    return name if re.fullmatch(r"[^\W\d][\w.-]{0,39}", name) else str(j + 1)
