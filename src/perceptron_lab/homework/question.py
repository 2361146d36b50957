"""What a sheet asks, with a definition of every symbol that it uses."""

import re
from collections.abc import Iterator

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.mathematics import Math, Sentence, sentence
from perceptron_lab.explain.rule import in_symbols, rule_formula
from perceptron_lab.explain.symbols import sub, unit_name, weight_name
from perceptron_lab.explain.trace import passages
from perceptron_lab.formulas.notation import LATEX, TEXT, Notation, symbol
from perceptron_lab.formulas.tree import Formula, Name, apply, names_in, operators_in
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.rules.learner import Z, slope_of
from perceptron_lab.text import count, exact, listing, number

MOST_LISTED = 4  # inputs
FUNCTIONS = {
    "sigmoid": "$σ(z) = 1/(1 + exp(−z))$ is the sigmoid.",
    "sign": "$sign$ gives $1$ above zero, $−1$ below it, and $0$ at zero.",
}


def formula(setup: Setup, left: str, right: Formula) -> Math:
    """Return the equation that defines a symbol by one of the learner's formulas."""
    text, latex = in_symbols(setup, right), in_symbols(setup, right, LATEX)
    return Math(f"{left} = {text}", f"{Math(left).latex} = {latex}")


def equation(left: str, value: float) -> Math:
    return Math(f"{left} = {exact(value)}")


def list_sentence(opening: str, equations: list[Math]) -> Sentence:
    """Return a sentence such as “Take a = 1, b = 2.”"""
    slots = ", ".join("{}" for _ in equations)
    return sentence(f"{opening} {slots}.", *equations)


def task(exercise: Exercise) -> Sentence:
    setup, steps = exercise.setup, count(len(exercise.steps), "step")
    verb = "Carry out" if "descent" in setup.settings.learner else "Train a"
    order = "" if setup.learner.is_surface else " Each step takes the example that the table shows."
    return sentence(f"{verb} {setup.settings.learner} by hand, for {steps}.{order}")


def inputs(setup: Setup) -> Iterator[Sentence]:
    settings, features = setup.settings, setup.data.features
    is_one = len(features) == 1
    symbols = [sub("x", j + 1) for j in range(len(features))]
    if len(symbols) > MOST_LISTED:
        symbols = [symbols[0], "…", symbols[-1]]
    where = ""
    if features != tuple(f"x{j + 1}" for j in range(len(features))):
        where = f", in the {'column' if is_one else 'columns'} {listing(features, MOST_LISTED)}"
    if settings.scale:
        where += ", already standardised"
    opening = "An example's input is" if is_one else "An example's inputs are"
    yield sentence(opening + " {}{}.", Math(", ".join(symbols)), where)
    if settings.x0:
        fixed = " It never changes." if settings.fixed_bias else ""
        words = "The bias input is {}, and its weight $w₀$ is the bias." + fixed
        yield sentence(words, equation("x₀", settings.x0))
    else:
        yield sentence("There is no bias.")


def target(setup: Setup) -> Sentence:
    data, low = setup.data, Math(number(setup.low))
    if setup.settings.classes:
        return sentence(
            "There is an output unit for each class, in this order: {}. Its target $f$ is $1$ "
            "for its own class, and otherwise {}.",
            ", ".join(setup.settings.classes),
            low,
        )
    if not data.classes:
        return sentence("The target $f$ is the column {}.", ", ".join(data.targets))
    positive = data.classes.names[1]
    if positive == "1":
        return sentence("The target $f$ is {} or $1$.", low)
    words = "The target $f$ is $1$ where {} is {}, and otherwise {}."
    return sentence(words, data.targets[0], positive, low)


def threshold(setup: Setup) -> Sentence:
    meaning = {
        "positive": "is $1$ if $z ≥ 0$, and otherwise {}.",
        "negative": "is $1$ if $z > 0$, and otherwise {}.",
        "mistake": "is $1$ if $z > 0$, and {} if $z < 0$. At $z = 0$ it is the wrong label.",
    }[setup.settings.tie]
    what = "The output $h$" if setup.learner.h == apply("threshold", Z) else "$threshold(z)$"
    return sentence(f"{what} {meaning}", Math(number(setup.low)))


def outputs(setup: Setup) -> Iterator[Sentence]:
    learner = setup.learner
    if learner.kernel:
        yield sentence(
            "$z = w₀·x₀ + Σ w_i·K(i, x)$, over the rows $i$, where {}. Here $dot$ and $distance$ "
            "are those of row $i$ and the example. In an update, $x_j$ is $1$ for the example's "
            "own row, and $0$ for the other rows.",
            formula(setup, "K", learner.kernel),
        )
    else:
        yield sentence(
            "$z = Σ w_j·x_j$ is a unit's weighted sum, where $w_j$ is the weight of $x_j$."
        )
    if learner.h == apply("argmax", Z):
        yield sentence(
            "The output $h$ is $1$ for the unit with the greatest $z$ (the first, on a tie), "
            "and $0$ for the others."
        )
    elif learner.h == apply("softmax", Z):
        yield sentence("The output is $h = exp(z)/Σ exp(z)$, with the sum over the output units.")
    elif learner.h != apply("threshold", Z):
        yield sentence("The output is {}.", formula(setup, "h", learner.h))
    if "threshold" in operators_in(learner.h, learner.delta):
        yield threshold(setup)
    yield sentence("An output's error signal is {}.", formula(setup, "δ", learner.delta))
    if learner.layout.outputs > 1:
        yield sentence("$z₁$ and $h₁$ belong to output unit 1, $h₁.w₀$ is its $w₀$, and so on.")
    if "xx" in names_in(learner.delta):
        yield sentence("$xx = Σ x_j·x_j$, with the bias input.")


def hidden_units(setup: Setup) -> Iterator[Sentence]:
    hidden, sizes = setup.learner.hidden, setup.layout.sizes
    if not hidden:
        return
    delta = formula(setup, "δ", apply("*", slope_of(hidden), Name("Σ")))
    layers = [
        ", ".join(unit_name(sizes, layer, k + 1) for k in range(sizes[layer]))
        for layer in range(1, len(sizes))
    ]
    yield sentence(
        "The layers are {}. A unit's inputs $x_j$ are the outputs of the layer before it. "
        "$a₁.w₂$ is the weight of unit $a₁$ on its input $x₂$, and so on.",
        Math(" → ".join(f"({units})" for units in layers)),
    )
    yield sentence(
        "A hidden unit's output is {}. The table gives it the unit's name, such as $a₁$.",
        formula(setup, "h", hidden),
    )
    yield sentence(
        "A hidden unit's error signal, such as $δ(a₁)$, is {}, summed over the units that it "
        "feeds. Use the weights from before the step.",
        Math(delta.replace("Σ", "Σ w·δ"), delta.latex.replace("Σ", r"\sum w \cdot \delta")),
    )


def rule_on_sheet(setup: Setup, notation: Notation) -> str:
    """Write the update in the sheet's own symbols: f for f(x), and Loss for L."""
    rule = re.sub(r"\b([fh])\(x\)", r"\1", rule_formula(setup, notation))
    return rule.replace(r"\partial L ", r"\partial\mathrm{Loss}")


def learning(setup: Setup) -> Iterator[Sentence]:
    settings = setup.settings
    rule = Math(rule_on_sheet(setup, TEXT), rule_on_sheet(setup, LATEX))
    alpha, c = exact(settings.alpha), number(settings.decay)
    rate = Math(f"α = {alpha}·{c}/({c} + n)" if settings.decay else f"α = {alpha}")
    after = ", after $n$ updates" if settings.decay else ""
    yield sentence("Update each weight by this rule: {}.", rule)
    yield sentence(f"The learning rate is {{}}{after}.", rate)
    if settings.batch != 1:
        yield sentence(
            f"A batch has {count(setup.problem.hyperparameters.batch, 'example')}, or as many as "
            "the epoch has left. $Σ_j$ is its sum of $x_j·δ$ so far, which starts from $0$. The "
            "weights change only at the batch's end."
        )


def update_symbols(setup: Setup) -> Iterator[Sentence]:
    """Define the memories and settings that the rule names."""
    learner, settings = setup.learner, setup.settings
    for name in learner.memories:
        yield sentence("Each weight has its own {}, which starts at $0$.", Math(name))
    used = learner.update_names | names_in(learner.h, learner.delta) | set(learner.penalties)
    constants = setup.problem.constants()
    names = [name for name in ("beta", "beta2", "l1", "l2") if name in used]
    if names:
        yield list_sentence("Take", [equation(symbol(name), constants[name]) for name in names])
    if learner.penalties and settings.x0 and not learner.is_surface:
        yield sentence("A bias has no penalty: leave out the terms with $λ$.")
    if "t" in used:
        yield sentence("$t$ is how often the update has been applied, this time included.")
    if "bias" in used:
        yield sentence("$bias$ is $1$ for a bias, and $0$ for any other weight.")
    if learner.averaged:
        yield sentence("$mean w_j$ is the mean of $w_j$ after each of the steps so far.")


def definitions(setup: Setup) -> Iterator[Sentence]:
    """Yield all that a student needs to know of the learner, in the order in which it is used."""
    learner = setup.learner
    if learner.is_surface and learner.loss:
        yield sentence("{}.", formula(setup, "Loss", learner.loss))
        yield sentence("$push_j = −∂Loss/∂w_j$ is minus its slope, before the step.")
    else:
        yield from inputs(setup)
        yield target(setup)
        yield from outputs(setup)
        yield from hidden_units(setup)
    used = operators_in(*filter(None, (learner.h, learner.delta, learner.hidden)))
    yield from (sentence(words) for name, words in FUNCTIONS.items() if name in used)
    yield from learning(setup)
    yield from update_symbols(setup)


def start(setup: Setup) -> Sentence:
    problem, weights = setup.problem, setup.settings.weights
    if not any(weights):
        return sentence("Every weight starts at $0$.")
    each = [equation(weight_name(problem, j), weights[j]) for j in problem.shown_weights]
    return list_sentence("Start from", each)


def instructions(exercise: Exercise, with_start: bool = True) -> Iterator[Sentence]:
    if with_start:
        yield start(exercise.setup)
    for passage in passages(exercise.run):
        for edit in passage.edits:
            yield sentence("Before step {}: {}.", str(passage.first), edit)
    yield sentence(
        "Fill in the blanks. Give the weights as they are after each step. Round each answer to "
        f"{exercise.decimals} decimals if it has more. You may go on from your rounded numbers."
    )
