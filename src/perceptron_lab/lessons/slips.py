"""Predictions of a step, and which slip would explain a wrong one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.errors import InputError
from perceptron_lab.explain.rule import h_text
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.rules import hypothesis
from perceptron_lab.run import values
from perceptron_lab.run.step import Step
from perceptron_lab.text import count, number

MOST_ASKED = 6  # weights; past this, the first few stand for the rest
Slip = tuple[Floats, str]  # what it leads to, and what to say


@dataclass(frozen=True, eq=False)
class Question:
    names: list[str]
    answer: Floats
    slips: list[Slip]
    otherwise: str  # what to say when no slip fits
    carried: tuple[Floats, ...] = ()  # the answer, as it comes out from a rounded h
    old: Floats | None = None  # before the step

    def mark(self, typed: str) -> str | None:
        """None if it is right; else what went wrong. Two decimals will do, if they can tell."""
        given = values.items(typed)
        numbers = np.array(values.reals(typed))
        if len(given) != len(self.names):
            raise InputError(f"Give {count(len(self.names), 'number')}: {', '.join(self.names)}.")
        padded = [
            f"{v:.2f}" if re.fullmatch(r"\D?\d+(\.\d?)?", g) else g
            for g, v in zip(given, numbers, strict=True)
        ]

        def fits(candidate: Floats) -> Flags:
            # A student works from rounded numbers, so allow for more than the last rounding.
            near = np.abs(numbers - candidate) <= 2e-4 * np.abs(candidate)
            return np.asarray(near | list(map(values.rounds_from, padded, candidate.tolist())))

        def misses(candidate: Floats) -> float:
            """How far off the typed numbers are, if rounding can explain it."""
            return float(np.abs(numbers - candidate).sum()) if fits(candidate).all() else np.inf

        off = min(map(misses, (self.answer, *self.carried)))
        found = [why for result, why in self.slips if misses(result) < off / 2 - 1e-12]
        # Rounding must not pass off a number that was left as it was.
        left = (
            self.old is not None
            and ((numbers == self.old) & (abs(self.answer - self.old) >= 1e-4)).any()
        )
        if (found or left) and off < np.inf and any(len(g.partition(".")[2]) < 5 for g in padded):
            raise InputError("Those digits are too few to tell right from wrong here. Give more.")
        if found:
            return " Or: ".join(found[:2])
        wrong = [name for name, fit in zip(self.names, fits(self.answer), strict=True) if not fit]
        return None if off < np.inf else f"Check {', '.join(wrong)}. {self.otherwise}"


def output(step: Step, z: float) -> float:
    zs = np.append(step.zs[-len(step.targets) : -1], z)[:, None]
    return float(hypothesis.outputs(step.setup.problem, zs, step.f)[-1, 0])


def h_slips(step: Step) -> Iterator[tuple[float, str]]:
    (weights, x), low, learner = step.last_unit, step.setup.low, step.setup.learner
    if step.is_tie:
        by = "a mistake" if step.setup.settings.tie == "mistake" else f"h = {number(step.h)}"
        yield 1 + low - step.h, f"You took the tie the other way: here z = 0 counts as {by}."
    without_bias = float(step.before.w[weights][1:] @ x[1:])
    yield output(step, without_bias), "You left the bias out: z includes w₀·x₀."
    if learner.has_discrete_h:
        yield -1 - low, f"The labels here are {number(low)} and 1."
    if not learner.is_linear and not (learner.has_discrete_h and step.z in (low, 1)):
        yield step.z, "That is z. Now pass it through the unit to get h."
    if learner.gives_probability:
        yield 1 - step.h, "The sign is reversed: h = 1/(1 + exp(−z))."
        yield float(step.z >= 0), "A sigmoid's h is not rounded to 0 or 1."


def ask_h(step: Step) -> Question:
    slips = [(np.array([h]), why) for h, why in h_slips(step)]
    how = f"Work out z = Σ w_j·x_j; then {h_text(step.setup)}."
    return Question(["h"], np.array([step.h]), slips, how)


def ask_weights(step: Step) -> Question:
    """The last unit's new weights or, inside a batch, its sums."""
    setup, task, (weights, x) = step.setup, step.setup.problem.hyperparameters, step.last_unit
    batched, summing = setup.problem.batched, setup.problem.batched and not step.closes_batch
    so_far = step.before.total[weights] * (batched and step.term[0] > 1)
    old = so_far if summing else step.before.w[weights]
    terms = step.term[1] if task.mean else 1
    rate = 1.0 if summing else step.alpha / terms
    free = np.arange(len(x)) >= task.fixed_bias

    def moved(delta: float, by: float = rate, inputs: Floats = x) -> Floats:
        return np.asarray(old + by * free * (inputs * delta + so_far * (not summing)))

    def delta_of(h: float) -> float:
        return float(
            evaluate(
                setup.learner.delta,
                setup.problem.constants(step.f) | {"f": step.f, "h": h, "z": step.z, "xx": x @ x},
            )
        )

    def slips() -> Iterator[Slip]:
        delta, f, h, threshold = step.delta, step.f, step.h, setup.learner.counts_mistakes
        if step.is_tie:
            yield moved(delta_of(1 + task.low - h)), next(h_slips(step))[1]
        if threshold and not delta:
            for size in (1, -1, 2, -2):
                yield moved(size), "This example was right: f − h = 0, so nothing changes."
        yield moved(delta, -rate), "The sign is reversed: add α·x·(f − h), with f first."
        if summing:
            yield moved(delta, step.alpha), "α comes in only at the batch's end."
        else:
            yield moved(delta, 1 / terms), f"You forgot α, which is {number(step.alpha)}."
            yield moved(delta, task.alpha / terms), f"α has decayed to {number(step.alpha)}."
        if batched and not summing and task.mean:
            yield moved(delta, step.alpha), f"You took the sum. For the mean, divide by {terms}."
        elif batched and not summing:
            yield moved(delta, rate / step.term[1]), "You took the mean, but this run sums."
        if threshold and task.low:
            yield moved(delta, rate / 2), "That is half the step: with ±1 labels, f − h is ±2."
        elif threshold:
            yield (
                moved(delta, 2 * rate),
                "That is twice the step, as with ±1 labels. Here f is 0 or 1.",
            )
        else:
            yield moved(delta, 2 * rate), "That is twice the step: the derivative's 2 is part of α."
        if setup.learner.gives_probability and setup.learner.has_plain_delta:
            yield moved((f - h) * h * (1 - h)), "With log loss, δ has no h·(1 − h)."
        elif setup.learner.gives_probability:
            yield moved(f - h), "You left out the sigmoid's slope, h·(1 − h)."
        right = moved(delta)
        yield np.r_[old[0], right[1:]], "You left the bias out: w₀ learns too, with its input x₀."
        yield np.r_[old[0] + rate * x[0] * delta, right[1:]], "The bias is fixed in this run."
        yield moved(delta, inputs=np.ones(len(x))), "You left out x_j: each weight has its own."
        yield old, "h is not f here, so something must change."

    shown = len(x) if len(x) <= MOST_ASKED else 3
    answer = np.where(free, step.after.total[weights], 0) if summing else step.after.w[weights]
    names = [weight_name(setup.problem, weights.start + j) for j in range(shown)]
    distinct = [
        (w[:shown], why)
        for w, why in slips()
        if not np.allclose(w[:shown], answer[:shown], 1e-12, 0)
    ]
    how = "Add x_j·δ to each sum." if summing else "Each weight gains α·x_j·δ."
    if batched and not summing:
        how = f"Each weight gains α times its {'mean' if task.mean else 'sum'} of x_j·δ."
    carried = [moved(delta_of(round(step.h, places)))[:shown] for places in (2, 3, 4)]
    carried = [w for w in carried if not any(np.allclose(w, slip, 1e-9) for slip, _ in distinct)]
    names = [name.replace("w", "Σ") if summing else name for name in names]
    return Question(names, answer[:shown], distinct, how, tuple(carried), old[:shown])
