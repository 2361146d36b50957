"""What the numbers of a step are called, in a question and on a sheet."""

from perceptron_lab.explain.symbols import sub, unit_name
from perceptron_lab.rules.layout import Layout, Unit


def signal_name(layout: Layout, quantity: str, unit: Unit) -> str:
    """Name a unit's z, h or δ: z₂ among several outputs; z(a₁), a₁ and δ(a₁) if it is hidden."""
    own_name = unit_name(layout.sizes, unit.layer, unit.number)
    if quantity == "h":
        return own_name
    letter = "δ" if quantity == "delta" else quantity
    if unit.layer < len(layout.layers):
        return f"{letter}({own_name})"
    return sub(letter, unit.number) if layout.outputs > 1 else letter
