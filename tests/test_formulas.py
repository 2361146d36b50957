"""Formulas are data: they read as typed, mean what they say, and can do no harm."""

import math
import random

import numpy as np
import pytest
from command_line import command, fit, printed, refusal, start, table, trace
from test_rules_problems import Interpreted, bits, go, pose

from perceptron_lab.errors import InputError
from perceptron_lab.formulas import arithmetic, exponential
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.derivative import derivative
from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.parsing import parse
from perceptron_lab.formulas.source import python
from perceptron_lab.rules.optimisers import OPTIMISERS
from perceptron_lab.rules.rules import RULES
from perceptron_lab.rules.state import EACH_STEP, State
from perceptron_lab.training.loop import FUNCTIONS
from perceptron_lab.training.trainer import Trainer

NAMES = ("f", "h", "z")
VALUES = {"f": 2.0, "h": 0.5, "z": -3.0, "low": 0.0, "on_tie": 1.0}


def in_the_loop(formula, values):
    return eval(python(formula, {name: name for name in values}), FUNCTIONS | values)


def random_formula(dice, names, depth, smooth=False):
    if not depth or dice.random() < 0.1:
        return dice.choice([*names, *names, "0.5", "2", "1"])
    a, b, c = (random_formula(dice, names, depth - 1, smooth) for _ in "abc")
    forms = ["({a} + {b})", "({a} - {b})", "({a}*{b})", "({a}/(2 + {b}^2))", "(-{a})", "({a})^2"]
    forms += ["tanh({a})", "sigmoid({a})", "exp(-({a})^2)", "log(1 + ({a})^2)", "(1 + ({a})^2)^0.3"]
    if not smooth:
        forms += ["({a}/{b})", "sqrt({a})", "log({a})", "({a})^({b})", "sign({a})", "abs({a})"]
        forms += ["max({a}, {b})", "min({a}, {b})", "threshold({a})", "({a} if {b} < {c} else {b})"]
    return dice.choice(forms).format(a=a, b=b, c=c)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("f - h - z", 4.5), ("f/h/f", 2), ("-z^2", -9), ("2^-f", 0.25), ("f**3", 8), ("3/5", 0.6),
        ("(f − h)²·½", 1.125), ("2f(f(x)−h(x))", 6), ("1/(1+e^-z)", 1 / (1 + math.exp(3))),
        ("σ(0)", 0.5), ("max(z, h, 0)", 0.5), ("f if z < h <= 1/2 else 7", 2), ("(z ≥ 0) + 1", 1),
        ("1 if not f = 2 or h ≠ 0.5 else 0", 0), ("1 if 0.1 + 0.2 <= 0.3 else 0", 1),
        ("threshold(0) + sign(z)", 0), ("ln(f)", math.log(2)), ("007", 7), ("δ = √(f·8)", 4),
    ],
)  # fmt: skip
def test_a_formula_means_what_it_says(text, value):
    formula = parse(text, NAMES, "delta")
    assert evaluate(formula, VALUES) == pytest.approx(value)
    assert in_the_loop(formula, VALUES) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("f - y", "“y” is not known here, at character 5: “f - ▶y”. It may use f, h, z"),
        ("(f - h", "bracket"), ("f -", "missing"), ("f.real", "“.” has no meaning"),
        ("__import__('os')", "no meaning"), ("[f][0]", "no meaning"), ("lambda: 1", "not known"),
        ("exp(f, h)", "takes one"), ("max(f)", "takes two"), ("exp", "needs brackets"),
        ("1/2f", "two ways"), ("1e999", "limit"), ("(f, h)", "not arithmetic"), ("", "missing"),
        ("-" * 99 + "f", "nested"), ("(" * 199 + "f" + ")" * 199 + "^2" * 40, "400 characters"),
    ],
)  # fmt: skip
def test_a_bad_formula_is_pointed_at(text, said):
    with pytest.raises(InputError) as error:
        parse(text, NAMES)
    assert said in str(error.value)


def test_no_text_does_worse_than_to_be_refused():
    pieces = [*"fhz()()+-*/^,.;=<>!01 9e'\"[]{}:_\\#@~%&|\0\n²·←δ٣", "if", "else", "not", "and"]
    pieces += ["max(", "exp(", "**", "w", "w=", "1e30", "lambda", "for", " ", " "]
    dice, accepted = random.Random(0), 0
    for _ in range(20_000):
        text = "".join(dice.choices(pieces, k=dice.randint(1, 7)))
        try:
            formula = parse(text, NAMES)
        except InputError:
            continue
        accepted += 1
        assert isinstance(in_the_loop(formula, VALUES), float), text
    assert accepted > 200


def test_what_is_shown_can_be_typed_back():
    dice = random.Random(1)
    for _ in range(500):
        formula = parse(random_formula(dice, NAMES, 3), NAMES)
        value = pytest.approx(float(evaluate(formula, VALUES)), nan_ok=True)
        assert evaluate(parse(written(formula), NAMES), VALUES) == value, written(formula)
        assert evaluate(parse(written(formula, VALUES), ()), VALUES) == value, written(formula)


def test_derivatives_agree_with_finite_differences():
    dice = random.Random(2)
    for _ in range(400):
        formula = parse(random_formula(dice, NAMES, 3, smooth=True), NAMES)
        z = dice.uniform(-1, 1)
        above, below = (evaluate(formula, VALUES | {"z": z + d}) for d in (1e-6, -1e-6))
        slope = evaluate(derivative(formula, "z"), VALUES | {"z": z})
        assert slope == pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-6), written(formula)


def test_our_log_and_power_agree_with_the_platforms():
    for x in 10.0 ** np.random.default_rng(0).uniform(-300, 300, 500):
        assert exponential.log(x) == pytest.approx(math.log(x), rel=1e-15)
    for a, b in np.random.default_rng(1).uniform(0.1, 9, (200, 2)).tolist():
        assert arithmetic.power(a, b) == pytest.approx(a**b, rel=1e-14)
        assert arithmetic.power(-a, -float(int(b))) == pytest.approx((-a) ** -int(b), rel=1e-14)


@pytest.mark.parametrize(
    ("settings", "delta"),
    [
        ({"loss": "(f − h)^2/2"}, "f − h"),
        ({"loss": "max(0, -f*z)"}, "f if f·z ≤ 0 else 0"),
        ({"loss": "max(0, 1 - f*z)"}, "f if f·z ≤ 1 else 0"),
        ({"loss": "-f*log(h) - (1-f)*log(1-h)", "h": "sigmoid(z)"}, "f − h"),
        ({"loss": "(h - f)^2/2", "rule": "sigmoid"}, "(f − h)·h·(1 − h)"),
        ({"h": "tanh(z)", "rule": "sigmoid"}, "(f − h)·(1 − h²)"),
    ],
)
def test_a_loss_gives_the_textbooks_delta(settings, delta):
    assert written(start("and", **settings).setup.learner.delta) == delta


def test_a_typed_loss_shows_its_derivation():
    text = printed("trace line --loss '(f - h)^2/2' --steps 1")
    for line in "w_j − α·∂Loss/∂w_j", "∂Loss/∂h·∂h/∂z·∂z/∂w_j", "w_j ← w_j + α·x_j·(f − h)":
        assert line in text


@pytest.mark.parametrize("seed", range(4))
def test_random_formulas_give_the_same_bits_interpreted_and_compiled(seed):
    dice, numbers = random.Random(seed), np.random.default_rng(seed)
    h, delta = random_formula(dice, "z", 3), random_formula(dice, NAMES, 3)
    memory = random_formula(dice, ("push", "w", "t", "v"), 3)
    update = f"v = {memory}; w = 0.9*w + alpha*push + 0.01*tanh(v)"
    typed = {"h": h, "delta": delta, "update": update, "batch": 1 + seed % 2, "alpha": 0.1}
    taken = 0
    for _ in range(40):
        problem = pose("linear", numbers.uniform(0, 2, (5, 2)), numbers.uniform(0, 2, 5), **typed)
        (compiled := Trainer(problem)).compile()
        first = State.first(numbers.uniform(0, 2, 3), 1)
        slow, fast = (go(each, first, 50, EACH_STEP) for each in (Interpreted(problem), compiled))
        assert (bits(slow[0]), slow[1].cells.tobytes()) == (bits(fast[0]), fast[1].cells.tobytes())
        taken += slow[0].step
    assert taken > 40


@pytest.mark.parametrize("seed", range(60))
def test_no_random_rule_crashes_a_command(seed):
    dice = random.Random(seed)
    data = dice.choice(["and", "line", "iris --classes all", "xor --hidden 2", "moons --batch 3"])
    option, names = dice.choice([("h", "z"), ("delta", NAMES), ("loss", NAMES), ("update", "wt")])
    formula = ("w = alpha*push + " if option == "update" else "") + random_formula(dice, names, 3)
    for line in "fit --format json", "trace", "trace --format json --show all":
        result = command(f"{line} {data} --{option}='{formula}' --steps 9")
        assert result.status == 0 or f"--{option}" in result.err
        assert "nan" not in result.out.lower()


@pytest.mark.parametrize(
    "update", ["w = w + log(3 - t)", "w = w + 1/(t - 3)", "v = 0/(3 - t); w = t"]
)
def test_a_rule_that_gives_no_number_ends_at_the_last_finite_weights(update):
    result = fit(f"line --update '{update}'")
    assert (result["status"], result["steps"]) == ("diverged", 2)
    assert result["weights"] == trace(f"line --update '{update}' --steps 2")[-1]["weights"]


@pytest.mark.parametrize("name", ["perceptron", "signed", "hebb", "passive-aggressive", "sigmoid"])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_every_built_in_rule_can_be_retyped(name, optimiser):
    rule, labels = RULES[name], "01" if name in ("perceptron", "sigmoid") else "pm1"
    shared = "moons --alpha 0.1 --l2 0.01 --steps 150"
    beta = ",".join(map(str, OPTIMISERS[optimiser].beta or [0]))
    typed = f"--h '{rule.h}' --delta '{rule.delta}' --update '{OPTIMISERS[optimiser].update}'"
    own = fit(f"{shared} {typed} --labels {labels} --beta {beta}")
    assert own["weights"] == fit(f"{shared} --rule {name} --optimiser {optimiser}")["weights"]


def test_the_screens_own_formula_can_be_pasted(tmp_path):
    data = table(tmp_path, [(1, 2), (2, 3)])
    pasted = fit(f"{data} --alpha 0.1 --steps 1 --update 'w_j ← w_j + αx(f(x)−h(x)) − 0.1·w'")
    assert pasted["weights"] == [0.2, 0.2]


def test_of_an_unknown_rule_only_what_was_seen_is_claimed():
    flipped = fit("and --update 'w = w - alpha*x*delta'")
    assert flipped["status"] == "stalled" and "Try" not in flipped["reason"]
    assert "stable" not in fit("line --update 'w = w - alpha*push'")["reason"]
    assert fit("and --delta 0")["reason"] == "Epoch 1 changed nothing, with 3 rows wrong."


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--batch 2 --update 'w = w + x'", "--update: “x” is not known"),
        ("--update 'v = push'", "never sets w"),
        ("--update 'alpha = 1; w = w'", "alpha cannot be changed"),
        ("--delta f --loss 'f*z'", "Give one"),
        ("--h 'softmax(z)'", "--classes all"),
        ("--kernel z", "dot, distance"),
    ],
)
def test_a_formula_out_of_place_is_refused(options, said):
    assert said in refusal(f"fit and {options}")


def balanced(part, count, sign):
    half = count // 2
    return (
        part
        if count == 1
        else f"({balanced(part, half, sign)}{sign}{balanced(part, count - half, sign)})"
    )


@pytest.mark.parametrize(
    "loss",
    [
        balanced("(1/h+f)*h", 32, "*"), balanced("(h+f)", 48, "*"), balanced("h^h", 64, "/"),
        "σ(" * 27 + "h" + ")" * 27, "max(" * 9 + "h" + ",f)" * 9, "^".join("h" * 28),
        "abs(" * 25 + "h" + ")" * 25, "9^9^9^9*h", "h^(10^17)", "h^h^h^h^h^h^h^h^h",
    ],
)  # fmt: skip
def test_a_formula_that_would_swell_is_run_or_refused(loss):
    result = command(f"fit line --loss '{loss}' --h 'tanh(z)^2' --weights 0.5,0.1 --steps 50")
    assert result.status == 0 or "--loss: " in result.err


@pytest.mark.parametrize(
    ("options", "is_noted"),
    [
        ("--loss max(0,1-f*z)", True),
        ("--loss max(0,1-f*z) --labels pm1", False),
        ("--loss log(1+exp(z))-f*z", False),
    ],
)
def test_a_margin_with_labels_of_0_is_pointed_out(options, is_noted):
    assert ("--labels pm1" in command(f"fit and {options} --steps 4").err) == is_noted
