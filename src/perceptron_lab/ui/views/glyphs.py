"""The character for each shape of point or stroke of line: in Unicode, and then in ASCII."""

GLYPHS = {
    "ring": "○o", "disc": "●#", "triangle": "▲^", "square": "■=", "diamond": "◆X", "nabla": "▼v",
    "star": "★*", "box": "□0", "delta": "△A", "plus": "✚+",
    "dot": "▪%", "origin": "++", "ghost": "◌?", "cursor": "┼+",
    "both": "◐@",  # examples of two classes, in one cell
    "small ring": "◦o", "small disc": "•#",
    "solid": "─-", "dashed": "╌~", "dotted": "┈.",  # lines, as a legend shows them
    "wrong ring": "⊗x", "wrong disc": "✘X",
}  # fmt: skip


def glyph(shape: str, ascii: bool, kind: str = "") -> str:
    """Return a shape's character. `kind` is "small" or "wrong", for shapes with such a form."""
    pair = GLYPHS.get(f"{kind} {shape}") or GLYPHS.get(shape)
    return pair[1 if ascii else 0] if pair else shape
