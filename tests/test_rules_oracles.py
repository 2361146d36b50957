"""Each built-in rule against scikit-learn, fractions, or its published algorithm."""

from fractions import Fraction

import numpy as np
import pytest
from command_line import fit, printed, refusal, table, trace
from sklearn import linear_model, svm
from sklearn.metrics import confusion_matrix, log_loss
from sklearn.neural_network import MLPClassifier

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 3)).round(2)
Y = (X @ [1, -2, 0.05] + 0.5 + RANDOM.normal(size=30)).round(2)
SIGNS, THIRDS = np.where(Y > 0, 1, -1), np.digitize(Y, [-1, 1.5])
ONES = np.column_stack([np.ones(30), X])
BY_HAND = {"max_iter": 3, "tol": None, "shuffle": False, "fit_intercept": False, "penalty": None}


@pytest.fixture
def data(tmp_path):
    return lambda targets: table(tmp_path, np.column_stack([X, targets]).tolist())


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ("--rule signed", {"loss": "perceptron"}),
        ("--rule signed --margin 1", {"loss": "hinge"}),
        ("--loss 'max(0, -f*z)' --alpha 1", {"loss": "perceptron"}),
        ("--loss 'log(1 + exp(-f*z))' --alpha 1", {"loss": "log_loss"}),
        ("--rule passive-aggressive", {"learning_rate": "pa1", "eta0": 1e9}),
        ("--rule signed --average", {"loss": "perceptron", "average": True}),
    ],
)
def test_a_classifier_follows_scikit_learn(data, options, peer):
    settings = BY_HAND | {"learning_rate": "constant", "eta0": 1} | peer
    model = linear_model.SGDClassifier(**settings).fit(ONES, SIGNS)
    result = fit(f"{data(SIGNS)} {options} --epochs 3")
    assert result.get("average_weights", result["weights"]) == pytest.approx(model.coef_[0])


def test_hebb_adds_each_example_once(data):
    assert fit(f"{data(SIGNS)} --rule hebb")["weights"] == pytest.approx(SIGNS @ ONES)


def test_the_dual_form_counts_the_updates_of_the_plain_one(data):
    plain = fit(f"{data(SIGNS)} --rule signed --epochs 5")["weights"]
    bias, *counts = fit(f"{data(SIGNS)} --kernel dot --epochs 5")["weights"]
    assert [bias, *(counts @ X)] == pytest.approx(plain)


@pytest.mark.parametrize("kernel", ["(1+dot)^2", "exp(-distance^2)"])
def test_a_kernel_learns_xor(kernel):
    result = fit(f"xor --kernel '{kernel}' --classify 1,0")
    assert (result["status"], result["wrong"], result["new_point"]["called"]) == (
        "converged",
        0,
        "1",
    )


def test_the_multi_class_perceptron_follows_the_exact_trace(tmp_path):
    dice = np.random.default_rng(1)
    rows = np.column_stack([dice.integers(-3, 4, (12, 2)), np.arange(12) % 3]).tolist()
    data = table(tmp_path, [(a / 10, b / 10, c) for a, b, c in rows])
    W = np.full((3, 3), Fraction(0))
    for step in trace(f"{data} --classes all --alpha 0.1 --epochs 30"):
        a, b, true = rows[step["row"] - 1]
        x = np.array([Fraction(1), Fraction(a, 10), Fraction(b, 10)])
        said = np.argmax(W @ x)  # the first on a tie
        W[true], W[said] = (
            W[true] + x / 10 * int(said != true),
            W[said] - x / 10 * int(said != true),
        )
        assert step["weights"] == pytest.approx(W.ravel().astype(float), abs=1e-12), step


def test_softmax_reaches_scikit_learns_fit(data):
    model = linear_model.LogisticRegression(alpha=0, tol=1e-10).fit(X, THIRDS)
    result = fit(f"{data(THIRDS)} --rule sigmoid --batch all")
    assert result["status"] == "converged"
    assert result["error"] == pytest.approx(log_loss(THIRDS, model.predict_proba(X)), rel=1e-4)
    assert result["confusion"] == confusion_matrix(THIRDS, model.predict(X)).tolist()


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ("", {"solver": "sgd", "momentum": 0}),
        ("--optimiser momentum", {"solver": "sgd", "nesterovs_momentum": False}),
        ("--optimiser adam", {"solver": "adam"}),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_network_that_ends_in_a_softmax_follows_scikit_learn(data, options, peer):
    def weights():
        layers = zip(model.intercepts_, model.coefs_, strict=True)
        return np.concatenate([np.vstack(layer).T.ravel() for layer in layers]).tolist()

    model = MLPClassifier([4], "tanh", alpha=0, learning_rate_init=0.1, random_state=0, **peer)
    del model.partial_fit(X, THIRDS, classes=[0, 1, 2])._optimizer  # so its memories start at 0
    start = ",".join(map(str, weights()))
    for _ in range(5):
        model.partial_fit(X, THIRDS)
    shared = "--classes all --activation tanh --batch all --mean --alpha 0.1 --epochs 5"
    result = fit(f"{data(THIRDS)} {shared} --weights={start} {options}")
    assert result["weights"] == pytest.approx(weights(), abs=1e-4)


# As PyTorch's manual gives them: each takes the gradient g and its memory s.
PUBLISHED = {
    "adagrad": lambda g, s: (s := s + g**2, g / (np.sqrt(s) + 1e-10)),
    "rmsprop": lambda g, s: (s := 0.99 * s + 0.01 * g**2, g / (np.sqrt(s) + 1e-8)),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_an_optimiser_follows_its_published_algorithm(data, name):
    w, s = np.zeros(4), np.zeros(4)
    for x, f in zip(ONES, Y, strict=True):
        s, direction = PUBLISHED[name]((w @ x - f) * x + 0.1 * w * [0, 1, 1, 1], s)
        w = w - 0.01 * direction
    assert fit(f"{data(Y)} --optimizer {name} --l2 0.1 --epochs 1")["weights"] == pytest.approx(w)


@pytest.mark.parametrize(
    ("options", "targets", "model"),
    [
        ("--l2 5", Y, linear_model.Ridge(5)),
        ("--l2 0.2 --mean --optimiser momentum", Y, linear_model.Ridge(6)),
        ("--l1 0.2 --mean", Y, linear_model.Lasso(0.2, tol=1e-12)),
        (
            "--l2 2 --rule sigmoid --loss log",
            SIGNS,
            linear_model.LogisticRegression(alpha=2, tol=1e-9),
        ),
        ("--l2 2 --rule sigmoid", THIRDS, linear_model.LogisticRegression(alpha=2, tol=1e-9)),
        ("--l2 2 --margin 1", SIGNS, svm.SVC(C=0.5, kernel="linear", tol=1e-9)),
    ],
)
def test_a_penalised_run_converges_to_the_penalised_minimum(data, options, targets, model):
    result = fit(f"{data(targets)} {options} --batch all")
    model.fit(X, targets)
    assert (result["status"], "penalised" in result["reason"]) == ("converged", True)
    found = np.reshape(result["weights"], (-1, 4))[:, 1:]
    assert found == pytest.approx(np.atleast_2d(model.coef_), abs=0.02)


def test_signed_labels_are_shown_as_they_are():
    text = printed("trace and --rule signed --steps 2")
    assert "if f·z ≤ 0: w_j ← w_j + α·x_j·f" in text and "f = −1" in text


def test_no_dead_bias_is_shown():
    for form in "text", "csv":
        text = printed(f"trace or --x0 0 --weights -1,-2 --steps 2 --format {form}")
        assert "w₀" not in text and "w0" not in text
    assert fit("or --x0 0 --weights -1,-2 --steps 2")["weights"] == [0, -1, -1]


def test_a_listed_order_is_kept_in_every_epoch():
    assert [step["row"] for step in trace("line --order 4,2,1,3 --epochs 2")] == [4, 2, 1, 3] * 2
    assert "It lacks 3, 4" in refusal("fit line --order 2,1")


def test_a_trace_shows_what_exercises_ask_for(tmp_path):
    """Mazur, A Step by Step Backpropagation Example. His error has a ½, and his δ a minus."""
    weights = "0.35,0.15,0.2,0.35,0.25,0.3,0.6,0.4,0.45,0.6,0.5,0.55"
    line = f"{table(tmp_path, [(0.05, 0.1, 0.01, 0.99)])} --hidden 2 --target 3,4 --alpha 0.5"
    line += f" --weights {weights} --steps 1 --show all"
    (step,) = trace(line)
    assert step["hidden"] == pytest.approx([0.593269992, 0.596884378])
    assert step["loss"] == pytest.approx(2 * 0.298371109)
    assert step["delta"][0] == pytest.approx(-0.138498562)
    assert step["hidden_deltas"][0] * 0.05 == pytest.approx(-0.000438568, rel=1e-5)
    assert step["changes"][7] == pytest.approx(0.35891648 - 0.4)
    assert "loss,delta1,delta2,delta(a1)" in printed(f"trace {line} --format csv")


@pytest.mark.parametrize("output", ["sigmoid", "linear", "tanh"])
def test_a_networks_output_unit_is_chosen_and_named(output):
    line = f"xor --output {output} --activation tanh"
    assert fit(line)["wrong"] == 0
    assert f"{output} output" in printed(f"fit {line} --steps 0")


@pytest.mark.parametrize("name", ["iris --classes all", "digits"])
def test_many_classes_are_learnt(name):
    result = fit(f"{name} --rule network --hidden 12 --order shuffled --epochs 40")
    assert result["wrong"] < 0.1 * np.sum(result["confusion"])
