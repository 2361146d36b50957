"""Text as a terminal lays it out: one character to a cell."""

import re
from functools import lru_cache

from rich.cells import get_character_cell_size

from perceptron_lab.explain.symbols import Line, in_ascii

FILLER = "\0"  # stands in the second cell of a wide character
# A short bracket is not broken, and an equation's short side stays with its sign.
WORD = re.compile(r"(?:\S{1,4} [=<>≥≤] )?(?:\([^()]{1,20}\)|\S)+ *| +")
NARROW = re.compile("[ -~¡-¬®-˿Α-ω‐-‧₀-₉←-⋿─-◯✓✗]*")


@lru_cache(maxsize=4096)
def spelt(text: str, ascii: bool) -> str:
    """With as many characters as it takes cells. No control character survives."""
    text = in_ascii(text) if ascii else text
    if NARROW.fullmatch(text):
        return text
    sizes = (get_character_cell_size(c) if c.isprintable() else 0 for c in text)
    return "".join((c + FILLER)[:size] for c, size in zip(text, sizes, strict=True))


def shortened(text: str, width: int, ascii: bool = False) -> str:
    cells = spelt(text, ascii)
    if len(cells) <= width:
        return text
    kept = cells[: max(width - 1, 0)]
    kept = kept[:-1] if cells[len(kept)] == FILLER else kept
    return kept.replace(FILLER, "") + "…~"[ascii]


def wrapped(line: Line, width: int, ascii: bool) -> list[Line]:
    lines: list[Line] = [[]]
    used = 0
    for text, ink in line:
        for word in WORD.findall(spelt(text, ascii)):
            for at in range(0, len(word), max(width, 1)):
                piece = word[at : at + width]
                if used and used + len(piece.rstrip()) > width:
                    lines.append([])
                    used = 0
                lines[-1].append((piece.replace(FILLER, ""), ink))
                used += len(piece)
    return lines


def with_keys(text: str, ink: str = "text") -> Line:
    """What stands between backticks is a key."""
    return [(part, "key" if k % 2 else ink) for k, part in enumerate(text.split("`"))]
