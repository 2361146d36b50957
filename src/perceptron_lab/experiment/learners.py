"""The learner that the settings describe: a built-in rule, with any typed formulas in its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from perceptron_lab import limits
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.settings import Settings
from perceptron_lab.formulas.parsing import parse, parse_update
from perceptron_lab.formulas.tree import Assignment, Formula, depth, names_in, size
from perceptron_lab.rules import learner as learners
from perceptron_lab.rules.layout import Layout
from perceptron_lab.rules.learner import Learner, Z, delta_from, formulas_of, is_joint, parse_h
from perceptron_lab.rules.optimisers import OPTIMISERS
from perceptron_lab.rules.rules import ACTIVATIONS, PENALTIES, RULES, SQUARED, Rule

LARGEST_DERIVATIVE, DEEPEST_DERIVATIVE = 1000, 60  # operations, and levels


@contextmanager
def naming_option(option: str) -> Iterator[None]:
    """Put the option's name in front of any error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None


def base_rule(settings: Settings) -> Rule:
    """The built-in rule that typed formulas change."""
    name = settings.output if settings.rule == "network" else settings.rule
    if name == "perceptron" and settings.classes:
        return RULES["argmax"]
    if name == "sigmoid" and settings.loss == "log":
        joint = settings.classes and settings.rule == "sigmoid"
        return RULES["softmax" if joint else "logistic"]
    return RULES["linear" if name in (None, "surface") else str(name)]


def update_names(settings: Settings) -> tuple[str, ...]:
    """The names that a typed update may use. In a batch there is no one example to name."""
    if settings.batch != 1 or settings.rule == "surface":
        return learners.UPDATE_NAMES
    own = (name for name in learners.EXAMPLE_NAMES if name != "f" or settings.rule != "network")
    return (*learners.UPDATE_NAMES, *own)


def update_of(settings: Settings) -> tuple[Assignment, ...]:
    if not settings.update:
        return learners.parse_optimiser(OPTIMISERS[settings.optimiser])
    with naming_option("update"):
        reserved = (*learners.EXAMPLE_NAMES, "xx", "low", "on_tie")
        return tuple(parse_update(settings.update, update_names(settings), reserved))


def check_derivative(formula: Formula) -> None:
    if size(formula) > LARGEST_DERIVATIVE or depth(formula) > DEEPEST_DERIVATIVE:
        raise InputError("its derivative is too long to work with. Make the formula simpler.")


def surface_of(settings: Settings, plain: Learner) -> Learner:
    """A learner with no data, whose loss is a formula of w1, w2 and so on."""
    names = [f"w{j + 1}" for j in range(limits.SURFACE_WEIGHTS)]
    with naming_option("loss"):
        loss = parse(settings.loss, [*names, *learners.SETTINGS], "loss")
        if not (used := [j + 1 for j, name in enumerate(names) if name in names_in(loss)]):
            raise InputError("a surface's loss must use w1, w2 and so on, as in w1^2 + 4*w2^2.")
        count = max(max(used), min(len(settings.weights), len(names)))
        learner = replace(plain, layout=Layout((count, 1), has_bias=False), loss=loss, loss_slope=1)
        for slope in learner.gradient:
            check_derivative(slope)
    return learner


def with_typed_output(settings: Settings, learner: Learner, base: Rule) -> Learner:
    """The learner with any h, δ and loss that were typed, and with what follows from them."""
    with naming_option("h"):
        h = parse_h(settings.h) if settings.h else learner.h
        if is_joint(h) and not settings.classes:
            raise InputError(f"{settings.h} compares a unit for each class. Give --classes all.")
    if settings.has_typed_loss:
        if settings.delta:
            raise InputError("--delta and --loss both say what δ is. Give one.")
        with naming_option("loss"):
            loss = parse(settings.loss, learners.LOSS_NAMES, "loss")
            if is_joint(h) and "h" in names_in(loss):
                raise InputError("this h depends on every unit's z. Type --h or --delta too.")
            delta = delta_from(loss, h)
            check_derivative(delta)
        return replace(learner, h=h, delta=delta, loss=loss, loss_slope=1)
    learner = replace(learner, h=h)
    if settings.delta:
        with naming_option("delta"):
            learner = replace(learner, delta=parse(settings.delta, learners.DELTA_NAMES, "delta"))
    elif learner.loss and formulas_of(base)[0] not in (h, Z) and not is_joint(h):
        with naming_option("h"):  # this rule's δ has the slope of h in it
            delta = delta_from(learner.loss, h, base.slope)
            check_derivative(delta)
        return replace(learner, delta=delta)
    if rule := learner.rule:
        return replace(learner, loss=loss_of(rule), loss_slope=rule.slope)
    # δ is the slope of no known loss, so the error is measured in one of the two usual ways.
    if settings.labels and (learner.has_discrete_h or not (base.loss or settings.h)):
        return replace(learner, loss=None, loss_slope=None)
    return replace(learner, loss=parse(SQUARED, learners.LOSS_NAMES), loss_slope=None)


def loss_of(rule: Rule) -> Formula | None:
    return parse(rule.loss, learners.LOSS_NAMES) if rule.loss else None


def learner_for(settings: Settings, data: Dataset) -> Learner:
    """The learner that these settings describe, with a layout that fits the data."""
    outputs = len(settings.classes or data.targets)
    if settings.kernel and len(data) > limits.KERNEL_ROWS:
        raise InputError(
            f"--kernel: {len(data):,} rows is past the limit of {limits.KERNEL_ROWS:,}."
        )
    with naming_option("kernel"):
        kernel = parse(settings.kernel, learners.KERNEL_NAMES, "k") if settings.kernel else None
    base = base_rule(settings)
    learner = Learner(
        Layout((len(data) if kernel else len(data.terms), *settings.hidden, outputs)),
        *formulas_of(base),
        update=update_of(settings),
        loss=loss_of(base),
        loss_slope=base.slope,
        penalties=tuple(name for name in PENALTIES if getattr(settings, name)),
        hidden=parse_h(ACTIVATIONS[settings.activation]) if settings.hidden else None,
        kernel=kernel,
        averaged=settings.average,
    )
    if settings.rule == "surface":
        return surface_of(settings, learner)
    return with_typed_output(settings, learner, base)
