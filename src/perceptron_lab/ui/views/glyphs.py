"""The character for each shape of point: in Unicode, then in ASCII."""

GLYPHS = {
    "ring": "○o", "disc": "●#", "triangle": "▲^", "square": "■=", "diamond": "◆X", "nabla": "▼v",
    "star": "★*", "box": "□0", "delta": "△A", "plus": "✚+",
    "dot": "▪%", "origin": "++", "ghost": "◌?", "cursor": "┼+",
    "both": "◐@",  # examples of two classes, in one cell
    "small ring": "◦o", "small disc": "•#",
    "wrong ring": "⊗x", "wrong disc": "✘X",
}  # fmt: skip
STROKES = {"solid": "─-", "dashed": "╌~", "dotted": "┈."}  # as a legend shows them


def glyph(shape: str, ascii: bool, kind: str = "") -> str:
    """`kind` is "small" or "wrong", for the shapes that have such a form."""
    pair = GLYPHS.get(f"{kind} {shape}") or GLYPHS.get(shape)
    return pair[ascii] if pair else shape
