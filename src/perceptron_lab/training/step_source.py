"""The source of one step: forward to h, back for each δ, and then the update.

Z, H and D hold every unit's z, h and δ. `inputs` holds what each hidden layer passes on, behind a
bias input of its own.
"""

from perceptron_lab.formulas.source import python, truth
from perceptron_lab.formulas.tree import ZERO, Formula, Operation, operators_in
from perceptron_lab.rules.learner import slope_of
from perceptron_lab.training.plan import Plan
from perceptron_lab.training.templates import block, lines, under
from perceptron_lab.training.update_source import UpdateSource
from perceptron_lab.training.variables import Place, Variables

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
    if cancelled_on_grid(Z[k] - Z[winner], Z[k], w_denominator * x_denominator) > 0:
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

AFTER_UPDATE = """
updates += changed
if decay or record == EACH_UPDATE{or_too_large}:
    if changed:
        alpha = decayed(first_alpha, decay, updates)
        if record == EACH_UPDATE{or_too_large}:
            stop = place
"""


class StepSource:
    """Each method gives some lines of the loop. A subclass can change them, to model a slip."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.learner, self.layout = plan, plan.learner, plan.learner.layout
        self.names = Variables(plan).names
        self.updates = UpdateSource(plan)
        self.rests = plan.batched or self.learner.rests_when_right  # a δ of 0 needs no work

    def weighted_sum(self, variables: Variables) -> str:
        """z = w·x"""
        width = variables.width
        fours = width - width % 4

        def term(j: Place) -> str:
            return f"{variables.own('w', j)} * {variables.x(j)}"

        def total(first: int, stop: int, step: int) -> str:
            places = range(first, stop, step)
            return " + ".join(term(j if variables.is_written_out else str(j)) for j in places)

        sums = block(PARTIAL_SUMS, fours=fours, **{f"term{k}": term(f"j + {k}") for k in range(4)})
        if variables.is_written_out or not fours:
            sums = lines(*(f"s{k} = {total(k, fours, 4)}" for k in range(min(fours, 4))))
        parts = ["(s0 + s2) + (s1 + s3)"] if fours else []
        parts += [f"({total(fours, width, 1)})"] if fours < width else []
        return lines(sums, f"z = {' + '.join(parts)}")

    def tie(self, variables: Variables) -> str:
        """Makes z exactly 0 where it is 0 on paper."""
        terms = f"w, {variables.at}, {variables.array}, {variables.start}, {variables.width}"
        exact = block(EXACT, terms=terms) if self.plan.on_grid else ""
        return block(TIE, store=variables.store("w"), terms=terms, exact=exact)

    def output_delta(self, *then: str) -> str:
        """Find δ, and go on with the lines `then` unless it is 0."""
        delta, test = self.learner.delta, ""
        match delta:
            case Operation("if", (condition, value, otherwise)) if otherwise == ZERO:
                delta, test = value, truth(condition, self.names)
            case _ if self.learner.is_linear and self.learner.has_plain_delta:
                test = "differs(f, h)"
        found = f"delta = {python(delta, self.names)}"
        found = lines(found, under("if delta != 0:", *then)) if then else found
        return lines("delta = 0.0", under(f"if {test}:", found)) if test else found

    def single_unit(self, learn: str) -> str:
        """Find z, h and δ, and then run the lines `learn`."""
        learner, variables = self.learner, Variables(self.plan)
        guard = "" if self.plan.on_grid else under("if not abs(delta) < delta_limit:", DIVERGED)
        # A processor cannot foresee when a margin is crossed, so a narrow update is never skipped.
        often_zero = learner.has_ties and not learner.has_whole_delta and not learner.is_linear
        if self.rests and not (often_zero and variables.is_written_out):
            learn = self.output_delta(guard, "mistakes += 1", learn)
        elif learner.has_ties:
            delta = f"delta = {python(learner.delta, self.names)}"
            learn = lines(delta, guard, "mistakes += delta != 0", learn)
        else:
            learn = lines(self.output_delta(), guard, "mistakes += delta != 0", learn)
        return lines(
            "f = F[i]",
            variables.load_inputs(),
            self.weighted_sum(variables),
            self.tie(variables),
            f"h = {python(learner.h, self.names)}",
            "" if learner.rule else under("if not abs(h) < VAST:", DIVERGED),
            learn,
        )

    def forward(self, depth: int) -> str:
        """Find one layer's z and h; and its δ, if it is the output layer."""
        variables, learner = Variables(self.plan, depth), self.learner
        layer = variables.layer
        found = "Z[u] = z", "sum_of_z += abs(z)", "has_tie |= abs(z) <= near_zero"
        sums = lines(
            variables.load_inputs(),
            "has_tie = False",
            variables.each_unit(self.weighted_sum(variables), *found),
            under("if has_tie:", variables.each_unit("z = Z[u]", self.tie(variables), "Z[u] = z")),
        )
        if learner.hidden and depth < len(self.layout.layers) - 1:
            passed = layer.first_unit + depth
            h = f"H[u] = inputs[{passed} + 1 + k] = {python(learner.hidden, self.names)}"
            return lines(sums, f"inputs[{passed}] = X[row]", variables.each_unit("z = Z[u]", h))
        joint = {"argmax": ARGMAX, "softmax": SOFTMAX}.get(getattr(learner.h, "operator", ""))
        outputs = variables.each_unit(
            f"f, z = F[i * {layer.units} + k], Z[u]",
            "h = H[u]" if joint else f"h = H[u] = {python(learner.h, self.names)}",
            self.output_delta(),
            "D[u] = delta",
            "sum_of_deltas += abs(delta)",
            "" if learner.rule else "sum_of_z += abs(h)",
        )
        return lines(sums, block(joint or "", first=layer.first_unit, units=layer.units), outputs)

    def hidden_slope(self) -> Formula:
        assert self.learner.hidden
        return slope_of(self.learner.hidden)

    def backward(self, depth: int) -> str:
        """A hidden unit's δ is its slope, times Σ w·δ over the layer above."""
        variables, above = Variables(self.plan, depth), Variables(self.plan, depth + 1)
        first = (
            variables.layer.first_unit - 1
        )  # a unit's weight in the layer above follows the bias

        def blame(j: Place) -> str:
            return f"blame_{j}" if isinstance(j, int) else f"D[{first} + j]"

        def each(statement: str) -> str:
            def body(j: Place) -> str:
                return statement.format(blame=blame(j), w=above.own("w", j), place=f"{first} + {j}")

            return above.each_weight(body, 1, above.width, hot=True)

        slope = python(self.hidden_slope(), self.names)
        return lines(
            each("{blame} = 0.0"),
            above.each_unit("delta = D[u]", each("{blame} += {w} * delta")),
            each("D[{place}] = {blame}") if above.is_written_out else "",
            variables.each_unit(
                "z, h = Z[u], H[u]", f"D[u] *= {slope}", "sum_of_deltas += abs(D[u])"
            ),
        )

    def several_units(self, learn: str) -> str:
        """Go forward through the layers, then back, and then run the lines `learn`."""
        depths, hidden = range(len(self.layout.layers)), self.learner.hidden
        # A relu passes on its z, so the x of the layer above may be far beyond the data's.
        beyond = (
            "1 + sum_of_z / sum_of_largest_x" if hidden and "max" in operators_in(hidden) else "1"
        )
        safe = f"sum_of_z < VAST and sum_of_deltas * ({beyond}) < delta_limit"
        return lines(
            "sum_of_z = sum_of_deltas = 0.0",
            *map(self.forward, depths),
            *map(self.backward, reversed(depths[:-1])),
            under(f"if not ({safe}):", DIVERGED),
            under("if sum_of_deltas != 0:", "mistakes += 1", learn if self.rests else ""),
            "" if self.rests else learn,
        )

    def surface(self) -> str:
        """On a surface there is no example, and the push is minus the gradient."""
        names = self.names | {f"w{j + 1}": f"w[{j}]" for j in range(self.layout.weight_count)}
        pushes = (f"total[{j}] = -{python(g, names)}" for j, g in enumerate(self.learner.gradient))
        return lines("f = 0.0", *pushes, under("if not largest(total) < VAST:", DIVERGED))

    def step(self) -> str:
        learner, plan = self.learner, self.plan
        if learner.is_surface:
            return self.surface()
        learn = lines(*map(self.updates.of_layer, range(len(self.layout.layers))))
        average = self.updates.add_to_average(hot=True)
        if plan.batched:  # its last step is added once the weights have moved
            average = under("if place < last:", average) if average else ""
        else:
            counts = "t" in learner.update_names
            learn = lines(
                "t = float(counters[APPLIED] + place - start)" if counts else "",
                "changed = False",
                learn,
                "" if self.rests else "mistakes += changed",
                block(AFTER_UPDATE, or_too_large=" or not fits" if plan.checks_weights else ""),
            )
        present = self.single_unit if self.layout.is_single else self.several_units
        return lines(f"row = i * {self.layout.layers[0].width}", present(learn), average)
