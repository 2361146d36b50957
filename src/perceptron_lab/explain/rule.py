"""A learner's rule in symbols, written from the formulas that run."""

from perceptron_lab.experiment.setup import Setup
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
from perceptron_lab.rules.learner import H, Z, slope_of
from perceptron_lab.text import exact, number

DELTA = Name("delta")
WORDS = {
    "argmax": "h = 1 for the unit with the greatest z (the first, on a tie), and 0 for the others",
    "softmax": "h = exp(z) / Σ exp(z) over the units",
    "sigmoid": "h = σ(z) = 1/(1 + exp(−z))",
}


def in_symbols(setup: Setup, formula: Formula, notation: Notation = TEXT) -> str:
    """A margin is shown as its number, as textbooks do."""
    margin = exact(setup.settings.margin) if notation is TEXT else setup.settings.margin
    return written(formula, {"margin": margin}, notation=notation)


def rule_formula(setup: Setup, notation: Notation = TEXT, brief: bool = False) -> str:
    """The update of w_j. A short δ is written out in it; `brief` leaves the push as a word."""
    learner, settings, latex = setup.learner, setup.settings, notation is LATEX
    names = {name: f"{symbol(name, notation)}_j" for name in ("w", "x", *learner.memories)}
    delta, condition = DELTA, ""
    if learner.layout.is_single and learner.is_plain:
        match learner.delta:
            case Operation("if", (test, Name() as value, otherwise)) if otherwise == ZERO:
                if settings.batch == 1:
                    when = in_symbols(setup, test, notation)
                    delta, condition = (
                        value,
                        rf"\mathrm{{if}}\; {when}:\; " if latex else f"if {when}: ",
                    )
            case Name() as value:
                delta = value
            case _ if learner.has_plain_delta and not learner.is_surface:
                names["delta"] = "(f(x) - h(x))" if latex else "(f(x) − h(x))"
    gain: Formula = apply("*", Name("x"), delta)
    if learner.kernel and learner.is_plain and settings.batch == 1:  # only the row's own count
        gain, names["w"] = delta, r"w_{\mathrm{row}}" if latex else "w_row"
    elif learner.is_surface:
        slope = r"\partial L / \partial w_j" if latex else "∂Loss/∂w_j"
        gain, names["gain"] = Name("gain"), f"({'-' if latex else '−'}{slope})"
    elif settings.batch != 1:
        words = (r"\mathrm{mean}\;", r"\sum") if latex else ("mean", "Σ")
        total = f"{words[not settings.mean]} {written(gain, names, notation=notation)}"
        gain, names["gain"] = Name("gain"), total if learner.is_plain else f"({total})"
    update = learner.update if brief else learner.update_of(learner.push(gain, False), False)
    if "bias" in learner.update_names:
        update = [
            Assignment(n, replaced(v, {Name("push"): learner.push(gain, False)}))
            for n, v in learner.update
        ]
    arrow = r"\leftarrow" if latex else "←"
    steps = (f"{names.get(n, n)} {arrow} {written(v, names, notation=notation)}" for n, v in update)
    return condition + (r";\; " if latex else "; ").join(steps)


def h_text(setup: Setup) -> str:
    h, low = setup.learner.h, number(setup.low)
    if h == apply("threshold", Z):
        return {
            "positive": f"h = 1 if z ≥ 0, else {low}",
            "negative": f"h = 1 if z > 0, else {low}",
            "mistake": f"h = 1 if z > 0, and {low} if z < 0; at z = 0 take the h that is wrong",
        }[setup.settings.tie]
    named = isinstance(h, Operation) and h.operands == (Z,) and WORDS.get(h.operator)
    return named or f"h = {in_symbols(setup, h)}"


def hypothesis_text(setup: Setup) -> str:
    """What z, h and δ are."""
    learner = setup.learner
    if learner.is_surface and learner.loss:
        return f"Loss = {written(learner.loss)}. Each step moves the weights against its gradient."
    z, h, delta = "z = Σ w_j·x_j.", h_text(setup), in_symbols(setup, learner.delta)
    if learner.kernel:
        z = (
            f"z = w₀·x₀ + Σ w_i·K(row i, x), where K = {written(learner.kernel)}. An update "
            "reaches only w₀ and the row's own count. That is w_row, and its input is 1."
        )
    if learner.hidden:
        g = "σ" if setup.settings.activation == "sigmoid" else setup.settings.activation
        return (
            f"{z} An output has {h} and δ = {delta}. A hidden unit gives {g}(z), and has "
            f"δ = {g}′(z)·Σ w·δ over the layer above."
        )
    each = (
        f" A unit's f is 1 for its own class, else {number(setup.low)}."
        if setup.settings.classes
        else ""
    )
    if "δ" in rule_formula(setup):
        return f"{z} {h}, and δ = {delta}.{each}"
    return f"{z} {h}."


def derivation(setup: Setup) -> list[tuple[str, str]]:
    """From a typed loss to its update, as the two sides of each equation."""
    learner, loss = setup.learner, setup.learner.loss
    if not (setup.settings.has_typed_loss and loss):
        return []
    lines = [("w_j ←", "w_j − α·∂Loss/∂w_j"), ("Loss =", written(loss))]
    if learner.is_surface:
        slopes = enumerate(learner.gradient, 1)
        return lines + [(f"∂Loss/∂{symbol(f'w{j}')} =", written(slope)) for j, slope in slopes]
    chain = {"h": "∂Loss/∂h·∂h/∂z", "z": "∂Loss/∂z"}
    used = [name for name in chain if name in names_in(loss)] or ["z"]
    through = chain[used[0]] if len(used) == 1 else f"({' + '.join(chain.values())})"
    lines.append(("∂Loss/∂w_j =", f"{through}·∂z/∂w_j"))
    lines += [(f"∂Loss/∂{name} =", written(derivative(loss, name))) for name in used]
    if "h" in used:
        slope = written(slope_of(learner.h))
        lines.append(
            ("∂h/∂z =", f"{slope}, since h = {written(learner.h)}" if learner.h != H else slope)
        )
    minus = f"−{through}"
    lines += [("∂z/∂w_j =", "x_j"), ("δ =", f"{minus} = {written(learner.delta)}")]
    update = apply(
        "+", Name("w_j"), apply("*", apply("*", Name("alpha"), Name("x_j")), learner.delta)
    )
    return [*lines, ("w_j ←", written(update))]
