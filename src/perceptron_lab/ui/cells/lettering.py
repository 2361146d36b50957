"""Text as a terminal lays it out: one character to a cell."""

import re
from functools import lru_cache

from rich.cells import get_character_cell_size

from perceptron_lab.explain.symbols import Line, in_ascii, plain

FILLER = "\0"  # stands in the second cell of a wide character
# A short bracket is not broken, and an equation's short side stays with its sign.
WORD = re.compile(r"(?:\S{1,4} [=<>≥≤] )?(?:\([^()]{1,20}\)|\S)+ *| +")
# Text in which each character is known to take one cell.
NARROW = re.compile("[ -~¡-¬®-˿Α-ω‐-‧₀-₉←-⋿─-◯✓✗]*")


@lru_cache(maxsize=4096)
def in_cells(text: str, ascii: bool) -> str:
    """Return the text with one character for each cell that it takes, and no control codes."""
    text = in_ascii(text) if ascii else text
    if NARROW.fullmatch(text):
        return text
    sizes = (get_character_cell_size(c) if c.isprintable() else 0 for c in text)
    return "".join((c + FILLER)[:size] for c, size in zip(text, sizes, strict=True))


def width_of(text: str, ascii: bool) -> int:
    """Return the number of cells that the text takes."""
    return len(in_cells(text, ascii))


def ellipsis(ascii: bool) -> str:
    return "~" if ascii else "…"


def shortened(text: str, width: int, ascii: bool = False) -> str:
    """Return the text, or as much of it as fits before an ellipsis."""
    cells = in_cells(text, ascii)
    if len(cells) <= width:
        return text
    kept = cells[: max(width - 1, 0)]
    kept = kept[:-1] if cells[len(kept)] == FILLER else kept
    return kept.replace(FILLER, "") + ellipsis(ascii)


def wrapped(line: Line, width: int, ascii: bool) -> list[Line]:
    """Break a line between words. A word that is longer than the width is broken too."""
    lines: list[Line] = [[]]
    used = 0
    for text, ink in line:
        for word in WORD.findall(in_cells(text, ascii)):
            for at in range(0, len(word), max(width, 1)):
                piece = word[at : at + width]
                if used and used + len(piece.rstrip()) > width:
                    lines.append([])
                    used = 0
                lines[-1].append((piece.replace(FILLER, ""), ink))
                used += len(piece)
    return lines


def with_keys(text: str, ink: str = "text") -> Line:
    """Return the text as a line in which whatever stands between backticks is a key."""
    return [(part, "key" if k % 2 else ink) for k, part in enumerate(text.split("`"))]


def folded(line: Line, width: int, ascii: bool) -> list[Line]:
    """Fit a line of working: first by closing up its spaces, and then by wrapping it."""
    if width_of(plain(line), ascii) <= width:
        return [line]
    line = [(re.sub("  +", " ", text), ink) for text, ink in line]
    if width_of(plain(line), ascii) <= width:
        return [line]
    first, *rest = wrapped(line, width - 2, ascii)
    return [first, *([("  ", "text"), *part] for part in rest)]
