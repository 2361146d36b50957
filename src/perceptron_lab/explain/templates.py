"""A formula with its numbers put in. It is laid out once, and filled in at every step."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.tree import Formula, names_in
from perceptron_lab.text import number

Vector = tuple[float, ...]

# Most vectors come again: a row in each epoch, and new weights as the next step's old ones.
REMEMBERED_VECTORS = 2048
# A name's slot, in brackets or bare. Brackets that follow a function's name are the function's.
SLOT = re.compile(r"(?<![\w√])\(-\{([^}]+)\}\)|-\{([^}]+)\}")


@lru_cache(REMEMBERED_VECTORS)
def numerals(values: Vector, digits: int) -> Sequence[str]:
    return [number(value, digits) for value in values]


@lru_cache(REMEMBERED_VECTORS)
def factors(values: Vector, digits: int) -> Sequence[str]:
    return [factor(value, digits) for value in values]


def factor(value: float, digits: int = 6) -> str:
    """Write a number that may follow an operator: in brackets, if it is negative."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


class Slot(NamedTuple):
    """A place for a number in a template."""

    name: str
    is_factor: bool  # a negative number needs brackets here

    def text(self, values: Mapping[str, float], digits: int) -> str:
        value = values[self.name]
        return factor(value, digits) if self.is_factor else number(value, digits)

    def texts(self, vectors: Mapping[str, Vector], digits: int) -> Sequence[str]:
        vector = vectors[self.name]
        return factors(vector, digits) if self.is_factor else numerals(vector, digits)


class Template(NamedTuple):
    """A formula's text, with a slot wherever it has a name."""

    pattern: str  # with %s for each slot
    slots: list[Slot]

    def for_each_weight(
        self, shared: Mapping[str, float], own: Mapping[str, Vector], digits: int
    ) -> Iterable[str]:
        """Fill it in once for each weight. The names in `own` have a number for each.

        If it has none of those names, its one text is repeated without end.
        """
        columns = [
            slot.texts(own, digits) if slot.name in own else repeat(slot.text(shared, digits))
            for slot in self.slots
        ]
        return map(self.pattern.__mod__, zip(*columns, strict=False) if columns else repeat(()))


@lru_cache(maxsize=256)
def template_of(formula: Formula) -> Template:
    # Writing every name as if it were negative shows where a negative number needs brackets.
    text = written(formula, {name: "-{" + name + "}" for name in names_in(formula)})
    slots = [Slot(bracketed or bare, bool(bracketed)) for bracketed, bare in SLOT.findall(text)]
    return Template(SLOT.sub("%s", text), slots)


def with_numbers(formula: Formula, values: Mapping[str, float], digits: int) -> str:
    """Write the formula with a number in place of each name."""
    pattern, slots = template_of(formula)
    return pattern % tuple([slot.text(values, digits) for slot in slots])
