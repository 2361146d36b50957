"""A run ends by saying truthfully why."""

import re

import numpy as np
import pytest
from command_line import fit, inspect, start, table
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

from perceptron_lab.run import judge
from perceptron_lab.work import complete

OUTLIER = [(x, 1 - x) for x in (1, 2, 3, 4, 35)]
HOUSES = [
    (2100, 3, 400_000), (1600, 3, 330_000), (2400, 3, 369_000), (1400, 2, 232_000),
    (3000, 4, 540_000), (1990, 4, 300_000), (1530, 3, 315_000), (1430, 3, 199_000),
]  # fmt: skip


def named_alphas(result):
    found = re.search(r"α = (\S+) would be stable(?:, as is any below (\S+)\.)?", result["reason"])
    return [text.replace("−", "-") for text in found.groups() if text]


def awkward_rows(seed):
    """Features and a target whose sizes and offsets are all over the place."""
    random = np.random.default_rng(seed)
    m, n = random.integers(3, 25), random.integers(1, 4)
    X = random.normal(size=(m, n)) * 10.0 ** random.integers(-4, 7, n)
    X += random.choice([0, 0, 1e3, 1.7e9], n)
    f = (X / X.std(axis=0)) @ random.normal(size=n) + random.normal(size=m)
    return np.column_stack([X, f * 10.0 ** random.integers(-2, 4)])


def test_and_converges_where_it_does_on_paper():
    result = fit("and --alpha 0.1")
    assert (result["status"], result["updates"]) == ("converged", 11)
    assert (result["weights"], result["error"]) == ([-0.3, 0.2, 0.1], 0)


def test_sonar_converges():
    result = fit("sonar")
    assert result["status"] == "converged"
    assert (result["epochs"], result["updates"]) == (275_227, 2_729_231)


def test_unchanged_weights_on_xor_are_a_cycle():
    result = fit("xor")
    assert (result["status"], result["epochs"], result["weights"]) == ("cycle", 3, [0, -1, 0])
    assert "as epoch 2 did" in result["reason"]


@pytest.mark.parametrize("options", ["--order shuffled", "--decay 1000"])
def test_a_run_that_cannot_cycle_ends_with_the_proof(options):
    result = fit(f"xor {options}")
    assert result["status"] == "inseparable"
    assert "rows 1, 2, 3, 4" in result["reason"]


def test_a_missing_bias_is_named_as_the_obstacle():
    result = fit("and --x0 0 --order shuffled")
    assert result["status"] == "inseparable"
    assert "bias" in result["reason"]


def test_steps_asked_for_are_taken_past_any_ending():
    assert (fit("and --steps 3")["status"], fit("and --steps 3")["steps"]) == ("limit", 3)
    assert (fit("and --steps 99")["status"], fit("and --steps 99")["steps"]) == ("converged", 99)
    assert fit("xor --epochs 50")["steps"] == 200


def test_the_budget_ends_a_run_that_would_converge(monkeypatch):
    monkeypatch.setattr(judge, "BUDGET", 20_000)
    result = fit("sonar")
    assert result["status"] == "limit"
    assert "separable" in result["reason"]


def test_a_pocket_that_spends_the_budget_in_mid_epoch_still_gets_its_verdict(monkeypatch):
    monkeypatch.setattr(judge, "BUDGET", 20_000)
    result = fit("banknote --pocket")
    assert (result["status"], result["epochs"]) == ("inseparable", 1)


def test_the_pocket_keeps_the_best_that_a_line_can_do_on_xor():
    result = fit("xor --pocket --order shuffled")
    w0, w1, w2 = result["best_weights"]
    wrong = [(w0 + w1 * a + w2 * b >= 0) != (a != b) for a in (0, 1) for b in (0, 1)]
    assert result["best_error"] == sum(wrong) / 4 == 0.25


def test_batch_descent_with_an_outlier(tmp_path):
    line = f"{table(tmp_path, OUTLIER)} --batch all"
    assert fit(f"{line} --alpha 0.02")["status"] == "diverged"
    result = fit(line)
    assert result["status"] == "converged"
    assert result["weights"] == pytest.approx([1, -1], abs=0.02)


def test_stochastic_descent_diverges_at_finite_weights(tmp_path):
    line = table(tmp_path, [(x, x) for x in range(1, 11)])
    result = fit(f"{line} --alpha 0.1")
    assert result["status"] == "diverged"
    assert fit(f"{line} --alpha {named_alphas(result)[0]}")["status"] == "converged"


def test_a_negative_alpha_climbs():
    result = fit("line --alpha -0.01")
    assert result["status"] == "diverged"
    assert "negative α" in result["reason"]


def test_a_linear_unit_on_and():
    result = fit("and --rule linear --batch all")
    assert result["status"] == "converged"
    assert result["weights"] == pytest.approx([-0.25, 0.5, 0.5], abs=2e-3)
    assert result["wrong"] == 0  # the boundary is at h = 0.5


def test_a_sigmoid_takes_minus_one_for_zero(tmp_path):
    rows = [(0, 0, -1), (0, 1, -1), (1, 0, -1), (1, 1, 1)]
    signed, plain = fit(f"{table(tmp_path, rows)} --rule sigmoid"), fit("and --rule sigmoid")
    assert signed == plain | {"classes": ["-1", "1"]}
    w0, w1, w2 = signed["weights"]
    assert signed["status"] == "classified"
    assert all(abs(1 / (1 + np.exp(-w0 - w1 * a - w2 * b)) - (f > 0)) <= 0.1 for a, b, f in rows)


def test_least_squares_on_timestamps(tmp_path):
    rows = [(1_700_000_000 + k, y) for k, y in enumerate([2, 3, 5, 6], 1)]
    found = inspect(table(tmp_path, rows))["least_squares"]
    assert found == pytest.approx([0.5 - 1.4 * 1_700_000_000, 1.4], rel=1e-13)


@pytest.mark.parametrize("options", ["", "--batch all"])
def test_raw_house_prices_stall_and_name_the_cure(options, tmp_path):
    result = fit(f"{table(tmp_path, HOUSES)} {options} --no-scale")
    assert result["status"] == "stalled"
    assert "--scale" in result["reason"]


def test_the_cure_reaches_least_squares(tmp_path):
    result, rows = fit(f"{table(tmp_path, HOUSES)} --scale --batch all"), np.array(HOUSES)
    X, f = rows[:, :2], rows[:, 2]
    least = np.mean((LinearRegression().fit(X, f).predict(X) - f) ** 2)
    assert result["status"] == "converged"
    assert least * (1 - 1e-9) <= result["error"] <= least + 1e-6 * f.var()


@pytest.mark.parametrize(
    ("options", "cure"),
    [("--alpha 0.05", "decay"), ("--alpha 1e-12 --batch all", "too small")],
)
def test_a_stall_names_its_cause(options, cure):
    result = fit(f"line {options}")
    assert result["status"] == "stalled"
    assert cure in result["reason"]


def test_log_loss_converges_to_logistic_regression():
    run = start("overlapping", rule="sigmoid", loss="log", batch="all")
    complete(run.finish())
    X, f = run.setup.problem.X[:, 1:], run.setup.problem.F[:, 0]
    best = LogisticRegression(alpha=0, tol=1e-12).fit(X, f)
    ours = 1 / (1 + np.exp(-run.setup.problem.X @ run.state.w))
    assert run.ending.status == "converged"
    assert log_loss(f, ours) - log_loss(f, best.predict_proba(X)) <= 1e-6 * f.var()


@pytest.mark.parametrize("seed", range(20))
def test_with_no_alpha_nothing_diverges(seed, tmp_path):
    rows = awkward_rows(seed)
    line, largest = table(tmp_path, rows), np.abs(rows[:, -1]).max()
    learners = ["linear", *(f"network --activation {g}" for g in ("sigmoid", "tanh", "relu"))]
    for learner in learners:
        for batch in "1", "all", "3 --mean --order shuffled":
            result = fit(f"{line} --rule {learner} --batch {batch} --steps 200")
            assert result["status"] != "diverged", (learner, batch)
            assert result["error"] < (20 * (largest + 10)) ** 2, (learner, batch)


@pytest.mark.parametrize("seed", range(12))
def test_an_alpha_that_is_called_stable_is_stable(seed, tmp_path):
    rows = awkward_rows(seed)
    X = np.column_stack([np.ones(len(rows)), rows[:, :-1]])
    limits = {"all": 2 / np.linalg.eigvalsh(X.T @ X)[-1], "1": 2 / (X**2).sum(axis=1).max()}
    for batch, limit in limits.items():
        result = fit(f"{table(tmp_path, rows)} --rule linear --batch {batch} --alpha 1000")
        assert result["status"] == "diverged"
        assert all(0 < float(alpha) <= limit for alpha in named_alphas(result))


def test_a_default_network_learns_xor_from_nearly_any_seed():
    endings = [fit(f"xor --rule network --seed {seed}")["status"] for seed in range(20)]
    assert endings.count("classified") >= 19


def test_a_default_network_learns_the_spirals_from_nearly_any_seed():
    endings = [fit(f"spirals --rule network --seed {seed}")["status"] for seed in range(6)]
    assert endings.count("classified") >= 5


@pytest.mark.parametrize("alpha", [0.0599, 0.06, 0.061, 0.065, 0.1])
def test_an_error_that_grows_however_slowly_is_never_called_stalled(alpha):
    """For x = 1…4, λ_max = 17 + √269, so batch descent is stable only below α = 0.05988."""
    assert fit(f"line --batch all --alpha {alpha}")["status"] == "diverged"


def test_steps_too_small_to_see_are_no_cycle():
    assert fit("and --alpha 1e-15 --weights 1,1,1")["status"] == "stalled"
