"""The closed form, against published fits, paper and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from perceptron_lab.analysis.least_squares import least_squares

# Anscombe (1973), the first set.
ANSCOMBE_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE_Y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]

# NIST Statistical Reference Datasets, Longley: the data, target last, and the certified weights.
LONGLEY = [
    [83.0, 234289, 2356, 1590, 107608, 1947, 60323],
    [88.5, 259426, 2325, 1456, 108632, 1948, 61122],
    [88.2, 258054, 3682, 1616, 109773, 1949, 60171],
    [89.5, 284599, 3351, 1650, 110929, 1950, 61187],
    [96.2, 328975, 2099, 3099, 112075, 1951, 63221],
    [98.1, 346999, 1932, 3594, 113270, 1952, 63639],
    [99.0, 365385, 1870, 3547, 115094, 1953, 64989],
    [100.0, 363112, 3578, 3350, 116219, 1954, 63761],
    [101.2, 397469, 2904, 3048, 117388, 1955, 66019],
    [104.6, 419180, 2822, 2857, 118734, 1956, 67857],
    [108.4, 442769, 2936, 2798, 120445, 1957, 68169],
    [110.8, 444546, 4681, 2637, 121950, 1958, 66513],
    [112.6, 482704, 3813, 2552, 123366, 1959, 68655],
    [114.2, 502601, 3931, 2514, 125368, 1960, 69564],
    [115.7, 518173, 4806, 2572, 127852, 1961, 69331],
    [116.9, 554894, 4007, 2827, 130081, 1962, 70551],
]
CERTIFIED = [
    -3482258.63459582,
    15.0618722713733,
    -0.035819179292591,
    -2.02022980381683,
    -1.03322686717359,
    -0.0511041056535807,
    1829.15146461355,
]


def with_bias(*columns, x0=1.0):
    return np.column_stack([np.full(len(columns[0]), x0), *columns])


def fit(x, f, x0=1.0, fixed_bias=None):
    return least_squares(with_bias(x, x0=x0), np.array(f, dtype=float), fixed_bias)


def test_anscombe():
    assert fit(ANSCOMBE_X, ANSCOMBE_Y).weights == pytest.approx([3.00009091, 0.50009091], abs=1e-8)


def test_longley():
    table = np.array(LONGLEY)
    result = fit(table[:, :-1], table[:, -1])
    assert result.weights == pytest.approx(CERTIFIED, rel=1e-11)
    assert result.constant == result.dependent == ()


@pytest.mark.parametrize(
    ("x0", "fixed_bias", "weights", "error"),
    [
        (1, None, [2 / 3, 1 / 2], 1 / 18),
        (-1, None, [-2 / 3, 1 / 2], 1 / 18),
        (0, None, [0, 11 / 14], 5 / 42),
        (0, 5.0, [5, 11 / 14], 5 / 42),
        (1, 1.0, [1, 5 / 14], 1 / 14),
        (-1, -1.0, [-1, 5 / 14], 1 / 14),
    ],
)
def test_each_kind_of_bias_as_on_paper(x0, fixed_bias, weights, error):
    result = fit([1, 2, 3], [1, 2, 2], x0, fixed_bias)
    assert result.weights == pytest.approx(weights, rel=1e-14)
    assert result.error == pytest.approx(error, rel=1e-14)


def test_timestamps():
    t = 1_700_000_000 + np.arange(50.0)
    result = fit(t, 2 * t + 5)
    assert (list(result.weights), result.error) == ([5, 2], 0)

    result = fit(t[:3] + 1, [1, 2, 2])
    assert result.weights == pytest.approx([2 / 3 - 850_000_000, 1 / 2], rel=1e-14)
    assert result.error == pytest.approx(1 / 18, rel=1e-14)


def test_zero_on_paper_is_zero():
    assert fit([0.1, 0.2, 0.3], [0.7, 0.1, 0.7]).weights[1] == 0
    assert fit([100.1, 100.2, 100.3], [300.3, 300.6, 300.9]).weights[0] == 0
    assert fit([0.1, 0.2, 0.7], [0.4, 0.7, 2.2]).error == 0
    xor = fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert (list(xor.weights), xor.error) == ([0.5, 0, 0], 0.25)


def test_exact_decimal_fits_keep_their_zeros():
    random = np.random.default_rng(0)
    for _ in range(200):
        tenths = with_bias(random.integers(-50, 50, (9, 3)), x0=10)
        w = random.integers(-9, 10, 4) * random.integers(0, 2, 4)
        result = least_squares(tenths / 10, tenths @ w / 100)
        assert result.weights == pytest.approx(w / 10, rel=1e-11, abs=0)
        assert result.error == 0


def test_one_row():
    result = fit([3], [7])
    assert (list(result.weights), result.error, result.constant) == ([7, 0], 0, (1,))


def test_a_constant_column_matters_only_beside_a_free_bias():
    columns, f = [[0.1, 1, 0], [0.1, 2, 0], [0.1, 3, 0]], [1, 2, 2]
    assert fit(columns, f).constant == (1, 3)
    result = fit(columns, f, x0=0)
    assert (result.constant, result.dependent) == ((3,), ())
    assert result.weights == pytest.approx([0, 20 / 3, 1 / 2, 0])


@pytest.mark.parametrize("offset", [0, 32, 1.7e9])
def test_dependent_columns_are_named(offset):
    a, b, c, f = np.random.default_rng(1).normal(size=(4, 40))
    result = least_squares(with_bias(a, b, c, 1.8 * a - c + offset), f)
    assert result.dependent == (1, 3, 4)
    X = np.column_stack([a, b, c])
    residuals = f - LinearRegression().fit(X, f).predict(X)
    assert result.error == pytest.approx(np.mean(residuals**2))


def test_more_features_than_rows():
    random = np.random.default_rng(2)
    X, f = with_bias(random.normal(size=(3, 5))), random.normal(size=3)
    result = least_squares(X, f)
    assert X @ result.weights == pytest.approx(f)
    assert (result.error, result.dependent) == (0, (1, 2, 3, 4, 5))


@pytest.mark.parametrize("scales", [[1, 1, 1], [1e60, 1, 1e-60]])
def test_many_rows_of_any_scale_agree_with_scikit_learn(scales):
    random = np.random.default_rng(3)
    x = random.normal(3, 1, (40_000, 3))
    f = x @ [1, -2, 3] + random.normal(4, 1, len(x))
    oracle = LinearRegression().fit(x, f)
    result = fit(x * scales, f)
    assert result.weights * [1, *scales] == pytest.approx([oracle.intercept_, *oracle.coef_])
    assert result.error == pytest.approx(np.mean((f - oracle.predict(x)) ** 2))


def test_the_smallest_floats_do_not_overflow():
    assert fit([0, 1e-310], [0, 1e30]).constant == (1,)
