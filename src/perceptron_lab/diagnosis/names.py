"""What the numbers of a step are called, in a question and on a sheet."""

from perceptron_lab.explain.symbols import sub, unit_name
from perceptron_lab.rules.layout import Layout, Unit


def signal_name(layout: Layout, quantity: str, unit: Unit) -> str:
    """z, h and δ; z₂ among several outputs; z(a₁), a₁ and δ(a₁) for a hidden unit."""
    own, letter = unit_name(layout.sizes, unit.layer, unit.number), quantity.replace("delta", "δ")
    if quantity == "h":
        return own
    if unit.layer < len(layout.layers):
        return f"{letter}({own})"
    return sub(letter, unit.number) if layout.outputs > 1 else letter
