"""Operations that tidy up as they are put together, so that a derivative reads as on paper."""

from collections import Counter
from collections.abc import Mapping
from math import isfinite

from perceptron_lab.formulas.tree import (
    COMPARISONS,
    ONE,
    ZERO,
    Formula,
    Name,
    Number,
    Operation,
    apply,
    factors,
    product,
    replaced,
    size,
)

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
MOST_TERMS, MOST_FACTORS = 50, 5  # past these, a product is not multiplied out


def tidy(operator: str, *operands: Formula) -> Formula:
    """An operation, simplified: 1·x is x, x + 0 is x, and so on."""
    match apply(operator, *operands):
        case Operation("+" | "-", (Number(m), Number(n))) if isfinite(abs(m) + abs(n)):
            return Number(m + n if operator == "+" else m - n)
        case Operation("+" | "-", (a, Number(0))) | Operation("+", (Number(0), a)):
            return a
        case Operation("^", (a, Number(0 | 1 as exponent))):
            return a if exponent else ONE
        case Operation("-", (Number(0), a)) | Operation("negative", (a,)):
            return multiplied([Number(-1.0), a], [])
        case Operation("+" | "-", (a, Operation("negative", (b,)))):
            return apply("-" if operator == "+" else "+", a, b)
        case Operation("*", (a, b)):
            return multiplied([a, b], [])
        case Operation("/", (a, b)) if b != ZERO:
            return multiplied([a], [b])
        case Operation("if", (Number(truth), then, otherwise)):
            return then if truth else otherwise
        case Operation("if", (_, then, otherwise)) if then == otherwise:
            return then
        case Operation("if", (Operation(sign, sides), Number(0), otherwise)) if sign in OPPOSITE:
            return apply("if", apply(OPPOSITE[sign], *sides), otherwise, ZERO)
        case Operation(_, (a, b)) if operator in COMPARISONS:
            return compared(operator, a, b)
    return apply(operator, *operands)


def compared(sign: str, a: Formula, b: Formula) -> Formula:
    """A comparison, with any number on the right: 0 > 1 − f·z becomes f·z > 1."""
    if isinstance(a, Number) and not isinstance(b, Number):
        return compared(MIRRORED[sign], b, a)
    if b == ZERO and isinstance(a, Operation) and a.operator == "-":
        return compared(sign, *a.operands)
    coefficient, above, below = split(a)
    if b == ZERO and coefficient < 0:
        return apply(MIRRORED[sign], product(above, below), ZERO)
    return apply(sign, a, b)


def split(formula: Formula) -> tuple[float, list[Formula], list[Formula]]:
    """A product's number, what else it multiplies, and what it divides by."""
    multiplied_by, below = factors(formula)
    above: list[Formula] = []
    coefficient = 1.0
    for factor in multiplied_by:
        match factor:
            case Number(value):
                coefficient *= value
            case Operation("negative", (inner,)):
                value, top, bottom = split(inner)
                coefficient *= -value
                above, below = above + top, below + bottom
            case _:
                above.append(factor)
    numbers = [divisor for divisor in below if isinstance(divisor, Number) and divisor.value]
    for divisor in numbers:
        coefficient /= divisor.value
    return coefficient, above, [divisor for divisor in below if divisor not in numbers]


def multiplied(top: list[Formula], bottom: list[Formula]) -> Formula:
    """The product of `top` over that of `bottom`, cancelled down, with its number in front."""
    coefficient, above, below = split(product(top, bottom))
    if not isfinite(coefficient):
        return product(top, bottom)
    if not coefficient:
        return ZERO
    for divisor in (Counter(above) & Counter(below)).elements():
        above.remove(divisor)
        below.remove(divisor)
    match above, below:
        case [], []:
            return Number(coefficient)
        case [Operation("-", (a, Name("f") as f)), *others], _ if coefficient < 0:
            coefficient, above = -coefficient, [apply("-", f, a), *others]  # as the lecture has it
        case [Operation("if", (condition, *branches))], []:
            scaled = (multiplied([Number(coefficient), branch], []) for branch in branches)
            return tidy("if", condition, *scaled)
    for k, factor in enumerate(above if len(above) <= MOST_FACTORS else ()):
        others = above[:k] + above[k + 1 :]
        if cancels_in_terms(factor, others):
            assert isinstance(factor, Operation)
            terms = (multiplied([Number(coefficient), t, *others], below) for t in factor.operands)
            return tidy(factor.operator, *terms)
    if abs(coefficient) != 1:
        above.insert(0, Number(abs(coefficient)))
    return product(above, below) if coefficient > 0 else apply("negative", product(above, below))


def cancels_in_terms(factor: Formula, others: list[Formula]) -> bool:
    """Whether it is like (f/h + …)·h, which must be multiplied out or it gives 0/0 at h = 0."""
    if not (isinstance(factor, Operation) and factor.operator in ("+", "-")):
        return False
    return any(divisor in others for term in factor.operands for divisor in split(term)[2])


def terms_of(formula: Formula) -> list[tuple[float, list[Formula]]]:
    """The formula multiplied out, as terms that each have a number and some factors."""
    match formula:
        case Number(value):
            return [(value, [])]
        case Operation("negative", (a,)):
            return [(-number, rest) for number, rest in terms_of(a)]
        case Operation("+", (a, b)):
            return terms_of(a) + terms_of(b)
        case Operation("-", (a, b)):
            return terms_of(a) + terms_of(apply("negative", b))
        case Operation("*", operands):
            left, right = map(terms_of, operands)
            if len(left) * len(right) <= MOST_TERMS:
                return [(m * n, p + q) for m, p in left for n, q in right]
    return [(1.0, [formula])]


def shortest(formula: Formula) -> Formula:
    """The formula, multiplied out if that is shorter: f·(1 − h) − (1 − f)·h is f − h."""
    sums: dict[tuple[Formula, ...], float] = {}
    for number, rest in terms_of(formula):
        key = tuple(sorted(rest, key=repr))
        sums[key] = sums.get(key, 0.0) + number
    if not all(map(isfinite, sums.values())):
        return formula
    expanded: Formula = ZERO
    for key, number in sorted(sums.items(), key=lambda term: term[1] < 0):
        expanded = tidy("+", expanded, multiplied([Number(number), *key], []))
    return expanded if size(expanded) < size(formula) else formula


def with_values(formula: Formula, values: Mapping[str, float]) -> Formula:
    """The formula with numbers in place of some of its names, and simplified."""
    return replaced(formula, {Name(name): Number(v) for name, v in values.items()}, tidy)
