"""Slips in the shape of the training loop. Each is the real step, with one part changed.

A class here that is a `StepSource` is a slip. The others are the parts that those change.
"""

from collections.abc import Callable

from perceptron_lab.formulas.tree import ONE, Formula, replaced
from perceptron_lab.rules.learner import BATCH_MEAN, H, Z, slope_of
from perceptron_lab.training.plan import Plan
from perceptron_lab.training.step_source import StepSource
from perceptron_lab.training.templates import lines, under
from perceptron_lab.training.update_source import UpdateSource
from perceptron_lab.training.variables import Place, Variables


class Rewired(UpdateSource):
    """The update, with its weights and inputs found in another way."""

    def __init__(self, plan: Plan, variables: type[Variables]) -> None:
        super().__init__(plan)
        layers = enumerate(self.layout.layers)
        self.layers = {layer: variables(plan, depth, updating=True) for depth, layer in layers}

    def of_unit(self, variables: Variables, gain: Formula, hot: bool) -> str:
        return super().of_unit(self.layers[variables.layer], gain, hot)

    def add_to_sums(self, variables: Variables) -> str:
        return super().add_to_sums(self.layers[variables.layer])


class InputsOfOne(Variables):
    """Every input is taken as 1."""

    def x(self, j: Place) -> str:
        return "1.0"


class WithoutInputs(StepSource):
    """The update has no x_j."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.updates = Rewired(plan, InputsOfOne)


class ChosenWeight(Variables):
    """Only the weight whose place is in the loop's variable `chosen` is reached."""

    def each_weight(self, body: Callable[[Place], str], first: int, stop: int, hot: bool) -> str:
        return super().each_weight(lambda j: under(f"if chosen == {j}:", body(j)), first, stop, hot)


class OutputForEachWeight(StepSource):
    """h is worked out again before each weight changes, from the weights changed so far."""

    first = 0  # the weight that changes first

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.updates = Rewired(plan, ChosenWeight)

    def single_unit(self, learn: str) -> str:
        count = self.layout.weight_count
        choose = f"chosen = (turn + {self.first}) % {count}"
        return under(f"for turn in range({count}):", choose, super().single_unit(learn))


class OutputForEachWeightBiasLast(OutputForEachWeight):
    """The same, in a program that changes the bias after the other weights."""

    first = 1


class SummedAgain(UpdateSource):
    """The batch is gone through again before each weight changes."""

    def of_batch(self) -> str:
        variables, count = ChosenWeight(self.plan), self.layout.weight_count
        add_example = StepSource(self.plan).step()
        return under(
            f"for chosen in range({count}):",
            under(f"for j in range({count}):", "total[j] = 0.0"),
            variables.load(),
            under("for seen in range(first, last):", "i = order[seen]", add_example),
            variables.store(),
            self.of_unit(variables, BATCH_MEAN, hot=False),
        )


class SumsForEachWeight(StepSource):
    """A batch's weights change one by one, each by a sum that sees the changes before it."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.updates = SummedAgain(plan)


class FirstLayerOnly(UpdateSource):
    """The update of the first layer alone, for when the others have been updated already."""

    def of_layer(self, depth: int) -> str:
        return "" if depth else super().of_layer(depth)


class UpdatesOnTheWayBack(StepSource):
    """A layer's weights change before the δs of the layer below are found."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.updates = FirstLayerOnly(plan)

    def backward(self, depth: int) -> str:
        begin = "t, changed = float(counters[APPLIED] + place - start), False"
        return lines(begin, UpdateSource(self.plan).of_layer(depth + 1), super().backward(depth))


class WithoutHiddenSlope(StepSource):
    """A hidden unit's δ is only Σ w·δ."""

    def hidden_slope(self) -> Formula:
        return ONE


def slope_at_output(h: Formula) -> Formula:
    """Return the slope taken at h, where it should be taken at z."""
    return replaced(slope_of(h), {H: replaced(h, {Z: H}), Z: H})


class HiddenSlopeAtOutput(StepSource):
    """A hidden unit's slope is taken at its output."""

    def hidden_slope(self) -> Formula:
        assert self.learner.hidden
        return slope_at_output(self.learner.hidden)


class KeepsRounding(UpdateSource):
    """Terms that cancel on paper leave their rounding in the weight."""

    def cancelled(self, total: str, change: str) -> str:
        return total


class PlainFloats(StepSource):
    """Nothing is put right to what it is on paper, so rounding decides a tie."""

    adding = ""  # source for z, from the lists `a` of weights and `b` of inputs

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.updates = KeepsRounding(plan)

    def tie(self, variables: Variables) -> str:
        return ""

    def weighted_sum(self, variables: Variables) -> str:
        places = [j if variables.is_written_out else str(j) for j in range(variables.width)]
        weights = ", ".join(variables.own("w", j) for j in places)
        inputs = ", ".join(map(variables.x, places))
        return lines(f"a, b = [{weights}], [{inputs}]", self.adding)


# The rounding depends on how a program adds, and on where it puts the bias.
WAYS_TO_ADD = (
    "z = 0.0\nfor p, q in zip(a, b):\n    z += p * q",
    "z = sum(p * q for p, q in zip(a, b))",
    "import numpy\nz = float(numpy.dot(a, b))",
)
PLACES_OF_BIAS = (  # first, last, and added afterwards
    "{}",
    "a, b = a[1:] + a[:1], b[1:] + b[:1]\n{}",
    "bias = a.pop(0) * b.pop(0)\n{}\nz += bias",
)
PLAIN_FLOATS = [
    type("PlainFloats", (PlainFloats,), {"adding": place.format(way)})
    for place in PLACES_OF_BIAS
    for way in WAYS_TO_ADD
]
