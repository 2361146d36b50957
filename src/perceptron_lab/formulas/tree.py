"""A formula is a tree of numbers, names and operations."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Operation:
    """Arithmetic, a comparison, a function, or `if` with its condition and two branches."""

    operator: str
    operands: tuple[Formula, ...]

    @cached_property
    def fingerprint(self) -> int:
        """Its hash is kept, since formulas are often the keys of caches."""
        return hash((self.operator, self.operands))

    def __hash__(self) -> int:
        return self.fingerprint


Formula = Number | Name | Operation


class Assignment(NamedTuple):
    """One statement of an update, such as v = beta*v + alpha*push."""

    name: str
    value: Formula


ZERO, ONE = Number(0.0), Number(1.0)
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
CONDITIONS = (*COMPARISONS, "and", "or", "not")  # as numbers, these are 1 or 0


def apply(operator: str, *operands: Formula) -> Operation:
    return Operation(operator, operands)


def parts(formula: Formula) -> Iterator[Formula]:
    """The formula, and everything inside it."""
    waiting = [formula]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, Operation):
            waiting += part.operands


def names_in(*formulas: Formula) -> set[str]:
    return {part.name for each in formulas for part in parts(each) if isinstance(part, Name)}


def operators_in(*formulas: Formula) -> set[str]:
    found = (part for each in formulas for part in parts(each))
    return {part.operator for part in found if isinstance(part, Operation)}


def size(formula: Formula) -> int:
    return sum(1 for _ in parts(formula))


def depth(formula: Formula) -> int:
    return 1 + max(map(depth, formula.operands)) if isinstance(formula, Operation) else 1


def replaced(
    formula: Formula, changes: Mapping[Formula, Formula], build: Callable[..., Formula] = apply
) -> Formula:
    """The formula with some parts exchanged. `build` puts each operation together again."""
    if formula in changes:
        return changes[formula]
    if isinstance(formula, Operation):
        return build(formula.operator, *(replaced(o, changes, build) for o in formula.operands))
    return formula


def factors(formula: Formula) -> tuple[list[Formula], list[Formula]]:
    """What is multiplied, and what is divided by, from left to right."""
    match formula:
        case Operation("*" | "/" as operator, (left, right)):
            above, below = factors(left)
            if operator == "/":
                return above, [*below, right]
            top, bottom = factors(right)
            return above + top, below + bottom
    return [formula], []


def product(above: list[Formula], below: list[Formula]) -> Formula:
    """The reverse of `factors`."""
    result = above[0] if above else ONE
    for operator, operands in ("*", above[1:]), ("/", below):
        for operand in operands:
            result = apply(operator, result, operand)
    return result
