"""A formula as Python source for the training loop. Only the tree is read, never typed text."""

from collections.abc import Mapping

from perceptron_lab.formulas.tree import (
    COMPARISONS,
    CONDITIONS,
    ZERO,
    Formula,
    Name,
    Number,
    Operation,
    apply,
    factors,
    names_in,
    product,
)

FUNCTIONS = {"/": "divide", "^": "power", "min": "least", "max": "greatest"}  # in arithmetic.py
ON_PAPER = {
    "<": "{} < just_below({})", "<=": "{} <= just_above({})", "==": "is_equal({}, {})",
    ">": "{} > just_above({})", ">=": "{} >= just_below({})", "!=": "not is_equal({}, {})",
}  # fmt: skip


def python(formula: Formula, variables: Mapping[str, str]) -> str:
    """A Python expression for the formula. `variables` has the source for each of its names.

    >>> python(apply("-", Name("f"), Name("h")), {"f": "F[i]", "h": "h"})
    '(F[i] - h)'
    """
    if isinstance(formula, Number):
        return f"({formula.value!r})"
    if isinstance(formula, Name):
        return variables[formula.name]
    operator, operands = formula.operator, formula.operands
    if operator in CONDITIONS:
        return f"(1.0 if {truth(formula, variables)} else 0.0)"
    if operator == "if":
        then, otherwise = (python(branch, variables) for branch in operands[1:])
        return f"({then} if {truth(operands[0], variables)} else {otherwise})"
    arguments = [python(operand, variables) for operand in operands]
    by_number = isinstance(operands[-1], Number) and operands[-1] != ZERO
    if operator == "negative":
        return f"(-{arguments[0]})"
    if operator in ("+", "-", "*") or (operator == "/" and by_number):
        return f"({arguments[0]} {operator} {arguments[1]})"
    if operator == "^" and operands[1] == Number(2.0):
        return f"square({arguments[0]})"
    if operator == "threshold":
        arguments += [variables["low"], variables["on_tie"]]
    return f"{FUNCTIONS.get(operator, operator)}({', '.join(arguments)})"


def truth(formula: Formula, variables: Mapping[str, str]) -> str:
    """A Python expression for whether the formula is true. Numbers compare as they do on paper."""
    match formula:
        case Operation("not", (operand,)):
            return f"(not {truth(operand, variables)})"
        case Operation("and" | "or" as word, (left, right)):
            a, b = truth(left, variables), truth(right, variables)
            return f"(({a}) & ({b}))" if word == "and" else f"(({a}) | ({b}))"
        case Operation(sign, (left, right)) if sign in COMPARISONS:
            a, b = python(left, variables), python(right, variables)
            return f"{a} {sign} {b}" if ZERO in (left, right) else ON_PAPER[sign].format(a, b)
    return f"{python(formula, variables)} != 0"


def without_shared(formula: Formula, varying: set[str], shared: list[Formula]) -> Formula:
    """Move what is the same for every weight into `shared`, and name it by its place there.

    The shared factors of a product are multiplied first, so α·x·δ is worked out as x·(α·δ).
    Saved runs depend on this order.
    """

    def varies(part: Formula) -> bool:
        return bool(names_in(part) & varying)

    def moved(parts: list[Formula]) -> list[Formula]:
        return [without_shared(part, varying, shared) for part in parts]

    if not isinstance(formula, Operation):
        return formula
    if not varies(formula):
        shared.append(formula)
        return Name(f"shared {len(shared) - 1}")
    above, below = factors(formula)
    if formula.operator in ("*", "/") and not all(map(varies, above)):
        same = product(*([f for f in side if not varies(f)] for side in (above, below)))
        above, below = ([f for f in side if varies(f)] for side in (above, below))
        return product(moved([*above, same]), moved(below))
    return apply(formula.operator, *moved(list(formula.operands)))
