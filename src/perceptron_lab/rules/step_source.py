"""The source of one step: forward to h, back for each δ, and the update of every weight.

Z, H and D hold every unit's z, h and δ. `inputs` holds what each hidden layer passes on, behind a
bias input of its own. A small single unit keeps its weights in variables, which is faster.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from perceptron_lab.formulas.source import python, without_shared
from perceptron_lab.formulas.tree import (
    Formula,
    Name,
    Operation,
    apply,
    operators_in,
    replaced,
    size,
)
from perceptron_lab.rules.layout import Layer
from perceptron_lab.rules.learner import SETTINGS, F, H, slope_of
from perceptron_lab.rules.plan import Plan, block

MOST_IN_VARIABLES = 12  # weights
LONGEST_IN_VARIABLES = 250  # weights × the size of the update: more would be slow to compile
DIVERGED = "return done + place - start - 1, lines, True"

# Four partial sums, which a processor adds side by side. Saved runs depend on this order.
PARTIAL_SUMS = """
s0 = s1 = s2 = s3 = 0.0
for j in range(0, {fours}, 4):
    s0 += {term0}
    s1 += {term1}
    s2 += {term2}
    s3 += {term3}
"""

TIE = """
if abs(z) <= near_zero:
    {store}
    size = size_of_terms({terms})
    if is_negligible(z, size):
        z = 0.0
        {exact}
"""
EXACT = """
if may_hide_a_value(size, w_denominator * x_denominator):
    z = exact_sum({terms}, w_denominator, x_denominator)
"""

ARGMAX = """
winner = {first}
for k in range({first} + 1, {first} + {units}):
    if settled_on_grid(Z[k] - Z[winner], Z[k], w_denominator * x_denominator) > 0:
        winner = k
for k in range({first}, {first} + {units}):
    H[k] = 1.0 if k == winner else 0.0
"""

SOFTMAX = """
top, shares = Z[{first}], 0.0
for k in range({first}, {first} + {units}):
    top = greatest(top, Z[k])
for k in range({first}, {first} + {units}):
    H[k] = exp(Z[k] - top)
    shares += H[k]
for k in range({first}, {first} + {units}):
    H[k] = divide(H[k], shares)
"""

# A hidden unit's δ is its slope, times Σ w·δ over the layer above.
BACKWARD = """
for j in range({units}):
    D[{first} + j] = 0.0
for k in range({units_above}):
    above = D[{first} + {units} + k]
    for j in range({units}):
        D[{first} + j] += w[{weights_above} + k * ({units} + 1) + 1 + j] * above
for k in range({first}, {first} + {units}):
    z, h = Z[k], H[k]
    D[k] *= {slope}
    sum_of_deltas += abs(D[k])
"""

AFTER_UPDATE = """
if changed:
    updates += 1
    if decay:
        alpha = decayed(first_alpha, decay, updates)
    if record == EACH_UPDATE{or_too_large}:
        stop = place
"""


class Wiring(NamedTuple):
    """Where unit k of a layer finds its weights and its inputs."""

    layer: Layer
    at: str
    array: str
    start: str

    def x(self, j: object) -> str:
        return f"{self.array}[{self.start} + {j}]"


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def under(head: str, *body: str) -> str:
    return block(head + "\n    {body}", body=lines(*body) or "pass")


class StepSource:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.learner, self.layout = plan, plan.learner, plan.learner.layout
        self.count = self.layout.weight_count
        work = self.count * sum(size(value) for _, value in self.learner.update)
        small = self.count <= MOST_IN_VARIABLES and work <= LONGEST_IN_VARIABLES
        self.in_variables = self.layout.is_single and small and not self.learner.is_surface
        on_tie = {"positive": "1.0", "negative": "low", "mistake": "(low if f == 1 else 1.0)"}
        names = (*SETTINGS, "low", "f", "z", "h", "delta", "alpha", "t")
        self.variables = {name: name for name in names}
        self.variables |= {"the terms": "terms", "xx": "lengths[i]", "on_tie": on_tie[plan.tie]}

    # Weights in arrays, or in variables.

    def each_weight(self, first: int, width: int, body: Callable[[str], str], inner: bool) -> str:
        """`inner` code runs for every example, and so may use variables."""
        if inner and self.in_variables:
            return self.with_variables(lines(*(body(str(j)) for j in range(first, width))))
        return under(f"for j in range({first}, {width}):", body("j"))

    def with_variables(self, source: str) -> str:
        arrays = "w|total" if self.plan.batched else "w"
        return (
            re.sub(rf"\b({arrays})\[0 \+ (\d+)\]", r"\1_\2", source)
            if self.in_variables
            else source
        )

    def copies(self, pattern: str, *arrays: str) -> str:
        each = range(self.count if self.in_variables else 0)
        return lines(*(pattern.format(array=array, j=j) for array in arrays for j in each))

    def load(self) -> str:
        return self.copies("{array}_{j} = {array}[{j}]", "w", *["total"][: self.plan.batched])

    def store(self, weights_only: bool = False) -> str:
        changing = ["total"][: not weights_only] if self.plan.batched else ["w"]
        return self.copies("{array}[{j}] = {array}_{j}", *changing)

    def wiring(self, depth: int, updating: bool = False) -> Wiring:
        layer = self.layout.layers[depth]
        at = "0" if self.layout.is_single else f"{layer.first_weight} + k * {layer.width}"
        if depth:
            below = self.layout.layers[depth - 1]
            return Wiring(layer, at, "inputs", str(below.first_unit + depth - 1))
        return Wiring(layer, at, "X_update" if updating and self.learner.kernel else "X", "row")

    def each_unit(self, layer: Layer, *body: str) -> str:
        if self.layout.is_single:
            return lines(*body)
        return under(f"for k in range({layer.units}):", f"u = {layer.first_unit} + k", *body)

    # Forward, and back.

    def weighted_sum(self, wiring: Wiring) -> str:
        """z = w·x, and exactly 0 where it is 0 on paper."""
        width = wiring.layer.width
        fours = width - width % 4

        def term(j: object) -> str:
            return f"w[{wiring.at} + {j}] * {wiring.x(j)}"

        def total(first: int, stop: int, step: int) -> str:
            return " + ".join(map(term, range(first, stop, step)))

        sums = block(PARTIAL_SUMS, fours=fours, **{f"term{k}": term(f"j + {k}") for k in range(4)})
        if self.in_variables or not fours:
            sums = lines(*(f"s{k} = {total(k, fours, 4)}" for k in range(min(fours, 4))))
        parts = ["(s0 + s2) + (s1 + s3)"] if fours else []
        parts += [f"({total(fours, width, 1)})"] if fours < width else []
        terms = f"w, {wiring.at}, {wiring.array}, {wiring.start}, {width}"
        exact = block(EXACT, terms=terms) if self.plan.on_grid else ""
        tie = block(TIE, store=self.store(weights_only=True), terms=terms, exact=exact)
        return lines(self.with_variables(lines(sums, f"z = {' + '.join(parts)}")), tie)

    def output_delta(self) -> str:
        delta = self.learner.delta
        if self.learner.is_linear:
            delta = replaced(delta, {apply("-", F, H): apply("residual", F, H)})
        return python(delta, self.variables)

    def single_unit(self) -> str:
        learner = self.learner
        checks = [] if self.plan.on_grid else ["abs(delta) < delta_limit"]
        checks += [] if learner.rule else ["abs(h) < VAST"]
        return lines(
            "f = F[i]",
            self.weighted_sum(self.wiring(0)),
            f"h = {python(learner.h, self.variables)}",
            f"delta = {self.output_delta()}",
            under(f"if not ({' and '.join(checks)}):", DIVERGED) if checks else "",
            "mistakes += delta != 0",
        )

    def forward(self, depth: int) -> str:
        wiring, learner = self.wiring(depth), self.learner
        layer, is_output = wiring.layer, depth == len(self.layout.layers) - 1
        sums = self.each_unit(layer, self.weighted_sum(wiring), "Z[u] = z", "sum_of_z += abs(z)")
        if not is_output:
            assert learner.hidden
            passed = layer.first_unit + depth
            h = f"H[u] = inputs[{passed} + 1 + k] = {python(learner.hidden, self.variables)}"
            return lines(sums, f"inputs[{passed}] = X[row]", self.each_unit(layer, "z = Z[u]", h))
        joint = {"argmax": ARGMAX, "softmax": SOFTMAX}.get(getattr(learner.h, "operator", ""))
        if joint:
            sums = lines(sums, block(joint, first=layer.first_unit, units=layer.units))
        outputs = self.each_unit(
            layer,
            f"f, z = F[i * {layer.units} + k], Z[u]",
            "h = H[u]" if joint else f"h = H[u] = {python(learner.h, self.variables)}",
            f"D[u] = {self.output_delta()}",
            "sum_of_deltas += abs(D[u])",
            "" if learner.rule else "sum_of_z += abs(h)",
        )
        return lines(sums, outputs)

    def several_units(self) -> str:
        layers, hidden = self.layout.layers, self.learner.hidden
        backward = [
            block(
                BACKWARD,
                first=layer.first_unit,
                units=layer.units,
                units_above=above.units,
                weights_above=above.first_weight,
                slope=python(slope_of(hidden), self.variables),
            )
            for layer, above in zip(layers[-2::-1], layers[:0:-1], strict=True)
            if hidden
        ]
        # A relu passes on its z, so the x of the layer above may be far beyond the data's.
        beyond = "1 + sum_of_z / total_reach" if hidden and "max" in operators_in(hidden) else "1"
        return lines(
            "sum_of_z = sum_of_deltas = 0.0",
            *map(self.forward, range(len(layers))),
            *backward,
            f"if not (sum_of_z < VAST and sum_of_deltas * ({beyond}) < delta_limit):",
            f"    {DIVERGED}",
            "mistakes += sum_of_deltas != 0",
        )

    def surface(self) -> str:
        learner = self.learner
        assert learner.loss
        variables = self.variables | {f"w{j + 1}": f"w[{j}]" for j in range(self.count)}
        pushes = (f"total[{j}] = -{python(g, variables)}" for j, g in enumerate(learner.gradient))
        return lines("f = 0.0", *pushes, under("if not largest(total) < VAST:", DIVERGED))

    # Learning.

    def settled(self, total: str, change: str) -> str:
        if self.plan.large_changes:
            return f"settled_on_grid({total}, {change}, w_denominator)"
        return f"settled({total}, {change})"

    def update_of_unit(self, wiring: Wiring, gain: Formula, inner: bool) -> str:
        learner, shared = self.learner, list[Formula]()
        varying = {"w", "x", "the sum", "push", *learner.memories}
        set_apart = self.plan.fixed_bias or learner.penalties or "bias" in learner.update_names

        def body(is_bias: bool) -> Callable[[str], str]:
            update = learner.update_of(learner.push(gain, is_bias), is_bias)
            formulas = [(name, without_shared(value, varying, shared)) for name, value in update]
            return lambda j: self.update_of_weight(wiring, j, formulas, len(shared))

        first = 1 if set_apart and self.layout.has_bias else 0
        bias = self.each_weight(0, 1, body(True), inner) if first > self.plan.fixed_bias else ""
        others = self.each_weight(first, wiring.layer.width, body(False), inner)
        once = (f"shared{k} = {python(part, self.variables)}" for k, part in enumerate(shared))
        return lines(*once, bias, others)

    def update_of_weight(
        self, wiring: Wiring, j: str, update: list[tuple[str, Formula]], shared: int
    ) -> str:
        place = f"{wiring.at} + {j}"
        variables = self.variables | {f"shared {k}": f"shared{k}" for k in range(shared)}
        variables |= {
            "w": f"w[{place}]",
            "x": wiring.x(j),
            "the sum": f"total[{place}]",
            "push": "push",
        }
        for k, name in enumerate(self.learner.memories):
            variables[name] = f"memories[{k * self.count} + {place}]"
        found = []
        for name, formula in update:
            value, target = python(formula, variables), "new" if name == "w" else variables[name]
            if isinstance(formula, Operation) and formula.operator in ("+", "-") and name == "w":
                old, change = (python(operand, variables) for operand in formula.operands)
                found.append(f"change = {change}")
                value = self.settled(f"{old} {formula.operator} change", "change")
            found.append(f"{target} = {value}")
            variables[name] = target
        if self.plan.checks_weights:
            found.append("fits &= abs(new) < ceiling")
            found += [f"fits &= abs({variables[m]}) < VAST * VAST" for m in self.learner.memories]
        return lines(*found, f"changed |= new != w[{place}]", f"w[{place}] = new")

    def add_to_sums(self, wiring: Wiring) -> str:
        def body(j: str) -> str:
            total = f"total[{wiring.at} + {j}]"
            added = f"{total} + change"
            value = added if self.plan.long_batch else self.settled(added, "change")
            return f"change = {wiring.x(j)} * delta\n{total} = {value}"

        # A fixed bias gains nothing. (A single unit shows its sum until the batch ends.)
        first = 1 if self.plan.fixed_bias and not self.layout.is_single else 0
        return self.each_weight(first, wiring.layer.width, body, inner=True)

    def learn(self, depth: int) -> str:
        wiring, learner, batched = self.wiring(depth, True), self.learner, self.plan.batched
        gain = apply("*", Name("x"), Name("delta"))
        body = self.add_to_sums(wiring) if batched else self.update_of_unit(wiring, gain, True)
        if self.layout.is_single:
            return body
        if (batched or learner.rests_when_right) and learner.has_ties:
            body = under("if delta != 0:", body)
        signals = "z, h, delta = Z[u], H[u], D[u]"
        target = "" if self.layout.is_network else f"f = F[i * {wiring.layer.units} + k]"
        return self.each_unit(wiring.layer, signals, target, body)

    def add_to_average(self, inner: bool) -> str:
        if not self.learner.averaged:
            return ""
        return self.each_weight(0, self.count, lambda j: f"weight_sum[{j}] += w[0 + {j}]", inner)

    def step(self) -> str:
        learner, plan, single = self.learner, self.plan, self.layout.is_single
        if learner.is_surface:
            return self.surface()
        learn, average = (
            lines(*map(self.learn, range(len(self.layout.layers)))),
            self.add_to_average(True),
        )
        if plan.batched:
            average = under("if place < last:", average) if average else ""
        else:
            learn = lines(
                "t = float(counters[APPLIED] + place - start)"
                if "t" in learner.update_names
                else "",
                "changed = False",
                learn,
                "" if learner.rests_when_right else "mistakes += changed",
                block(AFTER_UPDATE, or_too_large=" or not fits" if plan.checks_weights else ""),
            )
        if plan.batched or learner.rests_when_right:
            learn = under(f"if {'delta' if single else 'sum_of_deltas'} != 0:", learn)
        return lines(
            f"row = i * {self.layout.layers[0].width}",
            self.single_unit() if single else self.several_units(),
            learn,
            average,
        )

    def batch_update(self) -> str:
        gain = apply("/", Name("the sum"), Name("the terms"))
        updates = [
            self.each_unit(wiring.layer, self.update_of_unit(wiring, gain, inner=False))
            for wiring in map(self.wiring, range(len(self.layout.layers)))
        ]
        return lines("total[0] = 0.0" if self.plan.fixed_bias else "", *updates)

    def after_batch(self) -> str:
        moved = "" if self.learner.rests_when_right else "mistakes += changed"
        return lines(moved, self.add_to_average(inner=False))
