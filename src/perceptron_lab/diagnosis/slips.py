"""The slips that students make, and the conventions in which books differ.

Each is a small change to the learner's own formulas, settings or loop. So it is right for any rule.
The conventions come first here, then the slips stage by stage, and last the lists that are used.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron_lab.diagnosis import loops
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.updates import ERROR
from perceptron_lab.formulas.algebra import tidy
from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.tree import (
    Assignment,
    Formula,
    Name,
    Number,
    Operation,
    apply,
    factors,
    names_in,
    operators_in,
    product,
    replaced,
)
from perceptron_lab.rules.learner import F, Learner, Z, delta_from, is_joint, parse_h, slope_of
from perceptron_lab.text import number
from perceptron_lab.training.step_source import StepSource

# The names of slips that are made in several ways, or that other modules look for.
SIGN = "sign reversed"
TIE = "tie the other way"
FLOATING_TIE = "floating-point tie"
NEVER_CLEARED = "sum never cleared"
SLOPE_FORGOTTEN = "slope forgotten"
SLOPE_AT_H = "slope taken at h"
NEEDLESS_UPDATE = "needless update"
NO_UPDATE = "no update"

FORWARD = ("z", "h")  # the quantities of the forward pass
PUSH = Name("push")
SIGMOID = parse_h("sigmoid(z)")


@dataclass(frozen=True, eq=False)
class Slip:
    """One way in which a student's work may differ from ours."""

    name: str  # a few words, by which a class's slips are counted
    words: str  # what to tell the student
    setup: Setup  # what they did, in effect
    writer: type[StepSource] = StepSource  # the shape of their loop
    options: Mapping[str, Any] = field(default_factory=dict)  # the settings that do the same
    is_convention: bool = False  # it is no mistake, in a course that does so
    only: tuple[str, ...] = ()  # the quantities that its words are about, if not all

    def bears_on(self, quantity: str) -> bool:
        return not self.only or quantity in self.only


def one_of_each(found: list[Slip]) -> list[Slip]:
    """Keep the first slip with each name."""
    first: dict[str, Slip] = {}
    for slip in found:
        first.setdefault(slip.name, slip)
    return list(first.values())


def with_formulas(setup: Setup, **changes: Any) -> Setup:
    """Return the setup with some parts of its learner changed, such as h or delta."""
    return replace(setup, learner=replace(setup.learner, **changes))


def update_with(learner: Learner, name: Name, formula: Formula) -> tuple[Assignment, ...]:
    """Return the learner's update, with the formula in place of the name."""
    return tuple(Assignment(n, replaced(value, {name: formula})) for n, value in learner.update)


def by_settings(name: str, words: str, setup: Setup, **options: Any) -> Slip:
    """Make a slip that gives the same numbers as other settings do."""
    changed = setup.with_settings(**options)
    if "labels" in options or "x0" in options:  # these are written into the examples
        changed = changed.with_data(changed.data)
    return Slip(name, words, changed, options=options)


def convention(name: str, words: str, setup: Setup, **options: Any) -> Slip:
    """Make a difference of settings that is no mistake."""
    return replace(by_settings(name, words, setup, **options), is_convention=True)


def has_threshold(setup: Setup) -> bool:
    return "threshold" in operators_in(setup.learner.h)


def other_labels(setup: Setup) -> str:
    return "01" if setup.low else "pm1"


def tie_conventions(setup: Setup) -> Iterator[Slip]:
    if not has_threshold(setup):
        return
    meaning = {"positive": "h = 1", "negative": f"h = {number(setup.low)}", "mistake": "a mistake"}
    here = setup.settings.tie
    words = f"You took the tie the other way: here z = 0 counts as {meaning[here]}."
    for tie in meaning:
        if tie != here:
            yield convention(TIE, words, setup, tie=tie)


def step_size_conventions(setup: Setup) -> Iterator[Slip]:
    alpha, learner = setup.settings.alpha, setup.learner
    twice, half = "That is twice the step, a factor of 2.", "That is half the step, a factor of 2."
    if learner.loss_slope == 2 and learner.loss:
        twice = "That is twice the step: here the derivative's 2, a factor of 2, is part of α."
    if has_threshold(setup) and setup.low:
        half = "That is half the step, a factor of 2: with ±1 labels, f − h is ±2."
    yield convention("factor of 2", twice, setup, alpha=2 * alpha)
    yield convention("factor of 2", half, setup, alpha=alpha / 2)


def label_conventions(setup: Setup) -> Iterator[Slip]:
    if not setup.has_two_classes or not (has_threshold(setup) or setup.learner.is_linear):
        return
    words = f"The labels here are {number(setup.low)} and 1."
    if has_threshold(setup) and setup.low:
        words += " With 0/1 labels, each update is half the step."
    elif has_threshold(setup):
        words += " An update is twice the step if you work as with ±1 labels."
    yield convention("other labels", words, setup, labels=other_labels(setup))


def bias_conventions(setup: Setup) -> Iterator[Slip]:
    x0 = setup.settings.x0
    if setup.learner.is_surface or not x0:
        return
    words = f"Here the bias input x₀ is {number(x0)}. "
    words += "You took w₀ as a threshold, to subtract." if x0 > 0 else "You took it as 1."
    yield convention("bias as a threshold", words, setup, x0=-x0)


def output_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips in finding z and h."""
    learner = setup.learner
    if setup.settings.x0:
        words = "You left the bias out: z includes w₀·x₀."
        yield replace(by_settings("bias left out", words, setup, x0=0), only=FORWARD)

    words = "That is z in place of h: pass z through the unit first."
    if learner.has_discrete_h:
        yield Slip("no threshold", f"There is no threshold. {words}", with_formulas(setup, h=Z))
    elif not learner.is_linear:
        yield Slip("z in place of h", words, with_formulas(setup, h=Z))
    if learner.hidden:
        yield Slip("z in place of h", words, with_formulas(setup, hidden=Z))

    words = "The sign is reversed inside the sigmoid: h = 1/(1 + exp(−z))."
    mirrored = parse_h("sigmoid(-z)")
    if learner.h == SIGMOID:
        yield Slip("sigmoid reversed", words, with_formulas(setup, h=mirrored), only=FORWARD)
    if learner.hidden == SIGMOID:
        yield Slip("sigmoid reversed", words, with_formulas(setup, hidden=mirrored), only=FORWARD)
    if learner.h == SIGMOID:
        rounded = with_formulas(setup, h=parse_h("threshold(z)"))
        yield Slip("h rounded", "A sigmoid's h is not rounded to 0 or 1.", rounded)

    if has_threshold(setup) and setup.has_two_classes:
        words = f"Your f and h have different labels. Both must be {number(setup.low)} or 1."
        # This changes h, but not the examples' f.
        mixed = setup.with_settings(labels=other_labels(setup))
        yield Slip("labels mixed", words, mixed, only=("delta", "sums", "w"))


def without_slope(learner: Learner) -> Formula | None:
    """Return δ without its factor ∂h/∂z, or None if it has no such factor."""
    if is_joint(learner.h) or learner.is_linear or learner.has_discrete_h:
        return None
    numerator, denominator = factors(learner.delta)
    slope, _ = factors(slope_of(learner.h))
    if all(factor in numerator for factor in slope):
        return product([factor for factor in numerator if factor not in slope], denominator)
    if learner.loss and learner.loss_slope and not learner.has_plain_delta:
        return delta_from(learner.loss, Z, learner.loss_slope)
    return None


def slope_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips in a unit's slope, ∂h/∂z."""
    learner = setup.learner
    at_h_words = "You took the slope at h. It is taken at z: do not pass h through the unit again."
    forgotten = taken_at_h = setup  # with the slip in the output units, if they have a slope
    if bare := without_slope(learner):
        forgotten = with_formulas(setup, delta=bare)
        taken_at_h = with_formulas(setup, delta=apply("*", bare, loops.slope_at_output(learner.h)))
        whose = "the sigmoid's" if learner.gives_probability else "the unit's"
        words = f"You left out {whose} slope, {written(slope_of(learner.h))}."
        is_log_loss = learner.gives_probability and not setup.settings.is_typed
        yield Slip(
            SLOPE_FORGOTTEN, words, forgotten, options={"loss": "log"} if is_log_loss else {}
        )
        yield Slip(SLOPE_AT_H, at_h_words, taken_at_h)
    elif learner.gives_probability and learner.has_plain_delta:
        sloped = with_formulas(setup, delta=apply("*", learner.delta, slope_of(SIGMOID)))
        yield Slip("slope with log loss", "With log loss, δ has no slope h·(1 − h).", sloped)
    if learner.hidden:
        words = f"You left out a hidden unit's slope, {written(slope_of(learner.hidden))}."
        yield Slip(SLOPE_FORGOTTEN, words, setup, loops.WithoutHiddenSlope)
        words = "You left out every unit's slope."
        yield Slip(SLOPE_FORGOTTEN, words, forgotten, loops.WithoutHiddenSlope)
        yield Slip(SLOPE_AT_H, at_h_words, taken_at_h, loops.HiddenSlopeAtOutput)


def delta_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips in finding δ."""
    learner = setup.learner
    numerator, _ = factors(learner.delta)
    order = ", with f first" if ERROR in numerator else ""
    words = f"The sign is reversed: δ is {written(learner.delta)}{order}, and the step is added."
    yield Slip(SIGN, words, with_formulas(setup, delta=tidy("negative", learner.delta)))
    yield from slope_slips(setup)
    match learner.delta:
        case Operation("if", (Operation("<=", sides) as condition, then, otherwise)):
            strict = with_formulas(setup, delta=apply("if", apply("<", *sides), then, otherwise))
            words = f"You took the tie the other way: here {written(condition)} updates."
            yield Slip(TIE, words, strict)
    if learner.hidden and not setup.problem.batched:
        words = "Your hidden δs come from weights that were already updated. Find every δ first."
        yield Slip("weights updated too early", words, setup, loops.UpdatesOnTheWayBack)


def step_size_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips in α, or in the direction of the step."""
    learner, alpha, decay = setup.learner, setup.settings.alpha, setup.settings.decay
    if learner.has_plain_delta and not learner.is_surface:
        words = "The sign is reversed: the step is added to each weight, with f first in f − h."
    else:
        words = "The sign is reversed: you moved each weight the wrong way."
    yield Slip(SIGN, words, setup.with_settings(alpha=-alpha))
    words = f"You forgot α, which is {number(alpha)}{' at first' if decay else ''}."
    yield Slip("α forgotten", words, setup.with_settings(alpha=1.0, decay=0.0))
    if decay:
        words = f"α has decayed: it is α·C/(C + t) after t updates, with C = {number(decay)}."
        yield by_settings("decay forgotten", words, setup, decay=0.0)


def optimiser_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips in a penalty or a memory."""
    learner = setup.learner
    for penalty in learner.penalties:
        words = f"You left out the {penalty.upper()} penalty."
        yield by_settings("penalty forgotten", words, setup, **{penalty: 0.0})
    if learner.penalties and learner.layout.has_bias:
        update = update_with(learner, PUSH, learner.push(PUSH, is_bias=False))
        penalised = with_formulas(setup, update=update, penalties=())
        yield Slip("bias penalised", "The penalty is not taken from a bias.", penalised)
    for memory in learner.memories:
        update = (Assignment(memory, Number(0.0)), *learner.update)
        words = f"You started {memory} from 0 again. It is kept from one update to the next."
        yield Slip("memory forgotten", words, with_formulas(setup, update=update))
    if "t" in learner.update_names and learner.optimiser:
        update = update_with(learner, Name("t"), Number(1e6))  # by when β^t is 0
        words = "You left out the corrections 1 − β^t."
        yield Slip("correction forgotten", words, with_formulas(setup, update=update))


def batch_slips(setup: Setup) -> Iterator[Slip]:
    if setup.settings.mean:
        words = "You took the sum. For the mean, divide by the number of examples in the batch."
        yield by_settings("sum for mean", words, setup, mean=False)
    else:
        yield by_settings("mean for sum", "You took the mean, but this run sums.", setup, mean=True)
    kept = Name("all sums")  # a memory, to which each batch's push is added
    update = (
        Assignment(kept.name, apply("+", kept, PUSH)),
        *update_with(setup.learner, PUSH, kept),
    )
    words = "The sum is never cleared. Each batch starts again from 0."
    yield Slip(NEVER_CLEARED, words, with_formulas(setup, update=update))


def input_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips in how an example reaches the weights."""
    if setup.settings.fixed_bias:
        words = "The bias is fixed in this run."
        yield by_settings("fixed bias moved", words, setup, fixed_bias=False)
    else:
        words = (
            "The bias is never updated. You left the bias out: w₀ learns too, with its input x₀."
        )
        yield by_settings("bias not updated", words, setup, fixed_bias=True)
    words = "You left out x_j: each weight's change is multiplied by its own input."
    yield Slip("x_j forgotten", words, setup, loops.WithoutInputs)
    if setup.problem.batched:
        yield from batch_slips(setup)
    if setup.layout.is_single:
        words = (
            "h is worked out again inside the loop over the weights, after some have changed. "
            "Find h once, before any weight changes."
        )
        writers: list[type[StepSource]] = [loops.SumsForEachWeight]
        if not setup.problem.batched:
            writers = [loops.OutputForEachWeight, loops.OutputForEachWeightBiasLast]
        for writer in writers:
            yield Slip("h worked out again", words, setup, writer, only=("w",))


def unchanging(setup: Setup) -> Setup:
    """Return the setup with an update that keeps up its memories, but moves no weight."""
    of_memories = (line for line in setup.learner.update if line.name != "w")
    return with_formulas(setup, update=(*of_memories, Assignment("w", Name("w"))))


def common_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips that a person and a program can both make, the likeliest first."""
    has_examples = not setup.learner.is_surface
    if has_examples:
        yield from delta_slips(setup)
    yield from step_size_slips(setup)
    yield from optimiser_slips(setup)
    if has_examples:
        yield from input_slips(setup)
        yield from output_slips(setup)


def program_slips(setup: Setup) -> Iterator[Slip]:
    """Yield the slips that a program can make."""
    words = "Your weights never change. Is the update stored, and in an array of real numbers?"
    yield Slip(NO_UPDATE, words, unchanging(setup))
    if setup.learner.has_ties and setup.layout.is_single:
        words = (
            "This is a floating-point tie, and your rule is right. On paper z is exactly 0 here, "
            "but rounding leaves a tiny number that falls on the other side. Round z, say to 9 "
            "decimals, before you compare it."
        )
        for writer in loops.PLAIN_FLOATS:
            yield Slip(FLOATING_TIE, words, setup, writer)
    yield from common_slips(setup)
    if setup.learner.counts_mistakes and "f" in names_in(setup.learner.delta):
        words = "You update on every example. An example that is right changes nothing."
        yield Slip(NEEDLESS_UPDATE, words, with_formulas(setup, delta=F))


def paper_slips(setup: Setup, has_delta: bool) -> Iterator[Slip]:
    """Yield the slips of one step by hand. `has_delta` is whether the step's δ is other than 0."""
    yield from tie_conventions(setup)
    if setup.learner.counts_mistakes and not has_delta:
        words = "This example was right: δ = 0, so it adds nothing."
        for size in (1.0, -1.0, 2.0, -2.0):  # what f − h is on a mistake, with either labels
            yield Slip(NEEDLESS_UPDATE, words, with_formulas(setup, delta=Number(size)))
    yield from common_slips(setup)
    yield from label_conventions(setup)
    yield from step_size_conventions(setup)
    yield from bias_conventions(setup)
    if setup.problem.batched and not setup.learner.hidden:
        times_alpha = apply("*", Number(setup.settings.alpha), setup.learner.delta)
        words = "α comes in only at the batch's end."
        yield Slip("α in the sum", words, with_formulas(setup, delta=times_alpha), only=("sums",))
    words = "You left the weights as they were, but something must change here."
    yield Slip(NO_UPDATE, words, unchanging(setup), only=("w",))
