"""Numbers that must fit a column."""

from perceptron_lab.text import number


def within(value: float, width: int, most_digits: int) -> str:
    """With as many of these digits as there is room for."""
    for digits in range(min(width, most_digits), 1, -1):
        if len(text := number(value, digits)) <= width:
            return text
    return number(value, 1)


def window(current: int, rows: int, total: int) -> range:
    """The page that holds the current line. Turning pages redraws far less than scrolling does."""
    first = min(current // max(rows, 1) * rows, max(total - rows, 0))
    return range(first, min(first + rows, total))
