"""LIBSVM's format: a target, then `index:value` for each feature that is not zero."""

import re

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.reading.columns import within_limit
from perceptron_lab.data.reading.rows import lines_of
from perceptron_lab.data.table import Column, Table, check_size
from perceptron_lab.errors import InputError

_ROW = re.compile(r"\s*+([-+.\deE]++)(?:\s++qid:\d++)?((?:\s++\d{1,9}:[-+.\deE]++)*+)\s*+")


def read_libsvm(text: str, name: str) -> Table:
    lines, targets, rows = [], [], []
    width = 0
    for number, line in enumerate(lines_of(text), 1):
        if content := line.partition("#")[0].strip():
            target, pairs = _read_row(content, number)
            lines.append(number)
            targets.append(target)
            rows.append(pairs)
            width = max(width, int(pairs[-2]) if len(pairs) else 0)
            check_size(len(rows), width)
    indices, values = np.concatenate(rows).reshape(-1, 2).T
    features = np.zeros((width + 1, len(rows)))
    row_of_pair = np.repeat(np.arange(len(rows)), [len(pairs) // 2 for pairs in rows])
    features[indices.astype(np.int64), row_of_pair] = values
    # LIBSVM counts its features from 1, and scikit-learn from 0.
    columns = [Column("", values) for values in features[0 if 0 in indices else 1 :]]
    columns.append(Column("", np.array(targets), role="target"))
    return Table(name, tuple(columns), has_header=False, lines=np.array(lines))


def _read_row(content: str, line: int) -> tuple[float, np.ndarray]:
    """The target, and the indices and values in turn."""
    found = _ROW.fullmatch(content)
    try:
        if found is None:
            raise ValueError
        numbers = np.array(f"{found[1]} {found[2]}".replace(":", " ").split(), float)
    except ValueError:
        raise InputError(
            f"line {line} is not in LIBSVM's format, as the others are. Write it like +1 1:0.5 3:1."
        ) from None
    if not within_limit(numbers):
        raise InputError(f"line {line} has a number past the limit of {limits.MAGNITUDE:g}.")
    if (numbers[3::2] <= numbers[1:-2:2]).any():
        raise InputError(
            f"line {line} repeats a feature, or is out of order. Put its indices in order."
        )
    return float(numbers[0]), numbers[1:]
