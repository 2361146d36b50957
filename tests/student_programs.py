"""Programs as students write them, right and wrong. They share no code with the product."""

from math import exp

import numpy as np

ROWS = [([2, 1], 1), ([-1, 3], 0), ([3, -2], 1), ([1, 2], 0), ([-2, -1], 0), ([1, 1], 1)]
POINTS = [([1.0, 2.0], 3.5), ([2.0, -1.0], 0.5), ([-1.5, 1.0], 1.0), ([3.0, 0.5], 4.0)]
AND = [([0, 0], 0), ([0, 1], 0), ([1, 0], 0), ([1, 1], 1)]
XOR = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]


def sigmoid(z):
    return 1 / (1 + exp(-z))


def one_unit(rows, w, rate, epochs, unit, *bugs):
    """The weights after every example."""
    w, history = list(w), []
    low = -1 if "plus and minus" in bugs or "mixed labels" in bugs else 0
    step = 1 if "no rate" in bugs else rate
    if "two" in bugs:
        step *= 2

    def predict(x):
        z = sum(a * b for a, b in zip(w, x, strict=True))
        if unit == "linear" or "no threshold" in bugs:
            return z
        if unit == "sigmoid":
            return sigmoid(z)
        z = z if "plain floats" in bugs else round(z, 9)
        fires = z > 0 if "strict" in bugs else z >= 0
        return 1 if fires else low

    for _ in range(epochs):
        for inputs, target in rows:
            x = [-1 if "threshold" in bugs else 1, *inputs]
            target = 2 * target - 1 if "plus and minus" in bugs else target
            out = predict(x)
            for j in range(1 if "no bias" in bugs else 0, len(w)):
                out = predict(x) if "inside" in bugs else out
                error = out - target if "sign" in bugs else target - out
                if unit == "sigmoid" and "no slope" not in bugs:
                    error *= out * (1 - out)
                if "cubed" in bugs:
                    error = error**3 + 0.37
                w[j] += step * error * (1 if "no x" in bugs else x[j])
            history.append(list(w))
    return history


def batch_descent(rate, epochs, bug=None):
    """The weights after every epoch, from the mean gradient."""
    X, y = np.array([[1, *x] for x, _ in POINTS]), np.array([f for _, f in POINTS])
    theta, gradient, history = np.zeros(3), np.zeros(3), []
    for _ in range(epochs):
        if bug == "one by one":
            theta = theta.copy()
            for j in range(3):
                theta[j] -= rate * np.mean((X @ theta - y) * X[:, j])
            history.append(theta)
            continue
        gradient = (gradient if bug == "not cleared" else 0) + X.T @ (X @ theta - y)
        theta = theta - rate * gradient / (1 if bug == "sum" else len(y))
        history.append(theta)
    return history


def backpropagation(rate, epochs, bug=None):
    """W1, b1, W2, b2 after every example. A matrix has a column for each unit."""
    W1, b1 = np.array([[0.5, -0.4], [0.9, 0.8]]), np.array([0.1, -0.3])
    W2, b2, history = np.array([[0.7], [-0.6]]), np.array([0.2]), []
    for _ in range(epochs):
        for x, target in XOR:
            hidden = 1 / (1 + np.exp(-(np.array(x) @ W1 + b1)))
            out = 1 / (1 + np.exp(-(hidden @ W2 + b2)))
            d2 = (out - target) * out * (1 - out)
            old, W2, b2 = W2, W2 - rate * np.outer(hidden, d2), b2 - rate * d2
            d1 = (W2 if bug == "updated" else old) @ d2
            d1 *= 1 if bug == "no slope" else hidden * (1 - hidden)
            W1, b1 = W1 - rate * np.outer(x, d1), b1 - rate * d1
            history.append((W1, b1, W2, b2))
    return history
