"""Making numbers and lists fit the room that they have."""

from perceptron_lab.text import number


def within(value: float, width: int, most_digits: int) -> str:
    """Write a number with as many of these digits as fit the width, and with one at least."""
    for digits in range(min(width, most_digits), 1, -1):
        text = number(value, digits)
        if len(text) <= width:
            return text
    return number(value, 1)


def page_holding(current: int, size: int, total: int) -> range:
    """Return the page of a list that holds the current item.

    Turning pages changes far fewer cells than scrolling does.
    """
    first = min(current // max(size, 1) * size, max(total - size, 0))
    return range(first, min(first + size, total))
