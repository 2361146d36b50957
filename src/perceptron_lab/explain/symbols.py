"""The lecture's symbols, and text with a meaning attached to each part."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from perceptron_lab.experiment.settings import ALL
from perceptron_lab.formulas.notation import SUBSCRIPTS, written
from perceptron_lab.formulas.tree import operators_in
from perceptron_lab.text import exact, listing, number

if TYPE_CHECKING:  # these bring in numpy, which help and completion do without
    from perceptron_lab.experiment.setup import Setup
    from perceptron_lab.rules.problem import Problem

Span = tuple[str, str]  # text, and the name of the ink to show it in
Line = list[Span]

LAYERS = "abcdegkp"  # the hidden layers' letters; f and h are taken

IN_ASCII = str.maketrans(
    dict(zip("₀₁₂₃₄₅₆₇₈₉·×−–—“”‘’✓✗▶▲▼○●◌◉░▒", "0123456789*x---\"\"''+x>^vo#.@::", strict=True))
    | dict(zip("─│╭╮╰╯┌┐└┘├┤┬┴┼┆╱╲", "-|+++++++++++++:/\\", strict=True))
    | dict(zip("▁▂▃▄▅▆▇█▀▌▐↑↓↗↘↙↖•◆◇✚⊗✘", "_..--=^#-||^v/\\/\\*XO+xX", strict=True))
    | {
        "α": "alpha",
        "δ": "delta",
        "γ": "gamma",
        "σ": "sig",
        "Σ": "Sum",
        "λ": "lambda",
        "β": "beta",
        "Δ": "d",
    }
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


def unit_name(sizes: Sequence[int], layer: int, unit: int) -> str:
    """Layer 0 is the example. Units count from 1."""
    if layer == len(sizes) - 1:
        return "h" if sizes[-1] == 1 else sub("h", unit)
    return sub(LAYERS[layer - 1] if layer else "x", unit)


def weight_name(problem: Problem, index: int) -> str:
    """w₂; where there are several units, a₁.w₂ for unit a₁'s."""
    layout = problem.layout
    if layout.is_single:
        return sub("w", index if layout.has_bias else index + 1)
    unit = layout.unit_of(index)
    return (
        f"{unit_name(layout.sizes, unit.layer, unit.number)}.{sub('w', index - unit.weights.start)}"
    )


def conventions(setup: Setup) -> list[str]:
    """The choices in which textbooks differ."""
    s, found = setup.settings, []
    if s.classes:
        found.append(f"{len(s.classes)} classes")
    elif setup.data.classes:
        found.append(f"labels {'±1' if s.labels == 'pm1' else '0/1'}")
    if "threshold" in operators_in(setup.learner.h):
        on_tie = {"positive": "gives h = 1", "negative": f"gives h = {number(setup.low)}"}
        found.append(f"z = 0 {on_tie.get(s.tie, 'is a mistake')}")
    if s.rule != "surface":
        bias = f"bias x₀ = {number(s.x0)}{', fixed' if s.fixed_bias else ''}" if s.x0 else "no bias"
        listed = "" if isinstance(s.order, str) else listing(list(map(str, s.order)), 6)
        order = (
            f"order {listed}" if listed else "shuffled" if s.order == "shuffled" else "given order"
        )
        found += [bias, order]
    if s.batch != 1:
        rows = "all" if s.batch == ALL else s.batch
        found.append(f"{'averages' if s.mean else 'sums'} {rows} rows per update")
    if s.has_typed_loss and setup.learner.loss:
        found.append(f"loss {written(setup.learner.loss)}")
    elif setup.learner.gives_probability:
        found.append(f"{s.loss} loss")
    if s.rule == "network":
        shape, output = "-".join(map(str, setup.layout.sizes)), "typed" if s.h else s.output
        found.append(f"{shape} {s.activation}, {output} output")
    if setup.learner.kernel:
        found.append(f"kernel {written(setup.learner.kernel)}")
    if s.optimiser != "plain":
        found.append(f"{s.optimiser}{' β = ' if s.beta else ''}{', '.join(map(exact, s.beta))}")
    sizes = {"margin": s.margin, "L2 λ₂ =": s.l2, "L1 λ₁ =": s.l1}
    found += [f"{name} {exact(size)}" for name, size in sizes.items() if size]
    return [*found, "standardised"] if s.scale or s.scale_target else found


def rate(setup: Setup) -> str:
    alpha, c = exact(setup.settings.alpha), number(setup.settings.decay)
    return f"α = {alpha}·{c}/({c} + t)" if setup.settings.decay else f"α = {alpha}"
