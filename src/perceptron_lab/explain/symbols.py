"""The lecture's symbols, their ASCII forms, and lines of text whose parts have inks."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from perceptron_lab.experiment.settings import ALL, Settings
from perceptron_lab.formulas.notation import SUBSCRIPTS, written
from perceptron_lab.formulas.tree import operators_in
from perceptron_lab.rules.layout import Layout
from perceptron_lab.text import exact, listing, number
lazy from perceptron_lab.experiment.setup import Setup
lazy from perceptron_lab.rules.problem import Problem

Span = tuple[str, str]  # text, and the name of the ink to show it in
Line = list[Span]

LAYER_LETTERS = "xabcdegkp"  # of the example and then each hidden layer; f and h are taken

IN_ASCII = str.maketrans(
    dict(zip("₀₁₂₃₄₅₆₇₈₉·×−–—“”‘’✓✗▶▲▼○●◌◉░▒", "0123456789*x---\"\"''+x>^vo#.@::", strict=True))
    | dict(zip("─│╭╮╰╯┌┐└┘├┤┬┴┼┆╱╲", "-|+++++++++++++:/\\", strict=True))
    | dict(zip("▁▂▃▄▅▆▇█▀▌▐↑↓↗↘↙↖•◆◇✚⊗✘", "_..--=^#-||^v/\\/\\*XO+xX", strict=True))
    | {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "λ": "lambda", "σ": "sig"}
    | {"Σ": "Sum", "Δ": "d", "∂": "d", "√": "sqrt ", "∞": "inf", "½": "1/2"}
    | {"←": "<-", "→": "->", "…": "...", "≈": "~", "≥": ">=", "≤": "<=", "≠": "!=", "±": "+-"}
    | {"²": "^2", "³": "^3", "′": "'", "ⱼ": "_j", "ᵀ": "'"}
)


@lru_cache(maxsize=4096)
def in_ascii(text: str) -> str:
    """Spell out the symbols and drop any accents. What is still not ASCII becomes a ?."""
    text = unicodedata.normalize("NFD", text.replace(" · ", " | ").translate(IN_ASCII))
    if text.isascii():
        return text
    return "".join(c if c.isascii() else "?" for c in text if not unicodedata.combining(c))


def ascii_heading(heading: str) -> str:
    """Return one of our own headings as a column's name, such as f-h for f − h."""
    return in_ascii(heading).replace(" ", "")


def plain(line: Line) -> str:
    """Return the line's text, without its inks."""
    return "".join([text for text, _ in line])


def sub(symbol: str, index: int) -> str:
    """Return the symbol with a subscript, such as w₂."""
    return symbol + str(index).translate(SUBSCRIPTS)


def feature_name(name: str) -> str:
    """Write x1*x2^2 as x₁·x₂². Other names are the user's, and stay as they are."""
    factors = []
    for part in name.split("*"):
        base, caret, power = part.partition("^")
        if not (base.startswith("x") and base[1:].isdecimal()):
            return name
        factors.append(base.translate(SUBSCRIPTS) + ("²" if power == "2" else caret + power))
    return "·".join(factors)


def layer_letter(layer: int) -> str:
    """Return x for layer 0, which is the example, and a, b, … for the hidden layers."""
    return LAYER_LETTERS[layer]


def unit_name(sizes: Sequence[int], layer: int, unit: int) -> str:
    """Return a name such as x₁, a₂ or h. Layer 0 is the example, and units count from 1."""
    if layer == len(sizes) - 1:
        return "h" if sizes[-1] == 1 else sub("h", unit)
    return sub(layer_letter(layer), unit)


@lru_cache(maxsize=1024)
def weight_names(layout: Layout, unit_index: int, letter: str = "w") -> list[str]:
    """Name a unit's weights: w₀, w₁, … or, among several units, a₁.w₀, a₁.w₁, ….

    Another letter names what each weight has one of, such as a memory v or a batch's sum Σ.
    """
    unit = layout.units[unit_index]
    owner = "" if layout.is_single else f"{unit_name(layout.sizes, unit.layer, unit.number)}."
    first = 0 if layout.has_bias else 1
    count = unit.weights.stop - unit.weights.start
    return [owner + sub(letter, j) for j in range(first, first + count)]


def weight_name(problem: Problem, index: int, letter: str = "w") -> str:
    """Name the weight at this place among all the weights, as `weight_names` does."""
    unit = problem.layout.unit_of(index)
    place: int = index - unit.weights.start
    return weight_names(problem.layout, unit.index, letter)[place]


def rate(setup: Setup) -> str:
    """Write “α = …”, with its decay."""
    alpha, c = exact(setup.settings.alpha), number(setup.settings.decay)
    return f"α = {alpha}·{c}/({c} + t)" if setup.settings.decay else f"α = {alpha}"


def bias_text(settings: Settings) -> str:
    if not settings.x0:
        return "no bias"
    return f"bias x₀ = {number(settings.x0)}{', fixed' if settings.fixed_bias else ''}"


def order_text(settings: Settings) -> str:
    if isinstance(settings.order, str):
        return "shuffled" if settings.order == "shuffled" else "given order"
    return f"order {listing(list(map(str, settings.order)), most=6)}"


def conventions(setup: Setup) -> list[str]:
    """List this run's side of each choice in which textbooks differ."""
    settings, learner = setup.settings, setup.learner
    found = []
    if settings.classes:
        found.append(f"{len(settings.classes)} classes")
    elif setup.data.classes:
        found.append(f"labels {'±1' if settings.labels == 'pm1' else '0/1'}")
    if "threshold" in operators_in(learner.h):
        on_tie = {"positive": "gives h = 1", "negative": f"gives h = {number(setup.low)}"}
        found.append(f"z = 0 {on_tie.get(settings.tie, 'is a mistake')}")
    if not learner.is_surface:
        found += [bias_text(settings), order_text(settings)]
    if settings.batch != 1:
        rows = "all" if settings.batch == ALL else settings.batch
        found.append(f"{'averages' if settings.mean else 'sums'} {rows} rows per update")
    if settings.has_typed_loss and learner.loss:
        found.append(f"loss {written(learner.loss)}")
    elif learner.gives_probability:
        found.append(f"{settings.loss} loss")
    if settings.rule == "network":
        shape = "-".join(map(str, setup.layout.sizes))
        output = "typed" if settings.h else settings.output
        found.append(f"{shape} {settings.activation}, {output} output")
    if learner.kernel:
        found.append(f"kernel {written(learner.kernel)}")
    if settings.optimiser != "plain":
        betas = f" β = {', '.join(map(exact, settings.beta))}" if settings.beta else ""
        found.append(settings.optimiser + betas)
    sizes = {"margin": settings.margin, "L2 λ₂ =": settings.l2, "L1 λ₁ =": settings.l1}
    found += [f"{name} {exact(size)}" for name, size in sizes.items() if size]
    if settings.scale or settings.scale_target:
        found.append("standardised")
    return found
