"""Slips in the shape of the training loop. Each is the real step, with one part changed."""

from collections.abc import Callable

from perceptron_lab.formulas.tree import ONE, Formula, replaced
from perceptron_lab.rules.learner import H, Z, slope_of
from perceptron_lab.rules.plan import Plan
from perceptron_lab.rules.step_source import StepSource, Wiring, lines, under


class Ones(Wiring):
    def x(self, j: object) -> str:
        return "1.0"


class WithoutInputs(StepSource):
    """The update has no x_j."""

    def wiring(self, depth: int, updating: bool = False) -> Wiring:
        wiring = super().wiring(depth, updating)
        return Ones(*wiring) if updating else wiring


class OutputForEachWeight(StepSource):
    """h is worked out again before each weight changes, from the weights changed so far."""

    first = 0  # the weight that changes first

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.in_variables = False

    def each_weight(self, first: int, width: int, body: Callable[[str], str], inner: bool) -> str:
        return under(f"if {first} <= chosen < {width}:", body("chosen"))

    def add_to_average(self, inner: bool) -> str:
        return ""

    def learn(self, depth: int) -> str:
        return under(
            f"for turn in range({self.count}):",
            f"chosen = (turn + {self.first}) % {self.count}",
            self.single_unit(),
            super().learn(depth),
        )


class OutputForEachWeightBiasLast(OutputForEachWeight):
    first = 1


class UpdatesOnTheWayBack(StepSource):
    """A layer's weights change before the δs of the layer below are found."""

    def backward(self, depth: int) -> str:
        begin = "t, changed = float(counters[APPLIED] + place - start), False"
        return lines(begin, super().learn(depth + 1), super().backward(depth))

    def learn(self, depth: int) -> str:
        return "" if depth else super().learn(depth)


class WithoutHiddenSlope(StepSource):
    def hidden_slope(self) -> Formula:
        return ONE


def slope_at_output(h: Formula) -> Formula:
    """The slope taken at h, where it should be taken at z."""
    return replaced(slope_of(h), {H: replaced(h, {Z: H}), Z: H})


class HiddenSlopeAtOutput(StepSource):
    def hidden_slope(self) -> Formula:
        assert self.learner.hidden
        return slope_at_output(self.learner.hidden)


class PlainFloats(StepSource):
    """Nothing is put right to what it is on paper, so rounding decides a tie."""

    total = ""  # source for z, from the lists `a` of weights and `b` of inputs

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.in_variables = False

    def settled(self, total: str, change: str) -> str:
        return total

    def weighted_sum(self, wiring: Wiring) -> str:
        width = wiring.layer.width
        return lines(
            f"a, b = list(w[{wiring.at} :][:{width}]), list({wiring.array}[row : row + {width}])",
            self.total,
        )


# The rounding depends on how a program adds, and on where it puts the bias.
WAYS_TO_ADD = (
    "z = 0.0\nfor p, q in zip(a, b):\n    z += p * q",
    "z = sum(p * q for p, q in zip(a, b))",
    "import numpy\nz = float(numpy.dot(a, b))",
)
PLACES_OF_BIAS = (
    "{}",
    "a, b = a[1:] + a[:1], b[1:] + b[:1]\n{}",
    "bias = a.pop(0) * b.pop(0)\n{}\nz += bias",
)
PLAIN_FLOATS = [
    type("PlainFloats", (PlainFloats,), {"total": place.format(way)})
    for place in PLACES_OF_BIAS
    for way in WAYS_TO_ADD
]
