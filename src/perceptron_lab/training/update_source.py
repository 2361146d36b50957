"""The source that changes the weights: a learner's update, and a batch's sums."""

from functools import partial

from perceptron_lab.formulas.source import python, without_shared
from perceptron_lab.formulas.tree import Assignment, Formula, Operation
from perceptron_lab.rules.learner import BATCH_MEAN, X_DELTA
from perceptron_lab.training.plan import Plan
from perceptron_lab.training.templates import lines, under
from perceptron_lab.training.variables import Place, Variables


def change_of(j: Place) -> str:
    """Where a weight's last change is kept."""
    return f"change_{j}" if isinstance(j, int) else f"changes[{j}]"


def is_sum(formula: Formula) -> bool:
    return isinstance(formula, Operation) and formula.operator in ("+", "-")


class UpdateSource:
    """Each method gives some lines of the loop. A subclass can change them, to model a slip."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.learner, self.layout = plan, plan.learner, plan.learner.layout
        name, last = plan.learner.update[-1]
        self.cancels_afterwards = self.layout.is_single and name == "w" and is_sum(last)

    def cancelled(self, total: str, change: str) -> str:
        """An expression for the total, which is exactly 0 if its terms cancel on paper."""
        if self.plan.large_changes:
            return f"cancelled_on_grid({total}, {change}, w_denominator)"
        return f"cancelled({total}, {change})"

    def cancel_afterwards(self, variables: Variables, first: int, hot: bool) -> str:
        """Look for terms that cancel in a branch of its own, since they seldom do."""

        def body(j: Place) -> str:
            cell = variables.own("w", j)
            return f"{cell} = {self.cancelled(cell, change_of(j))}"

        return under("if cancels:", variables.each_weight(body, first, variables.width, hot))

    def of_weight(
        self, variables: Variables, update: list[Assignment], names: dict[str, str], j: Place
    ) -> str:
        """Make the update's assignments for weight j."""
        w, count = variables.own("w", j), self.layout.weight_count
        names = names | {
            "w": w,
            "x": variables.x(j),
            "the sum": variables.own("total", j),
            "push": "push",
        }
        for k, name in enumerate(self.learner.memories):
            names[name] = f"memories[{k * count} + {variables.at} + {j}]"
        found = []
        for k, (name, formula) in enumerate(update):
            target = "new" if name == "w" else names[name]
            if name == "w" and isinstance(formula, Operation) and is_sum(formula):
                old, added = (python(operand, names) for operand in formula.operands)
                total = f"{old} {formula.operator} change"
                found.append(f"change = {added}")
                if self.cancels_afterwards and k == len(update) - 1:
                    found += [f"new = {total}", f"{change_of(j)} = change"]
                    found.append("cancels |= may_cancel(new, change)")
                else:
                    found.append(f"new = {self.cancelled(total, 'change')}")
            else:
                found.append(f"{target} = {python(formula, names)}")
            names[name] = target
        if self.plan.checks_weights:
            found.append("fits &= abs(new) < ceiling")
            found += [f"fits &= abs({names[name]}) < VAST * VAST" for name in self.learner.memories]
        return lines(*found, f"changed |= new != {w}", f"{w} = new")

    def of_unit(self, variables: Variables, gain: Formula, hot: bool) -> str:
        """Update each weight of a unit. What they have in common is worked out once."""
        learner, fixed = self.learner, self.plan.fixed_bias
        shared: list[Formula] = []
        varying = {"w", "x", "the sum", "push", *learner.memories}

        def weights(first: int, stop: int, is_bias: bool) -> str:
            update = learner.update_of(learner.push(gain, is_bias), is_bias)
            update = [Assignment(n, without_shared(v, varying, shared)) for n, v in update]
            names = variables.names | {f"shared {k}": f"shared{k}" for k in range(len(shared))}
            return variables.each_weight(
                partial(self.of_weight, variables, update, names), first, stop, hot
            )

        bias_differs = fixed or learner.penalties or "bias" in learner.update_names
        first = 1 if bias_differs and self.layout.has_bias else 0
        bias = weights(0, 1, is_bias=True) if first and not fixed else ""
        others = weights(first, variables.width, is_bias=False)
        once = (f"shared{k} = {python(part, variables.names)}" for k, part in enumerate(shared))
        if not self.cancels_afterwards:
            return lines(*once, bias, others)
        afterwards = self.cancel_afterwards(variables, int(fixed), hot)
        return lines(*once, "cancels = False", bias, others, afterwards)

    def add_to_sums(self, variables: Variables) -> str:
        """Add x·δ to the batch's sum for each weight."""

        def body(j: Place) -> str:
            total, term = variables.own("total", j), f"{variables.x(j)} * delta"
            if self.plan.long_batch:
                return f"{total} += {term}"
            return f"change = {term}\n{total} = {self.cancelled(f'{total} + change', 'change')}"

        # A fixed bias gains nothing. (A single unit shows its sum until the batch ends.)
        first = 1 if self.plan.fixed_bias and not self.layout.is_single else 0
        return variables.each_weight(body, first, variables.width, hot=True)

    def of_layer(self, depth: int) -> str:
        """What one example does to a layer."""
        variables, learner, batched = (
            Variables(self.plan, depth, True),
            self.learner,
            self.plan.batched,
        )
        body = (
            self.add_to_sums(variables) if batched else self.of_unit(variables, X_DELTA, hot=True)
        )
        if self.layout.is_single:
            return lines(variables.load_inputs() if learner.kernel else "", body)
        if (batched or learner.rests_when_right) and learner.has_ties:
            body = under("if delta != 0:", body)
        target = "" if self.layout.is_network else f"f = F[i * {variables.layer.units} + k]"
        signals = "z, h, delta = Z[u], H[u], D[u]"
        return lines(variables.load_inputs(), variables.each_unit(signals, target, body))

    def of_batch(self) -> str:
        """Update every weight from the batch's sums."""
        layers = [Variables(self.plan, depth) for depth in range(len(self.layout.layers))]
        updates = (each.each_unit(self.of_unit(each, BATCH_MEAN, hot=False)) for each in layers)
        return lines("total[0] = 0.0" if self.plan.fixed_bias else "", *updates)

    def add_to_average(self, hot: bool) -> str:
        if not self.learner.averaged:
            return ""
        if (variables := Variables(self.plan)).is_single:
            return variables.each_weight(
                lambda j: f"weight_sum[{j}] += {variables.own('w', j)}", 0, variables.width, hot
            )
        return under(f"for j in range({self.layout.weight_count}):", "weight_sum[j] += w[j]")

    def after_batch(self) -> str:
        moved = "" if self.learner.rests_when_right else "mistakes += changed"
        return lines(moved, self.add_to_average(hot=False))
