"""Where the loop's source finds a unit's weights and inputs: in arrays, or in variables.

A loop over a narrow layer's inputs is written out line by line, with the inputs in variables. A
narrow single unit keeps its weights in variables too. The compiler can then hold them in registers.
"""

from collections.abc import Callable

from perceptron_lab.formulas.tree import size
from perceptron_lab.rules.learner import SETTINGS
from perceptron_lab.training.plan import Plan
from perceptron_lab.training.templates import lines, under

NARROW = 24  # inputs
LONGEST = 500  # inputs × the size of the update, written out: more would be slow to compile
ON_TIE = {"positive": "1.0", "negative": "low", "mistake": "(low if f == 1 else 1.0)"}

Place = int | str  # of a weight in its unit: a number, or the source for one


class Variables:
    """The names in the loop's source for unit k of one layer. The first layer has depth 0."""

    def __init__(self, plan: Plan, depth: int = 0, updating: bool = False) -> None:
        learner, layout = plan.learner, plan.learner.layout
        self.plan, self.is_single = plan, layout.is_single
        self.layer = layout.layers[depth]
        self.width = self.layer.width
        # The unit's weights begin at w[at], and its inputs at array[start].
        self.at = "0" if self.is_single else f"{self.layer.first_weight} + k * {self.width}"
        if depth:
            self.array, self.start = "inputs", str(layout.layers[depth - 1].first_unit + depth - 1)
        else:
            self.array, self.start = "X_update" if updating and learner.kernel else "X", "row"

        inputs = sum(layer.width for layer in layout.layers if layer.width <= NARROW)
        short = plan.batched or inputs * sum(size(v) for _, v in learner.update) <= LONGEST
        self.is_written_out = self.width <= NARROW and short and not learner.is_surface
        self.in_variables: list[str] = []  # the arrays that are copied into variables
        if self.is_single and self.is_written_out:
            self.in_variables = ["w", "total"] if plan.batched else ["w"]

        names = (*SETTINGS, "low", "f", "z", "h", "delta", "alpha", "t")
        self.names = {name: name for name in names}  # the source for each name in a formula
        self.names |= {"the terms": "terms", "xx": "lengths[i]", "on_tie": ON_TIE[plan.tie]}

    def x(self, j: Place) -> str:
        return f"x_{j}" if isinstance(j, int) else f"{self.array}[{self.start} + {j}]"

    def own(self, array: str, j: Place) -> str:
        """A weight's cell in an array that has one for each weight."""
        if isinstance(j, int) and array in self.in_variables:
            return f"{array}_{j}"
        return f"{array}[{self.at} + {j}]"

    def load_inputs(self) -> str:
        each = range(self.width if self.is_written_out else 0)
        return lines(*(f"x_{j} = {self.x(str(j))}" for j in each))

    def load(self) -> str:
        """Copy the arrays into their variables."""
        return lines(*(f"{a}_{j} = {a}[{j}]" for a in self.in_variables for j in range(self.width)))

    def store(self, *arrays: str) -> str:
        """Copy back what a step changes, which in a batch is the sums; only these, if named."""
        changed = [array for array in self.in_variables[-1:] if array in arrays or not arrays]
        return lines(*(f"{a}[{j}] = {a}_{j}" for a in changed for j in range(self.width)))

    def each_unit(self, *body: str) -> str:
        """Run the body for each unit k of the layer. u is its place among all the units."""
        if self.is_single:
            return lines(*body)
        layer = self.layer
        return under(f"for k in range({layer.units}):", f"u = {layer.first_unit} + k", *body)

    def each_weight(self, body: Callable[[Place], str], first: int, stop: int, hot: bool) -> str:
        """Run the body for each weight. Only `hot` code, run for every example, is written out."""
        if hot and self.is_written_out:
            return lines(*map(body, range(first, stop)))
        return under(f"for j in range({first}, {stop}):", body("j"))
