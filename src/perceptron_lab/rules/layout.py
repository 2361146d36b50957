"""How a learner's units are arranged, and where each one's weights lie.

Weights lie layer by layer and unit by unit, each unit's bias first.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple


class Layer(NamedTuple):
    """A layer's size, and where it begins among all the weights and all the units."""

    units: int
    width: int  # of each unit: its inputs, with the bias input
    first_weight: int
    first_unit: int


class Unit(NamedTuple):
    index: int  # type: ignore[assignment]  # among all the units, from 0
    layer: int  # from 1, since layer 0 is the example
    number: int  # in its layer, from 1
    weights: slice


@dataclass(frozen=True)
class Layout:
    """One unit, a unit for each class, or a network of several layers."""

    sizes: tuple[int, ...]  # the number of features, then of units in each layer
    has_bias: bool = True  # a surface has only weights

    @cached_property
    def layers(self) -> list[Layer]:
        found: list[Layer] = []
        weights = units = 0
        for inputs, size in pairwise(self.sizes):
            width = inputs + 1 if self.has_bias else inputs
            found.append(Layer(size, width, weights, units))
            weights += size * width
            units += size
        return found

    @cached_property
    def units(self) -> list[Unit]:
        found: list[Unit] = []
        for depth, layer in enumerate(self.layers, 1):
            for k in range(layer.units):
                first = layer.first_weight + k * layer.width
                found.append(Unit(len(found), depth, k + 1, slice(first, first + layer.width)))
        return found

    @cached_property
    def weight_count(self) -> int:
        return sum(layer.units * layer.width for layer in self.layers)

    @property
    def biases(self) -> list[int]:
        """The places of the biases among all the weights."""
        return [unit.weights.start for unit in self.units] if self.has_bias else []

    @property
    def outputs(self) -> int:
        return self.sizes[-1]

    @property
    def is_network(self) -> bool:
        return len(self.sizes) > 2

    @property
    def is_single(self) -> bool:
        return self.sizes[1:] == (1,)

    def unit_of(self, weight: int) -> Unit:
        layer = next(each for each in reversed(self.layers) if each.first_weight <= weight)
        return self.units[layer.first_unit + (weight - layer.first_weight) // layer.width]
