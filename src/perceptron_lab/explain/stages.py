"""The stages of one step, in the order in which they are worked out on paper."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import sub, unit_name
from perceptron_lab.rules.layout import Layout, Unit
from perceptron_lab.rules.learner import is_joint
from perceptron_lab.run.step import Step

Kind = Literal["z", "h", "loss", "delta", "update"]


class Stage(NamedTuple):
    """One value to work out, and the unit that it belongs to."""

    kind: Kind
    unit: Unit  # the loss belongs to every output unit, and is given the last one


class Stages:
    """Each unit's z and h going forward, the loss, each δ going back, then each update."""

    def __init__(self, layout: Layout, has_joint_outputs: bool) -> None:
        units, is_surface = layout.units, not layout.has_bias
        order: list[Stage] = []
        if not is_surface:
            together = units[-layout.outputs :] if has_joint_outputs else []
            for unit in units[: len(units) - len(together)]:
                order += [Stage("z", unit), Stage("h", unit)]
            order += [Stage("z", unit) for unit in together]  # a softmax needs every z first
            order += [Stage("h", unit) for unit in together]
        if layout.is_network or is_surface:
            order.append(Stage("loss", units[-1]))
        order += [Stage("delta", unit) for unit in last_layer_first(units)]
        order += [Stage("update", unit) for unit in units]
        self.order, self.last_unit = order, units[-1]
        self.places = {(kind, unit.index): place for place, (kind, unit) in enumerate(order)}

    def place_of(self, kind: Kind, unit: Unit) -> int:
        """Return the place in `order` of the stage that finds this value."""
        index = self.last_unit.index if kind == "loss" else unit.index
        if (kind, index) in self.places:
            return self.places[kind, index]
        # A learner with no stage for its loss knows it from the last h. A surface has no h.
        return self.places.get(("h", index), 0)


def last_layer_first(units: list[Unit]) -> list[Unit]:
    """Put units in the order in which their δs are found."""
    return sorted(units, key=lambda unit: -unit.layer)


cached_stages = lru_cache(maxsize=16)(Stages)


def stages_of(step: Step) -> Stages:
    return cached_stages(step.setup.layout, is_joint(step.setup.learner.h))


@dataclass(frozen=True, eq=False)
class Moment:
    """A step, and how far it has been worked out.

    Its z, h and δ all come from `step.before.w`.
    """

    step: Step
    place: int | None = None  # among its stages, from 0; None when the whole step is shown
    is_asked: bool = False  # the value of this stage is for the student to give

    @cached_property
    def stages(self) -> Stages:
        return stages_of(self.step)

    @property
    def stage(self) -> Stage | None:
        return None if self.place is None else self.stages.order[self.place]

    @property
    def is_complete(self) -> bool:
        """Whether every value is known, and so the run has taken the step."""
        return self.knows(*self.stages.order[-1])

    def knows(self, kind: Kind, unit: Unit) -> bool:
        """Whether this value has been worked out. That of "update" is the unit's new weights."""
        if self.place is None:
            return True
        place = self.stages.place_of(kind, unit)
        return place < self.place if self.is_asked else place <= self.place

    @cached_property
    def weights(self) -> Floats:
        """The weights so far: new for the units that have been updated, and old for the rest."""
        if self.is_complete:
            return self.step.after.w
        w = self.step.before.w.copy()
        for unit in self.step.setup.layout.units:
            if not self.knows("update", unit):
                break
            w[unit.weights] = self.step.after.w[unit.weights]
        return w


def signal_name(layout: Layout, quantity: str, unit: Unit) -> str:
    """Name a unit's z, h or δ: z₂ among several outputs; z(a₁), a₁ and δ(a₁) if it is hidden."""
    own_name = unit_name(layout.sizes, unit.layer, unit.number)
    if quantity == "h":
        return own_name
    letter = "δ" if quantity == "delta" else quantity
    if unit.layer < len(layout.layers):
        return f"{letter}({own_name})"
    return sub(letter, unit.number) if layout.outputs > 1 else letter
