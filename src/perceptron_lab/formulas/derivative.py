"""A formula's derivative, by the rules of calculus."""

from perceptron_lab.formulas.algebra import tidy
from perceptron_lab.formulas.parsing import parse
from perceptron_lab.formulas.tree import ONE, ZERO, Formula, Name, Operation, names_in, replaced

# In terms of the operands u and v, and of their derivatives du and dv.
# An operation that is not listed, such as a threshold or a comparison, is flat.
DERIVATIVES = {
    "+": "du + dv",
    "-": "du - dv",
    "negative": "-du",
    "*": "du*v + u*dv",
    "/": "du/v - u*dv/v^2",
    "^": "v*u^(v - 1)*du + u^v*log(u)*dv",
    "abs": "sign(u)*du",
    "sqrt": "du/(2*sqrt(u))",
    "exp": "exp(u)*du",
    "log": "du/u",
    "sigmoid": "sigmoid(u)*(1 - sigmoid(u))*du",
    "tanh": "(1 - tanh(u)^2)*du",
    "min": "du if u < v else dv",
    "max": "du if u > v else dv",
}


def derivative(formula: Formula, name: str) -> Formula:
    """∂formula/∂name, simplified.

    >>> from perceptron_lab.formulas.notation import written
    >>> written(derivative(parse("(f - h)^2", ["f", "h"]), "h"))
    '−2·(f − h)'
    """
    if name not in names_in(formula):
        return ZERO
    if not isinstance(formula, Operation):
        return ONE
    if formula.operator == "if":
        condition, *branches = formula.operands
        return tidy("if", condition, *(derivative(branch, name) for branch in branches))
    changes: dict[Formula, Formula] = {}
    for letter, operand in zip("uv", formula.operands, strict=False):
        changes |= {Name(letter): operand, Name(f"d{letter}"): derivative(operand, name)}
    rule = parse(DERIVATIVES.get(formula.operator, "0"), ("u", "v", "du", "dv"))
    return replaced(rule, changes, tidy)
