"""Verdicts, witnesses and margins, against paper, exact elimination and scipy."""

import numpy as np
import pytest
from command_line import inspect, table
from scipy.optimize import linprog, nnls
from test_rules_problems import Interpreted, go, pose

from perceptron_lab.analysis import margin
from perceptron_lab.analysis import separability as module
from perceptron_lab.analysis.separability import separability
from perceptron_lab.rules.state import EACH_STEP, State

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, OR, XOR = np.array([[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]], dtype=bool)


@pytest.fixture(params=["simplex", "wide"])
def either_solver(request, monkeypatch):
    if request.param == "wide":
        monkeypatch.setattr(module, "WIDE", 0)


def with_bias(x, x0=1.0):
    return np.column_stack([np.full(len(x), x0), x])


def classifies(w, X, positive, tie="positive"):
    """Whether the perceptron itself would make no mistake."""
    problem = pose("perceptron", X[:, 1:], positive, x0=X[0, 0], tie=tie, start=w)
    return not go(Interpreted(problem), State.first(w), len(X), EACH_STEP)[1].delta.any()


def exactly_separable(X, positive, tie, fixed_bias=None):
    """Fourier–Motzkin elimination on whole numbers. A pair (a, strict) is a·w > 0 or a·w ≥ 0."""
    system = {
        (
            tuple(int(v) if p else -int(v) for v in x),
            tie == "mistake" or p == (tie == "negative"),
        )
        for x, p in zip(X, positive, strict=True)
    }
    zeros = (0,) * (X.shape[1] - 1)
    if fixed_bias:
        system.add(((1 if fixed_bias > 0 else -1, *zeros), True))
    elif fixed_bias == 0:
        system |= {((1, *zeros), False), ((-1, *zeros), False)}
    for j in range(X.shape[1]):
        system = {(a, s) for a, s in system if a[j] == 0} | {
            (tuple(a[j] * q - b[j] * p for p, q in zip(a, b, strict=True)), s or t)
            for a, s in system
            for b, t in system
            if a[j] > 0 > b[j]
        }
    return not any(strict for _, strict in system)


def split_by_a_plane(m, n):
    random = np.random.default_rng(n)
    X = with_bias(random.normal(size=(m, n)))
    return X, X @ random.normal(size=n + 1) > 0


def test_and_as_on_paper():
    result = separability(with_bias(SQUARE), AND, "positive")
    assert result.weights == pytest.approx([-3, 2, 2])
    assert (result.margin, result.radius) == pytest.approx((17**-0.5, 3**0.5))
    assert result.mistake_bound == pytest.approx(51)
    assert (result.separable, result.witness, result.bias_is_obstacle) == (True, (), False)


def test_xor_needs_all_four_rows():
    result = separability(with_bias(SQUARE), XOR, "positive")
    assert (result.separable, result.witness) == (False, (0, 1, 2, 3))
    assert result.weights is result.margin is result.mistake_bound is None
    assert not result.bias_is_obstacle


def test_without_a_bias_the_tie_rule_decides_or():
    X = with_bias(SQUARE, x0=0)
    result = separability(X, OR, "negative")
    assert (result.separable, result.margin) == (True, None)
    for tie in ("positive", "mistake"):
        result = separability(X, OR, tie)
        assert (result.separable, result.witness, result.bias_is_obstacle) == (False, (0,), True)


def test_a_held_bias_must_have_the_right_sign():
    X = with_bias(SQUARE, x0=-1)
    result = separability(X, AND, "positive", fixed_bias=0.2)
    assert (result.weights[0], result.margin) == (0.2, None)
    assert classifies(result.weights, X, AND)
    assert separability(X, AND, "positive", fixed_bias=-0.2).bias_is_obstacle


def test_the_margin_can_be_left_out():
    result = separability(with_bias(SQUARE), AND, "positive", with_margin=False)
    assert (result.separable, result.margin) == (True, None)


def test_one_row():
    result = separability(with_bias([[2, 2]]), np.array([False]), "positive")
    assert (result.margin, result.mistake_bound) == pytest.approx((3, 1))


@pytest.mark.usefixtures("either_solver")
@pytest.mark.parametrize("scales", [[1, 1, 1], [0.1, 0.1, 0.1], [1e60, 1e-30, 1]])
def test_small_grids_full_of_ties_agree_with_exact_arithmetic(scales):
    random = np.random.default_rng(0)
    for _ in range(150):
        m, n, tie = random.integers([1, 1, 0], [8, 4, 3])
        tie = ["positive", "negative", "mistake"][tie]
        x, positive = random.integers(-2, 3, (m, n)), random.random(m) < 0.5
        x0, fixed_bias = random.choice([1, -1, 0]), random.choice([None, None, 0.0, 0.2, -3.0])
        whole, X = with_bias(x, x0), with_bias(x * scales[:n], x0).astype(float)

        result = separability(X, positive, tie, fixed_bias)
        assert result.separable == exactly_separable(whole, positive, tie, fixed_bias)
        if result.separable:
            assert classifies(result.weights, X, positive, tie)
            assert fixed_bias in (None, result.weights[0])
        else:
            rows = list(result.witness)
            assert len(rows) <= n + 2
            assert not exactly_separable(whole[rows], positive[rows], tie, fixed_bias)
            assert result.bias_is_obstacle == exactly_separable(with_bias(x), positive, tie)


@pytest.mark.usefixtures("either_solver")
@pytest.mark.parametrize(
    "x",
    [
        1_700_000_000 + np.arange(5.0),
        [-1, 0, 1e-11, 1, 2],
        [1, 2, 2 + 1e-9, 3, 4],
        [1, 2, 3, 4, 1e30],
    ],
)
def test_offsets_narrow_gaps_and_outliers(x):
    X, positive = with_bias(x), np.arange(5) >= 2
    assert classifies(separability(X, positive, "positive").weights, X, positive)
    positive[0] = True
    assert separability(X, positive, "positive").separable is False


def test_points_in_line_on_paper_are_in_line():
    X = with_bias([[0.1, 2000.1], [0.2, 2000.2], [0.3, 2000.3]])
    assert separability(X, np.array([True, False, True]), "positive").witness == (0, 1, 2)


@pytest.mark.parametrize(("m", "n"), [(20_000, 2), (5_000, 20), (1_500, 110)])
def test_the_margin_of_many_rows_agrees_with_scipy(m, n):
    X, positive = split_by_a_plane(m, n)
    A = np.where(positive[:, None], X, -X)
    # Lawson and Hanson's least-distance program: u·A/Σu is the hull's nearest point to 0.
    u, _ = nnls(np.vstack([A.T, np.ones(m)]), np.append(np.zeros(n + 1), 1))
    result = separability(X, positive, "positive")
    assert result.margin == pytest.approx(np.linalg.norm(u @ A) / u.sum(), rel=1e-6)
    assert (A @ result.weights).min() == pytest.approx(1)


@pytest.mark.parametrize(("m", "n"), [(20_000, 2), (5_000, 20), (1_500, 110)])
def test_one_wrong_label_among_many_is_in_the_witness(m, n):
    X, positive = split_by_a_plane(m, n)
    X[777], positive[777] = X[positive].mean(axis=0), False
    rows = list(separability(X, positive, "positive").witness)
    assert 777 in rows
    assert len(rows) <= n + 2
    A = np.where(positive[:, None], X, -X)[rows]
    assert linprog(np.zeros(len(A)), A_eq=A.T, b_eq=np.zeros(n + 1), bounds=(1, None)).success


@pytest.mark.usefixtures("either_solver")
def test_no_verdict_when_the_work_runs_out(monkeypatch):
    monkeypatch.setattr(module, "WORK", 300_000)
    monkeypatch.setattr(margin, "WORK", 300_000)
    result = separability(*split_by_a_plane(500, 20), "positive")
    assert (result.separable, result.weights, result.witness) == (None, None, ())


@pytest.mark.parametrize("w", [np.ones(3), None])
def test_a_solver_is_not_taken_at_its_word(monkeypatch, w):
    monkeypatch.setattr(module._LinearProgram, "solve", lambda _: margin.Answer(w, np.ones(4)))
    found = separability(with_bias(SQUARE), AND, "positive")  # exact arithmetic then decides
    assert found.separable and classifies(found.weights, with_bias(SQUARE), AND)


def test_rows_that_cancel_only_to_their_last_digits_are_no_proof():
    X = with_bias([[1700000000, 1700000060], [1700000060, 1700000120]], 0)
    found = separability(X, np.array([True, False]), "positive")
    assert found.separable and classifies(found.weights, X, np.array([True, False]))


def test_offsets_with_no_free_bias_agree_with_exact_arithmetic():
    random = np.random.default_rng(1)
    for _ in range(150):
        m, n = random.integers([2, 2], [6, 4])
        x, positive = 1_700_000_000 + 60 * random.integers(0, 4, (m, n)), random.random(m) < 0.5
        found = separability(with_bias(x, 0).astype(float), positive, "mistake")
        assert found.separable == exactly_separable(with_bias(x, 0), positive, "mistake", None)


def test_a_margin_lost_in_rounding_ends_the_search():
    X = with_bias(1_700_000_000 + np.array([[1, 2], [2, 1], [-2, -1]]))
    assert separability(X, np.array([True, False, True]), "positive").separable


def test_the_solver_is_silent(capfd):
    separability(with_bias(SQUARE), XOR, "positive")
    assert capfd.readouterr() == ("", "")


def test_the_smallest_floats_do_not_overflow():
    X = with_bias([[-1e-310], [1e-310]], x0=0)
    assert separability(X, np.array([False, True]), "mistake").separable is not False


@pytest.mark.parametrize(("rows", "features"), [(400, 12), (12_000, 6)])
def test_many_classes_that_overlap_are_proved_not_separable(tmp_path, rows, features):
    random = np.random.default_rng(0)
    own = np.arange(rows) % 6
    X = (random.normal(size=(rows, features)) + own[:, None] / 4).round(3)
    found = inspect(table(tmp_path, [(*x, "abcdef"[k]) for x, k in zip(X, own, strict=True)]))
    assert found["separable"] is False
    witness = np.array(found["witness"]) - 1
    # scipy agrees that no weights give each of these rows the greatest z for its own class.
    units = np.eye(6)
    beats = [
        np.kron(units[rival] - units[own[i]], [1, *X[i]])
        for i in witness
        for rival in range(6)
        if rival != own[i]
    ]
    verdict = linprog(np.zeros(len(beats[0])), beats, -np.ones(len(beats)), bounds=(None, None))
    assert verdict.status == 2  # infeasible
