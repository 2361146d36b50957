"""Where each unit of a diagram stands, and how much of it there is room to show.

  w₀  ▒▒▒▒  z       Each wire ends at a port, where its weight is written.
──w₁  ▒▒▒▒  a₁ ──   The unit's picture stands beside its numbers, or above them.
──w₂  ▒▒▒▒  δ
"""

from typing import Literal, NamedTuple

from perceptron_lab.rules.layout import Layout
from perceptron_lab.views.fitting import page_holding

NAME = 3  # characters for a unit's name alone
NARROW = 5  # for its name, with its output beneath
PORT = 6  # for a weight, with a space
LONGEST_WIRE = 44
WIDEST_PITCH = 12  # lines from the top of one unit to the top of the next
LINES = 3  # z, the output and δ
MOST_PICTURED_OUTPUTS = 3


class Style(NamedTuple):
    """How much of each unit is shown."""

    text_width: int
    picture: Literal["beside", "above", "none"]
    tallest_picture: int
    has_ports: bool
    least_wire: int  # characters between two layers, besides the ports


def styles(digits: int) -> list[Style]:
    """Return the styles to try, from the fullest to the barest."""
    wide = [
        Style(width, "beside", tallest, True, max(11, 3 * tallest))
        for width in (NAME + min(digits, 15) + 5, 12)
        for tallest in (8, 6, 5, 4, 3)
    ]
    return [
        *wide,
        Style(10, "above", 4, True, 7),
        Style(9, "above", 4, True, 4),
        Style(10, "beside", 2, False, 7),
        Style(NARROW, "beside", 2, False, 5),
        Style(NARROW, "none", 0, False, 5),
        Style(NAME, "none", 0, False, 0),
    ]


class Column(NamedTuple):
    """Where one layer's units stand. Layer 0 is the example."""

    left: int
    text_width: int
    lines: int  # of numbers, in each unit
    picture: tuple[int, int]  # its width and height; (0, 0) for none
    is_stacked: bool  # the picture is above the numbers
    tops: dict[int, int]  # for each unit that is shown, by its number from 1
    has_ports: bool

    @property
    def width(self) -> int:
        return self.text_width + (0 if self.is_stacked else self.picture[0])

    @property
    def height(self) -> int:
        if self.is_stacked:
            return self.lines + self.picture[1]
        return max(self.lines, self.picture[1])

    @property
    def right(self) -> int:
        return self.left + self.width

    def middle(self, number: int) -> float:
        """Return the height at which wires meet this unit."""
        return self.tops[number] + self.height // 2 + 0.5


def units_shown(size: int, rows: int, pitch: int, focus: int) -> range:
    """Return the numbers of all the units or, if they do not fit, of a page that holds the focus.

    Each takes `pitch` lines. A page leaves a line free, to count the rest.
    """
    gap = 1 if pitch > 1 else 0  # which the last unit does without
    if size * pitch - gap <= rows:
        return range(1, size + 1)
    page = page_holding(focus - 1, max((rows - 1 + gap) // pitch, 1), size)
    return range(page.start + 1, page.stop + 1)


def arrange(
    layout: Layout, size: tuple[int, int], digits: int, input_width: int, focus: dict[int, int]
) -> list[Column]:
    """Return the fullest arrangement that fits. `focus` has a unit's number for some layers."""
    columns, rows = size
    for style in styles(digits):
        found = [
            column(layout, layer, rows, style, focus.get(layer, 1))
            for layer in range(len(layout.sizes))
        ]
        if style.text_width > NARROW:
            found[0] = found[0]._replace(text_width=min(input_width, style.text_width - 1))
        spare = columns - 1 - sum(each.width + (PORT if each.has_ports else 0) for each in found)
        if spare >= style.least_wire * (len(found) - 1):
            break
    gap = min(max(spare, 0) / (len(found) - 1), LONGEST_WIRE)
    left = max(spare + 1 - gap * (len(found) - 1), 0) / 2
    for layer, each in enumerate(found):
        left += PORT if each.has_ports else 0
        found[layer] = each._replace(left=round(left))
        left += each.width + gap
    return found


def column(layout: Layout, layer: int, rows: int, style: Style, focus: int) -> Column:
    """Spread one layer's units down the page. `arrange` then moves the column into place."""
    size = layout.sizes[layer]
    is_hidden = 0 < layer < len(layout.sizes) - 1
    has_room = layer > 0 and size <= MOST_PICTURED_OUTPUTS and style.least_wire > 7
    is_pictured = style.picture != "none" and (is_hidden or has_room)
    is_narrow = style.text_width == NARROW
    shown = units_shown(size, rows, 3 if is_pictured or is_narrow else 1, focus)
    if len(shown) < size:
        rows -= 1
    pitch = min(max((rows + 1) // len(shown), 1), WIDEST_PITCH)
    free = max(pitch - 1, 1)  # lines for one unit

    if is_narrow:
        lines = 2
    elif layer > 0 and style.text_width > NAME:
        lines = min(free, LINES)
    else:
        lines = 1
    is_stacked = is_pictured and style.picture == "above" and free >= LINES + 2
    picture = 0, 0
    if is_stacked:
        picture = style.text_width, min(free - LINES, style.tallest_picture)
    elif is_pictured:
        height = min(free, style.tallest_picture)
        picture = 2 * height, height
    has_ports = style.has_ports and layer > 0 and layout.sizes[layer - 1] < min(free, rows)
    found = Column(0, style.text_width, lines, picture, is_stacked, {}, has_ports)
    top = max((rows - (len(shown) - 1) * pitch - found.height + 1) // 2, 0)
    return found._replace(tops={number: top + k * pitch for k, number in enumerate(shown)})
