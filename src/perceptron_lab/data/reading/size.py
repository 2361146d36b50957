"""How large a table may be."""

from perceptron_lab import limits
from perceptron_lab.errors import InputError

SPARE_COLUMNS = 10  # beside the features: targets, an index, names


def most_rows(width: int) -> int:
    return min(limits.ROWS, limits.CELLS // max(1, width - SPARE_COLUMNS))


def check_size(rows: int, width: int) -> None:
    if width > limits.FEATURES + SPARE_COLUMNS:
        raise InputError(
            f"it has {width:,} columns, and the limit is {limits.FEATURES:,} features. "
            "Keep fewer columns."
        )
    if rows > most_rows(width):
        raise InputError(
            f"it has more than {most_rows(width):,} rows, the limit for {width:,} columns. "
            "Use a sample of the rows."
        )
