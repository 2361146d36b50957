"""The colours. An ink is what a character is drawn in; a ground is what it is drawn on."""

from typing import NamedTuple

from rich.color import Color, blend_rgb


class Ink(NamedTuple):
    dark: int  # of xterm's 256, which take half the bytes of true colour
    light: int
    dark16: int
    light16: int
    bold: bool = False


INKS = {
    "text": Ink(252, 235, 7, 0),
    "dim": Ink(246, 241, 7, 8),
    "faint": Ink(240, 247, 8, 8),
    "strong": Ink(231, 16, 15, 0, bold=True),
    "heading": Ink(117, 25, 14, 4),
    "key": Ink(117, 25, 14, 4, bold=True),
    "right": Ink(78, 28, 10, 2),
    "wrong": Ink(203, 160, 9, 1, bold=True),
    "changed": Ink(221, 94, 11, 5, bold=True),
    "positive": Ink(75, 26, 14, 4),
    "negative": Ink(215, 130, 11, 3),
    "line": Ink(254, 237, 15, 0),
    "bars": Ink(67, 61, 6, 6),
    "vector": Ink(183, 91, 13, 5),
    "pinned": Ink(212, 162, 5, 5),
}


class Ground(NamedTuple):
    dark: str
    light: str
    grey: int = 0  # with 256 colours: steps of grey from the base
    stipple: str = "  "  # with fewer, in place of a tint: Unicode, then ASCII


def mix(a: str, b: str, share: float) -> str:
    return blend_rgb(Color.parse(a).get_truecolor(), Color.parse(b).get_truecolor(), share).hex


DARK, LIGHT = "#14161c", "#fdfcf8"
SHADES = BANDS = 8


def shade(k: int) -> Ground:
    """From h = 0 to h = 1."""
    dark, light = ("#43291a", "#fbdcbc") if k < SHADES / 2 else ("#173a5e", "#c2ddfa")
    strength = abs(2 * k + 1 - SHADES) / (SHADES - 1)
    stipple = "  " if k < SHADES / 2 else "░." if k < SHADES - 1 else "▒:"
    return Ground(mix(DARK, dark, strength), mix(LIGHT, light, strength), k * 5 // 7, stipple)


def band(k: int) -> Ground:
    """From the least error to the most."""
    share = k / (BANDS - 1)
    stipple = "░." if k % 2 else "  "
    return Ground(mix(DARK, "#4a3a78", share), mix(LIGHT, "#c4b4ea", share), k, stipple)


GROUNDS = {
    "base": Ground(DARK, LIGHT),
    "bar": Ground("#222734", "#e9e7df", 2),
    "row": Ground("#272d3c", "#eeeadb", 2),
    "chosen": Ground("#2c4366", "#cfe2fa", 5),
    "dialog": Ground("#1d212c", "#f3f1ea", 1),
    "side": Ground("#172b45", "#dcebfb", 3, "░."),
    **{f"shade{k}": shade(k) for k in range(SHADES)},
    **{f"band{k}": band(k) for k in range(BANDS)},
}

INK = {name: code for code, name in enumerate(INKS)}
GROUND = {name: code for code, name in enumerate(GROUNDS)}
