"""A learner's rule in symbols, written from the formulas that run."""

from typing import NamedTuple

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.updates import GAIN
from perceptron_lab.formulas.derivative import derivative
from perceptron_lab.formulas.notation import LATEX, TEXT, Notation, symbol, written
from perceptron_lab.formulas.tree import (
    ZERO,
    Assignment,
    Formula,
    Name,
    Operation,
    apply,
    names_in,
    replaced,
)
from perceptron_lab.rules.learner import X_DELTA, Learner, Z, slope_of
from perceptron_lab.text import exact, number

DELTA = Name("delta")

SIGMOID_IN_FULL = "σ(z) = 1/(1 + exp(−z))"
H_IN_FULL = {
    "argmax": "1 for the unit with the greatest z (the first, on a tie), and 0 for the others",
    "softmax": "exp(z) / Σ exp(z) over the units",
    "sigmoid": SIGMOID_IN_FULL,
}
THRESHOLDS = {  # by the tie rule
    "positive": "1 if z ≥ 0, else {low}",
    "negative": "1 if z > 0, else {low}",
    "mistake": "1 if z > 0, and {low} if z < 0; at z = 0 take the h that is wrong",
}


class Phrases(NamedTuple):
    """The parts of a rule that are no formula, in one notation."""

    arrow: str
    separator: str
    condition: str
    error: str
    own_count: str
    downhill: str
    sum: str
    mean: str


TEXT_PHRASES = Phrases(
    arrow="←",
    separator="; ",
    condition="if %s: ",
    error="(f(x) − h(x))",
    own_count="w_row",
    downhill="(−∂Loss/∂w_j)",
    sum="Σ",
    mean="mean",
)
LATEX_PHRASES = Phrases(
    arrow=r"\leftarrow",
    separator=r";\; ",
    condition=r"\mathrm{if}\; %s:\; ",
    error="(f(x) - h(x))",
    own_count=r"w_{\mathrm{row}}",
    downhill=r"(-\partial L / \partial w_j)",
    sum=r"\sum",
    mean=r"\mathrm{mean}\;",
)


def in_symbols(setup: Setup, formula: Formula, notation: Notation = TEXT) -> str:
    """Write one of the learner's formulas. A margin is shown as its number, as textbooks do."""
    margin = exact(setup.settings.margin) if notation is TEXT else setup.settings.margin
    return written(formula, {"margin": margin}, notation=notation)


def short_delta(setup: Setup) -> tuple[Formula, Formula | None]:
    """Return what to write for δ in a plain update, and any condition to put before the update.

    So the signed rule reads “if f·z ≤ 0: w ← w + α·x·f”. A longer δ stays as its symbol.
    """
    match setup.learner.delta:
        case Operation("if", (condition, Name() as value, otherwise)):
            if otherwise == ZERO and setup.settings.batch == 1:
                return value, condition
        case Name() as value:
            return value, None
    return DELTA, None


def general_update(learner: Learner, gain: Formula, brief: bool) -> list[Assignment]:
    """Return the update of any weight, with its push written out unless it is to be brief."""
    push = learner.push(gain, is_bias=False)
    if "bias" in learner.update_names:  # the name stays, since the formula is for biases too
        return [Assignment(n, replaced(v, {Name("push"): push})) for n, v in learner.update]
    return list(learner.update) if brief else learner.update_of(push, is_bias=False)


def rule_formula(setup: Setup, notation: Notation = TEXT, brief: bool = False) -> str:
    """Write the update of w_j. A short δ is written out; `brief` leaves the push as a word."""
    learner, settings = setup.learner, setup.settings
    phrases = LATEX_PHRASES if notation is LATEX else TEXT_PHRASES
    names = {name: f"{symbol(name, notation)}_j" for name in ("w", "x", *learner.memories)}

    delta: Formula = DELTA
    condition = None
    if learner.layout.is_single and learner.is_plain:
        delta, condition = short_delta(setup)
        if learner.has_plain_delta and not learner.is_surface:
            names["delta"] = phrases.error

    gain = replaced(X_DELTA, {DELTA: delta})
    if learner.kernel and learner.is_plain and settings.batch == 1:  # only the row's own count
        gain, names["w"] = delta, phrases.own_count
    elif learner.is_surface:
        gain, names[GAIN.name] = GAIN, phrases.downhill
    elif settings.batch != 1:
        operator = phrases.mean if settings.mean else phrases.sum
        total = f"{operator} {written(gain, names, notation=notation)}"
        gain, names[GAIN.name] = GAIN, total if learner.is_plain else f"({total})"

    rule = phrases.separator.join(
        f"{names.get(name, name)} {phrases.arrow} {written(value, names, notation=notation)}"
        for name, value in general_update(learner, gain, brief)
    )
    if bracketed := names.get(GAIN.name):  # a function has brackets of its own
        rule = rule.replace(f"({bracketed})", bracketed) if bracketed[0] == "(" else rule
    if condition is None:
        return rule
    return phrases.condition % in_symbols(setup, condition, notation) + rule


def h_text(setup: Setup) -> str:
    """Write “h = …”, with a threshold, a sigmoid or the like spelt out."""
    h = setup.learner.h
    if h == apply("threshold", Z):
        return "h = " + THRESHOLDS[setup.settings.tie].format(low=number(setup.low))
    if isinstance(h, Operation) and h.operands == (Z,) and h.operator in H_IN_FULL:
        return f"h = {H_IN_FULL[h.operator]}"
    return f"h = {in_symbols(setup, h)}"


def hypothesis_text(setup: Setup) -> str:
    """Say what z, h and δ are."""
    learner, settings = setup.learner, setup.settings
    if learner.is_surface and learner.loss:
        return f"Loss = {written(learner.loss)}. Each step moves the weights against its gradient."
    h, delta = h_text(setup), in_symbols(setup, learner.delta)
    z = "z = Σ w_j·x_j."
    if learner.kernel:
        z = (
            f"z = w₀·x₀ + Σ w_i·K(row i, x), where K = {written(learner.kernel)}. An update "
            "reaches only w₀ and the row's own count. That is w_row, and its input is 1."
        )
    if learner.hidden:
        g = "σ" if settings.activation == "sigmoid" else settings.activation
        return (
            f"{z} An output has {h} and δ = {delta}. A hidden unit gives {g}(z), and has "
            f"δ = {g}′(z)·Σ w·δ over the layer above."
        )
    if "δ" not in rule_formula(setup):
        return f"{z} {h}."
    text = f"{z} {h}, and δ = {delta}."
    if settings.classes:
        text += f" A unit's f is 1 for its own class, else {number(setup.low)}."
    return text


def derivation(setup: Setup) -> list[tuple[str, str]]:
    """Derive the update from a typed loss. Each line is a left side, with its sign, and a right."""
    learner, loss = setup.learner, setup.learner.loss
    if not (setup.settings.has_typed_loss and loss):
        return []
    lines = [("w_j ←", "w_j − α·∂Loss/∂w_j"), ("Loss =", written(loss))]
    if learner.is_surface:
        for j, slope in enumerate(learner.gradient, 1):
            lines.append((f"∂Loss/∂{symbol(f'w{j}')} =", written(slope)))
        return lines

    # The loss may depend on z through h, or directly, or in both ways.
    chains = {"h": "∂Loss/∂h·∂h/∂z", "z": "∂Loss/∂z"}
    used = [name for name in chains if name in names_in(loss)] or ["z"]
    by_z = chains[used[0]] if len(used) == 1 else f"({' + '.join(chains.values())})"
    lines.append(("∂Loss/∂w_j =", f"{by_z}·∂z/∂w_j"))
    lines += [(f"∂Loss/∂{name} =", written(derivative(loss, name))) for name in used]
    if "h" in used:
        lines.append(("∂h/∂z =", f"{written(slope_of(learner.h))}, since h = {written(learner.h)}"))
    lines.append(("∂z/∂w_j =", "x_j"))
    lines.append(("δ =", f"−{by_z} = {written(learner.delta)}"))
    change = apply("*", apply("*", Name("alpha"), Name("x_j")), learner.delta)
    lines.append(("w_j ←", written(apply("+", Name("w_j"), change))))
    return lines
