"""The colours that fill areas, on a dark page and on a light one."""

from typing import NamedTuple


class Tint(NamedTuple):
    """The colour of an area in each theme, and what stands for it where colours are few."""

    dark: str
    light: str
    grey: int = 0  # with 256 colours: steps of grey from the page
    stipple: str = "  "  # with fewer, in place of a tint: Unicode, then ASCII
    indexed: tuple[int, int] | None = None  # of the 256, dark and light, where grey would not do


def mix(a: str, b: str, share: float) -> str:
    """Return the colour that is this share of the way from `a` to `b`."""
    pairs = zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True)
    return "#" + bytes(int(p + (q - p) * share) for p, q in pairs).hex()


DARK, LIGHT = "#14161c", "#fdfcf8"
CLASS_COLOURS = (
    "#e07b1a", "#2b7bd6", "#2f9e55", "#a455c9", "#c9a400",
    "#1aa3a3", "#d9569b", "#8c6d4f", "#6b70d9", "#7d9c1e",
)  # fmt: skip
STIPPLES = ("  ", "░.", "▒:")


def probability(k: int) -> Tint:
    """Return tint k of 6, which run from h = 0 to h = 1."""
    dark, light = ("#43291a", "#fbdcbc") if k < 3 else ("#173a5e", "#c2ddfa")
    strength = abs(2 * k - 5) / 5
    stipple = STIPPLES[(0, 0, 0, 1, 1, 2)[k]]
    return Tint(mix(DARK, dark, strength), mix(LIGHT, light, strength), k, stipple)


def height(k: int) -> Tint:
    """Return tint k of 8, which run from the least error to the greatest."""
    return Tint(mix(DARK, "#3b2f60", k / 7), mix(LIGHT, "#cfc2ee", k / 7), k * 5 // 7)


def heat(k: int) -> Tint:
    """Return tint k of 9, which run from the most negative value to the most positive."""
    dark, light = ("#d9822b", "#ee9333") if k < 4 else ("#3d8be0", "#3f8ce0")
    strength = abs(k - 4) / 4
    stipple = ("--", "--", "·.", "  ", "  ", "  ", "░+", "▒*", "▓#")[k]
    indexed = (
        (208, 172, 130, 94, 236, 24, 25, 32, 39)[k],
        (208, 215, 222, 223, 255, 153, 117, 75, 33)[k],
    )
    return Tint(
        mix("#2a2e39", dark, strength), mix("#efede6", light, strength), 0, stipple, indexed
    )


def region(k: int) -> Tint:
    """Return the tint of the region of class k."""
    colour = CLASS_COLOURS[k]
    return Tint(mix(DARK, colour, 0.22), mix(LIGHT, colour, 0.18), 1 + k % 3 * 2, STIPPLES[k % 3])


PROBABILITIES = {f"probability{k}": probability(k) for k in range(6)}
HEIGHTS = {f"height{k}": height(k) for k in range(8)}
HEATS = {f"heat{k}": heat(k) for k in range(9)}
REGIONS = {f"region{k}": region(k) for k in range(len(CLASS_COLOURS))}
HEAT_LEVELS = [(2 * k - 7) / 9 for k in range(8)]  # for values from −1 to 1

TINTS = {
    "base": Tint(DARK, LIGHT),
    "side": Tint("#172b45", "#dcebfb", 3, "░."),
    "unit": Tint("#272d3c", "#eeeadb", 2),
    "chosen": Tint("#2c4366", "#cfe2fa", 5),
    **PROBABILITIES,
    **HEIGHTS,
    **HEATS,
    **REGIONS,
}
