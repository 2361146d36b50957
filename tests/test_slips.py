"""Each common slip is recognised from the numbers that it gives. All were worked by hand."""

import pytest
from command_line import start
from random_runs import random_run

from perceptron_lab.diagnosis.follow_through import FollowThrough, quantities
from perceptron_lab.errors import InputError
from perceptron_lab.explain.stages import Stage, stages_of
from perceptron_lab.lessons.predictions import ask_h, ask_stage, ask_weights
from perceptron_lab.work import complete

# A step, and the run that it is a step of.
TIE = 1, "and", {"alpha": 0.1}  # x = (1, 0, 0), f = 0, h = 1
RIGHT = 2, "and", {"alpha": 0.1}  # w = (−0.1, 0, 0), x = (1, 0, 1), f = h = 0
WRONG = 4, "and", {"alpha": 0.1}  # the same w, x = (1, 1, 1), f = 1, h = 0
SIGNED = 4, "and", {"alpha": 0.1, "labels": "pm1"}  # w = (−0.2, 0, 0), f = 1, h = −1
FIXED = 4, "and", {"alpha": 0.1, "weights": "-1,0,0", "fixed_bias": True}
LINE = 2, "line", {"alpha": 0.1}  # w = (0.2, 0.2), x = (1, 2), f = 3, h = 0.6
DECAYED = 2, "line", {"alpha": 0.1, "decay": 1}  # the same, with α = 0.05
TERM = 2, "line", {"alpha": 0.1, "batch": "all"}  # the sums are (2, 2), and δ = 3
SUM = 4, "line", {"alpha": 0.1, "batch": "all"}  # the sums end at (16, 47)
MEAN = 4, "line", {"alpha": 0.1, "batch": "all", "mean": True}
SIGMOID = 1, "or", {"rule": "sigmoid", "alpha": 0.4}  # x = (1, 0, 0), f = 0, h = 0.5
LOG = 1, "or", {"rule": "sigmoid", "alpha": 0.4, "loss": "log"}
BIASED = 1, "or", {"rule": "sigmoid", "weights": "2,0,0"}  # h = σ(2) = 0.8808
NETWORK = 1, "or", {"hidden": 1, "alpha": 0.4, "weights": "0,0,0,-1,2"}  # a₁ = h = 0.5


def step_of(case):
    number, name, settings = case
    run = start(name, **settings)
    complete(run.go(number))
    return run.step(number)


@pytest.mark.parametrize(
    ("case", "typed", "diagnosis"),
    [
        (WRONG, "-0.2 -0.1 -0.1", "sign is reversed"),
        (LINE, "-0.04 -0.28", "sign is reversed"),
        (WRONG, "0.9 1 1", "forgot α"),
        (SUM, "16 47", "forgot α"),
        (DECAYED, "0.44 0.68", "α has decayed"),
        (WRONG, "-0.1 0.1 0.1", "left the bias out"),
        (FIXED, "-0.9 0.1 0.1", "bias is fixed"),
        (TIE, "0 0 0", "tie the other way"),
        (WRONG, "0.1 0.2 0.2", "as with ±1 labels"),
        (SIGNED, "-0.1 0.1 0.1", "half the step"),
        (LINE, "0.68 1.16", "the derivative's 2"),
        (RIGHT, "-0.2 0 -0.1", "example was right"),
        (RIGHT, "0 0 0.1", "example was right"),
        (MEAN, "1.6 4.7", "took the sum"),
        (SUM, "0.4 1.175", "took the mean"),
        (TERM, "2.3 2.6", "only at the batch's end"),
        (SIGMOID, "-0.2 0 0", "left out the sigmoid's slope"),
        (NETWORK, "-1.2 1.9", "left out the sigmoid's slope"),
        (LOG, "-0.05 0 0", "log loss"),
        (LINE, "0.44 0.44", "left out x_j"),
        (WRONG, "-0.1 0 0", "must change"),
        (LINE, "0.44 7", "Check w₁."),
    ],
)
def test_a_slip_in_the_weights(case, typed, diagnosis):
    assert diagnosis in ask_weights(step_of(case)).mark(typed)


@pytest.mark.parametrize(
    ("case", "typed", "diagnosis"),
    [
        (TIE, "0", "tie the other way"),
        (WRONG, "1", "left the bias out"),
        (LINE, "0.4", "left the bias out"),
        (WRONG, "-1", "labels here are 0 and 1"),
        (SIGNED, "0", "labels here are −1 and 1"),
        (WRONG, "-0.1", "That is z"),
        (BIASED, "2", "That is z"),
        (BIASED, "0.119", "sign is reversed"),
        (BIASED, "1", "not rounded"),
        (BIASED, "0.7", "Check h."),
    ],
)
def test_a_slip_in_h(case, typed, diagnosis):
    assert diagnosis in ask_h(step_of(case)).mark(typed)


@pytest.mark.parametrize(
    ("case", "h", "weights"),
    [
        (WRONG, "0", "(0, 1/10, .1)"),
        (SIGNED, "−1", "0; 0.2; 0.2"),
        (LINE, "3/5", "0.44, 0.68"),
        (TERM, "0", "5 8"),
        (MEAN, "0", "0.4 47/40"),
        (NETWORK, "1/2", "-1.05 1.975"),
    ],
)
def test_right_answers_as_decimals_or_fractions(case, h, weights):
    assert ask_h(step_of(case)).mark(h) is None
    assert ask_weights(step_of(case)).mark(weights) is None


def test_an_answer_may_be_rounded():
    assert ask_h(step_of(BIASED)).mark("0.88") is None


@pytest.mark.parametrize("typed", ["", "1 2", "a b c", "1/0 1 1"])
def test_what_is_no_answer_is_not_marked(typed):
    with pytest.raises(InputError):
        ask_weights(step_of(WRONG)).mark(typed)


@pytest.mark.parametrize("seed", range(60))
def test_on_any_step_the_answer_is_right_and_each_slip_is_wrong(seed):
    run = random_run(seed)
    for number in range(1, min(run.state.step, 8) + 1):
        for question in ask_h(run.step(number)), ask_weights(run.step(number)):
            numbers = " ".join(map(repr, question.answer.tolist()))
            assert question.mark(question.answer_text if question.classes else numbers) is None
            for result, _ in question.slips:
                if abs(result - question.answer).max() > 1e-9:
                    assert question.mark(" ".join(f"{value:.17e}" for value in result))


LEARNERS = [
    ("and", {"rule": "signed", "margin": 1, "l2": 0.1, "alpha": 0.5}),
    ("and", {"rule": "passive-aggressive"}),
    ("and", {"rule": "hebb", "x0": 0}),
    ("and", {"tie": "mistake", "fixed_bias": True, "average": True, "weights": "1,0,0"}),
    ("xor", {"kernel": "(1+dot)^2"}),
    ("iris", {"classes": "all", "order": "shuffled"}),
    ("iris", {"classes": "all", "rule": "sigmoid", "order": "shuffled", "batch": 2}),
    ("line", {"optimiser": "adam", "alpha": 0.1, "l1": 0.1}),
    ("line", {"optimiser": "momentum", "alpha": 0.01, "batch": 3, "mean": True, "decay": 2}),
    ("line", {"loss": "abs(f - h)^3", "alpha": 0.01}),
    ("line", {"update": "v = v/2 + x*delta; w = 0.9*w + alpha*v/t", "alpha": 0.01}),
    ("xor", {"hidden": "2,2", "activation": "tanh", "optimiser": "adagrad"}),
    ("xor", {"hidden": "2", "activation": "relu", "batch": 2, "x0": -1}),
    ("surface", {"optimiser": "momentum", "l2": 0.1}),
]


@pytest.mark.parametrize(("name", "settings"), LEARNERS)
def test_stage_by_stage_every_learner_does_what_the_loop_does(name, settings):
    run = start(name, **settings)
    complete(run.go(7, judged=False))
    for step in map(run.step, range(1, 8)):
        due = FollowThrough(step, step.before, {}).due
        for quantity, right in quantities(step).items():
            if quantity != "average" or step.setup.learner.averaged:
                assert due[quantity] == pytest.approx(right, abs=1e-12), quantity


@pytest.mark.parametrize(("name", "settings"), LEARNERS)
def test_every_unit_can_be_asked_about_and_a_reversed_sign_is_named(name, settings):
    run = start(name, **settings)
    complete(run.go(6, judged=False))
    step = run.step(6)
    for stage in stages_of(step).order:
        question = ask_stage(step, stage)
        assert question.slip_name(" ".join(map(repr, question.answer.tolist()))) is None
        if stage.kind == "delta" and question.answer.any():
            negated = " ".join(f"{-value:.17f}" for value in question.answer)
            assert question.slip_name(negated) == "sign reversed"


def test_with_a_unit_for_each_class_the_answer_is_a_class():
    question = ask_h(step_of((1, "iris", {"classes": "all"})))  # every z is 0, so the first wins
    assert (question.answer_text, question.mark("Setosa")) == ("setosa", None)
    assert "greatest z" in question.mark("virginica")
    with pytest.raises(InputError, match="setosa, versicolor, virginica"):
        question.mark("rose")


def test_slips_of_a_penalty_and_of_momentum():
    """w = (1, 1), x = (1, 1), f = 2, so δ = 0, and only the penalty moves w₁: by −0.1·0.5·1."""
    question = ask_weights(step_of((1, "line", {"alpha": 0.1, "l2": 0.5, "weights": "1,1"})))
    assert question.mark("1 0.95") is None
    assert question.slip_name("1 1") == "penalty forgotten"
    assert question.slip_name("0.95 0.95") == "bias penalised"
    # v = (0.2, 0.2) after step 1. Step 2 has δ = 2.4, so v = 0.18 + (0.24, 0.48).
    question = ask_weights(step_of((2, "line", {"alpha": 0.1, "optimiser": "momentum"})))
    assert question.mark("0.62 0.86") is None
    assert question.slip_name("0.44 0.68") == "memory forgotten"
    assert question.slip_name("5 5") == "unknown"


def test_a_hidden_delta_from_weights_already_updated():
    """δ = −⅛, and the weight from a₁ goes from 2 to 1.975. The hidden slope is ¼."""
    step = step_of(NETWORK)
    question = ask_stage(step, Stage("delta", step.setup.layout.units[0]))
    assert (question.names, question.mark("-1/16")) == (["δ(a₁)"], None)
    assert question.slip_name("-0.06171875") == "weights updated too early"
    assert question.slip_name("-0.25") == "slope forgotten"
