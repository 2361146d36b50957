"""The lecture's symbols, and text with a meaning attached to each part."""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

from perceptron_lab.rules import rule
from perceptron_lab.run.settings import ALL
from perceptron_lab.text import exact, number

if TYPE_CHECKING:  # these bring in numpy, which help and completion do without
    from perceptron_lab.rules.problem import Problem
    from perceptron_lab.run.setup import Setup

Span = tuple[str, str]  # text, and the name of the ink to show it in
Line = list[Span]

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
LAYERS = "abcdegkp"  # the hidden layers' letters; f and h are taken
FUNCTIONS = {rule.SIGMOID: "σ", rule.TANH: "tanh", rule.RELU: "relu", rule.LINEAR: ""}

IN_ASCII = str.maketrans(
    dict(zip("₀₁₂₃₄₅₆₇₈₉·×−–—“”‘’✓✗▶▲▼○●◌◉░▒", "0123456789*x---\"\"''+x>^vo#.@::", strict=True))
    | dict(zip("─│╭╮╰╯┌┐└┘├┤┬┴┼┆╱╲", "-|+++++++++++++:/\\", strict=True))
    | dict(zip("▁▂▃▄▅▆▇█▀▌▐↑↓↗↘↙↖•◆◇✚", "_..--=^#-||^v/\\/\\*XO+", strict=True))
    | {"α": "alpha", "δ": "delta", "γ": "gamma", "σ": "sig", "Σ": "Sum", "λ": "lambda"}
    | {"←": "<-", "→": "->", "…": "...", "≈": "~", "≥": ">=", "≤": "<=", "≠": "!=", "±": "+-"}
    | {
        "²": "^2",
        "³": "^3",
        "′": "'",
        "½": "1/2",
        "∂": "d",
        "∞": "inf",
        "ⱼ": "_j",
        "ᵀ": "'",
        "√": "sqrt ",
    }
)


@lru_cache(maxsize=4096)
def in_ascii(text: str) -> str:
    text = unicodedata.normalize("NFD", text.replace(" · ", " | ").translate(IN_ASCII))
    return "".join(c if c.isascii() else "?" for c in text if not unicodedata.combining(c))


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


def sub(symbol: str, index: int) -> str:
    return symbol + str(index).translate(SUBSCRIPTS)


def factor(value: float, digits: int = 6) -> str:
    """A number that may follow an operator."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def feature_name(name: str) -> str:
    """x1*x2 as x₁·x₂. Other names are the user's, and stay as they are."""
    parts = [part.partition("^") for part in name.split("*")]
    if not all(base[:1] == "x" and base[1:].isdecimal() for base, _, _ in parts):
        return name
    return "·".join(b.translate(SUBSCRIPTS) + ("²" if k == "2" else up + k) for b, up, k in parts)


def unit_name(sizes: list[int], layer: int, unit: int) -> str:
    """Layer 0 is the example. Units count from 1."""
    if layer == len(sizes) - 1:
        return "h" if sizes[-1] == 1 else sub("h", unit)
    return sub(LAYERS[layer - 1] if layer else "x", unit)


def weight_name(problem: Problem, index: int) -> str:
    """w₂; in a network, a₁.w₂ for unit a₁'s."""
    sizes, layer = problem.sizes, 1
    if problem.layers is None:
        return sub("w", index)
    while index >= (block := (sizes[layer - 1] + 1) * sizes[layer]):
        index, layer = index - block, layer + 1
    unit, j = divmod(index, sizes[layer - 1] + 1)
    return f"{unit_name(sizes, layer, unit + 1)}.{sub('w', j)}"


def has_plain_delta(setup: Setup) -> bool:
    """Whether an output's δ is just f − h."""
    return setup.unit != rule.SIGMOID or setup.settings.loss == "log"


def rule_formula(setup: Setup) -> str:
    delta = "(f(x) − h(x))" if has_plain_delta(setup) and not setup.problem.layers else "δ"
    total = "" if setup.settings.batch == 1 else "mean " if setup.settings.mean else "Σ "
    return f"w_j ← w_j + α·{total}x_j·{delta}"


def hypothesis_text(setup: Setup) -> str:
    return f"z = Σ w_j·x_j. {output_text(setup)}"


def output_text(setup: Setup) -> str:
    s, low = setup.settings, number(setup.low)
    if s.rule == "perceptron":
        return {
            "positive": f"h = 1 if z ≥ 0, else {low}.",
            "negative": f"h = 1 if z > 0, else {low}.",
            "mistake": f"h = 1 if z > 0, and {low} if z < 0; at z = 0 take the h that is wrong.",
        }[s.tie]
    h = "h = z" if setup.unit == rule.LINEAR else "h = σ(z) = 1/(1 + exp(−z))"
    delta = "(f − h)·h·(1 − h)" if setup.unit == rule.SIGMOID and s.loss == "squared" else "f − h"
    if setup.problem.layers:
        g = FUNCTIONS[setup.problem.layers.hidden]
        return (
            f"An output has {h} and δ = {delta}. A hidden unit gives {g}(z), and has "
            f"δ = {g}′(z)·Σ w·δ over the layer above."
        )
    return f"{h}, and δ = {delta}." if "δ" in rule_formula(setup) else f"{h}."


def conventions(setup: Setup) -> list[str]:
    """The choices in which textbooks differ."""
    s = setup.settings
    found = [f"labels {'±1' if s.labels == 'pm1' else '0/1'}"] if setup.data.classes else []
    if s.rule == "perceptron":
        on_tie = {"positive": "h = 1", "negative": f"h = {number(setup.low)}"}
        found.append(f"tie: {on_tie.get(s.tie, 'a mistake')}")
    bias = f"bias x₀ = {number(s.x0)}{', fixed' * s.fixed_bias}" if s.x0 else "no bias"
    found += [bias, "shuffled" if s.order == "shuffled" else "given order"]
    if s.batch != 1:
        found.append(f"{'mean' if s.mean else 'sum'} of {'all' if s.batch == ALL else s.batch}")
    if setup.unit == rule.SIGMOID:
        found.append(f"{s.loss} loss")
    if s.rule == "network":
        found.append(f"{'-'.join(map(str, setup.problem.sizes))} {s.activation}")
    return found + ["standardised"] * s.scale


def rate(setup: Setup) -> str:
    alpha, c = exact(setup.settings.alpha), number(setup.settings.decay)
    return f"α = {alpha}·{c}/({c} + t)" if setup.settings.decay else f"α = {alpha}"
