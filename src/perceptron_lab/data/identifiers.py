"""Telling a column that only identifies its rows from one that measures something."""

import re
import unicodedata

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.table import Table

_THING = (
    "row|user|customer|client|patient|passenger|student|sample|subject|employee|emp|record|case|"
    "item|product|person|account|participant|serial|obs|invoice"
)
# These names are enough by themselves, even where one patient has several rows.
_IDENTIFIER = (
    rf"(.+ )?(id|uuid)|id .+|({_THING}|order|loan)id|identifier|"
    rf"({_THING}|sample code|order|roll|sr|sl|s) ?(number|num|no|nr|#)|"
    r".*(编号|編號|序号|序號|学号|學號)|rownames"
)
# These also name measurements, so the column must rise from row to row.
_ROW_NUMBER = (
    rf"{_THING}|no|nr|num|#|index|idx|observation|instance|instant|example|номер|番号|번호|stt"
)
# These are measurements, even if they run 1, 2, 3, ….
_QUANTITY = (
    r"[a-z]( ?\d+)?|(.+ )?(year|month|week|day|hour|minute|second|time|age|level|size|dose)s?( .+)?"
)
LONG_NUMBER = 100_000  # a patient's or a customer's number has six digits or more
ENOUGH_ROWS = 10  # for a pattern in an unnamed column to be no accident
ENOUGH_COLUMNS = 5  # in a narrower table, 1, 2, 3, … may well be the x of a curve


def words_of(name: str) -> str:
    """A column's name as lower-case words: PassengerId and passenger_ID are “passenger id”."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def is_identifier(table: Table, j: int) -> bool:
    """Whether column j surely only identifies its rows, so that it is no feature."""
    column = table.columns[j]
    if column.labels or column.fault:
        return False
    if column.name:
        name, values = words_of(column.name), column.values
        if re.fullmatch(_IDENTIFIER, name):
            # has_id, with its 0 and 1, is a feature; so is a pipe's ID, its inner diameter.
            return _is_whole(values) and (_rises(values) or bool((values > 1).any()))
        return re.fullmatch(_ROW_NUMBER, name) is not None and _rises(values)
    is_large = len(table) >= ENOUGH_ROWS and len(table.columns) >= ENOUGH_COLUMNS
    if not is_large or not may_be_identifier(table, j):
        return False
    # A long number may be a population, but hardly in a table of cases and their classes.
    return _counts_rows(column.values) or any(table.columns[k].class_count == 2 for k in (1, -1))


def may_be_identifier(table: Table, j: int) -> bool:
    """Whether this is a first column that counts the rows, or holds long, unnamed numbers."""
    column = table.columns[j]
    if j or column.labels or len(table) < 3 or re.fullmatch(_QUANTITY, words_of(column.name)):
        return False
    values = column.values
    if _counts_rows(values):
        return True
    is_long = not column.name and values[0] >= LONG_NUMBER / 100 and _is_whole(values)
    return bool(
        is_long
        and np.mean(values >= LONG_NUMBER) > 0.5
        and len(column.distinct) > 0.8 * len(values)
    )


def numbers_the_examples(table: Table) -> bool:
    """Whether, in a table that is otherwise text, the first column runs 1, 2, 3, as `Day` may."""
    column = table.columns[0]
    return len(table) > 2 and len(column.name) != 1 and _counts_rows(column.values)


def _is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).any() and not (values > np.floor(values)).any())


def _rises(values: Floats) -> bool:
    return _is_whole(values) and bool((np.diff(values) > 0).all())


def _counts_rows(values: Floats) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
