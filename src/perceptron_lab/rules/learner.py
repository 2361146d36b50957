"""A learner is a layout, an h and a δ, and an update. The rest follows from its formulas."""

from dataclasses import dataclass
from functools import cache, cached_property

from perceptron_lab.formulas.algebra import shortest, tidy, with_values
from perceptron_lab.formulas.derivative import derivative
from perceptron_lab.formulas.parsing import parse, parse_update
from perceptron_lab.formulas.tree import (
    CONDITIONS,
    ONE,
    ZERO,
    Assignment,
    Formula,
    Name,
    Number,
    Operation,
    apply,
    names_in,
    operators_in,
    replaced,
)
from perceptron_lab.rules.layout import Layout
from perceptron_lab.rules.optimisers import OPTIMISERS, Optimiser
from perceptron_lab.rules.rules import PENALTIES, RULES, Rule

# The names that each formula may use.
SETTINGS = ("margin", "beta", "beta2", "l1", "l2")
H_NAMES = ("z", *SETTINGS)
LOSS_NAMES = ("f", "h", "z", *SETTINGS)
DELTA_NAMES = ("f", "h", "z", "xx", *SETTINGS)
UPDATE_NAMES = ("w", "push", "alpha", "t", "bias", *SETTINGS)
EXAMPLE_NAMES = ("x", "f", "h", "z", "delta")  # an update has these too, outside a batch
KERNEL_NAMES = ("dot", "distance")

# The losses that the perceptron rules descend, without their saying so.
HINGES = {
    RULES["perceptron"]: "max(0, -(2*f - 1 - low)*z)",
    RULES["signed"]: "max(0, margin - f*z)",
}
JOINT = ("argmax", "softmax")  # outputs that depend on every unit's z
JUMPS = {"threshold", "sign", "argmax", "if", *CONDITIONS}  # operations that are not continuous
CORNERS = {"abs", "min", "max"}  # operations whose slope is not continuous
F, H, Z, W = Name("f"), Name("h"), Name("z"), Name("w")
# What a weight gains from one example, and from a batch.
X_DELTA = apply("*", Name("x"), Name("delta"))
BATCH_SUM, BATCH_TERMS = Name("the sum"), Name("the terms")
BATCH_MEAN = apply("/", BATCH_SUM, BATCH_TERMS)


@cache
def parse_h(text: str) -> Formula:
    joint = [name for name in JOINT if text.replace(" ", "") == f"{name}(z)"]
    return apply(joint[0], Z) if joint else parse(text, H_NAMES, "h")


@cache
def parse_optimiser(optimiser: Optimiser) -> tuple[Assignment, ...]:
    return tuple(parse_update(optimiser.update, UPDATE_NAMES, ()))


@cache
def formulas_of(rule: Rule) -> tuple[Formula, Formula]:
    """The rule's h and δ, parsed."""
    return parse_h(rule.h), parse(rule.delta, DELTA_NAMES)


@cache
def slope_of(h: Formula) -> Formula:
    """∂h/∂z, in terms of h where it can be: a sigmoid's is h·(1 − h)."""
    return replaced(derivative(h, "z"), {h: H})


def is_joint(h: Formula) -> bool:
    """Whether each unit's h depends on the z of all the units, as in a softmax."""
    return bool(operators_in(h) & set(JOINT))


def delta_from(loss: Formula, h: Formula, divisor: float = 1) -> Formula:
    """δ = −∂Loss/∂z, by the chain rule."""
    through_h = tidy("*", derivative(loss, "h"), slope_of(h))
    slope = tidy("+", through_h, derivative(loss, "z"))
    return shortest(tidy("/", slope, Number(-float(divisor))))


def is_whole(formula: Formula, whole_names: set[str]) -> bool:
    """Whether it is always a whole number, given that these names are."""
    match formula:
        case Number(value):
            return value.is_integer()
        case Name(name):
            return name in whole_names
        case Operation("if", (_, *operands)) | Operation(
            "+" | "-" | "*" | "negative" | "abs" | "min" | "max", [*operands]
        ):
            return all(is_whole(operand, whole_names) for operand in operands)
    return formula.operator in JUMPS


@dataclass(frozen=True)
class Learner:
    """The formulas that a run follows. Ask it what it has, never which rule it is."""

    layout: Layout
    h: Formula  # of the output units
    delta: Formula
    update: tuple[Assignment, ...]
    loss: Formula | None = None  # with none, the error is the share of rows that are wrong
    loss_slope: float | None = None  # δ is −∂loss/∂z divided by this; None if it is not
    penalties: tuple[str, ...] = ()
    hidden: Formula | None = None  # the h of a network's hidden units
    kernel: Formula | None = None
    averaged: bool = False

    @property
    def is_surface(self) -> bool:
        """Whether it has no data, and its loss is a formula of the weights alone."""
        return not self.layout.has_bias

    @cached_property
    def gradient(self) -> list[Formula]:
        """The slope of a surface's loss along each weight."""
        assert self.loss
        return [derivative(self.loss, f"w{j + 1}") for j in range(self.layout.weight_count)]

    @cached_property
    def rule(self) -> Rule | None:
        """The built-in rule with this h and δ, even if they were typed."""
        same = (rule for rule in RULES.values() if formulas_of(rule) == (self.h, self.delta))
        return None if self.is_surface else next(same, None)

    @cached_property
    def optimiser(self) -> Optimiser | None:
        """The built-in optimiser with this update, even if it was typed."""
        return next((o for o in OPTIMISERS.values() if parse_optimiser(o) == self.update), None)

    @property
    def goal(self) -> str | None:
        """The goal of its rule. None for a typed rule, about which nothing is proved."""
        return self.rule.goal if self.rule and self.optimiser else None

    @property
    def is_plain(self) -> bool:
        """Whether its update is just w ← w + α·x·δ."""
        return self.optimiser is OPTIMISERS["plain"] and not self.penalties

    @property
    def counts_mistakes(self) -> bool:
        """Whether its error is the share of rows that are wrong."""
        return self.loss is None

    @cached_property
    def is_linear(self) -> bool:
        return self.h == Z and not self.is_surface

    @cached_property
    def has_plain_delta(self) -> bool:
        """Whether δ is just f − h."""
        return self.delta == apply("-", F, H)

    @property
    def is_least_squares(self) -> bool:
        """Whether it is one linear unit, with the lecture's δ."""
        return self.is_linear and self.has_plain_delta and self.layout.is_single

    @cached_property
    def takes_fixed_steps(self) -> bool:
        """Whether, like a perceptron, it needs no small α to be stable."""
        if self.rule:
            return self.rule.goal != "minimum"
        return not self.is_surface and self.has_whole_delta

    @property
    def is_like_perceptron(self) -> bool:
        """Whether it takes fixed steps, with no penalty that would give it a minimum to seek."""
        return self.takes_fixed_steps and not self.penalties

    @cached_property
    def descended_loss(self) -> Formula | None:
        """The loss that δ is the slope of, if one is known. A perceptron's is the hinge loss."""
        if self.rule and not self.loss:
            return parse(HINGES[self.rule], (*LOSS_NAMES, "low")) if self.rule in HINGES else None
        return self.loss if self.loss_slope else None

    @cached_property
    def gives_probability(self) -> bool:
        return self.h in (parse_h("sigmoid(z)"), parse_h("softmax(z)"))

    @property
    def has_log_loss(self) -> bool:
        """Whether it has the δ of log loss, which for a sigmoid or a softmax is f − h."""
        return self.gives_probability and self.has_plain_delta

    @property
    def is_bounded(self) -> bool:
        """Whether h only ever comes near to the labels, as a sigmoid does."""
        return self.gives_probability or self.h == parse_h("tanh(z)")

    @cached_property
    def has_discrete_h(self) -> bool:
        """Whether h is always a whole number, as a threshold's is."""
        return is_whole(self.h, set())

    @cached_property
    def has_ties(self) -> bool:
        """Whether it matters if z is exactly on a boundary, or just beside it."""
        return bool(operators_in(self.h, self.delta) & (JUMPS | CORNERS))

    @cached_property
    def has_whole_delta(self) -> bool:
        """Whether δ is always a whole number, given that f is."""
        return is_whole(self.delta, {"f", "h"} if self.has_discrete_h else {"f"})

    @cached_property
    def memories(self) -> tuple[str, ...]:
        """The names that the update keeps for each weight, such as momentum's v."""
        return tuple(dict.fromkeys(name for name, _ in self.update if name != "w"))

    @cached_property
    def update_names(self) -> set[str]:
        return names_in(*(value for _, value in self.update))

    def push(self, gain: Formula, is_bias: bool) -> Formula:
        """The push on a weight: `gain` less any penalty. That is x·δ, or a batch's sum or mean."""
        if is_bias:
            return gain
        for name in self.penalties:
            gain = apply("-", gain, parse(PENALTIES[name], ("w", name)))
        return gain

    def update_of(self, push: Formula, is_bias: bool) -> list[Assignment]:
        """The update of one weight, with this formula in place of the name `push`."""
        known: dict[Formula, Formula] = {Name("push"): push, Name("bias"): ONE if is_bias else ZERO}
        first = []
        if "w" in names_in(push) and any(name == "w" for name, _ in self.update[:-1]):
            # w changes before the last assignment, so the push is worked out once, in advance.
            first = [Assignment("push", known.pop(Name("push")))]
        return first + [Assignment(name, replaced(value, known)) for name, value in self.update]

    @cached_property
    def rests_when_right(self) -> bool:
        """Whether a δ of 0 changes nothing. With a penalty or a memory it does."""
        still = [(name, with_values(value, {"push": 0, "delta": 0})) for name, value in self.update]
        return still == [("w", W)] and not self.penalties
