"""The compiled loop beside scikit-learn and numpy, in millions of examples a second.

Ours and the peer take turns on one thread, and each is given its best CPU time.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from perceptron_lab.rules.network import Layers
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron, SGDClassifier, SGDRegressor
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import loop, rule
from perceptron_lab.rules.learner import Learner
from perceptron_lab.rules.problem import Problem, State

SHAPES = [(100, 2), (10_000, 2), (1_000, 6), (5_000, 17), (400, 70), (100_000, 20)]
EXAMPLES = 2_000_000  # in each timed run: enough to hide the checks that `fit` begins with
ROUNDS = 9

# Hidden layers, their units, and TensorFlow Playground's engine under node, measured separately.
NETWORKS = [
    ((4, 2), "tanh", 1.0),
    ((8, 8, 8), "tanh", 0.21),
    ((8, 8, 8), "relu", 0.30),
    ((16, 16), "logistic", None),
]
UNITS = {"tanh": rule.TANH, "relu": rule.RELU, "logistic": rule.SIGMOID}

Job = Callable[[], int]  # trains, and returns the number of examples that it presented
Row = tuple[str, ...]


def examples(m: int, n: int) -> tuple[Floats, Floats]:
    """X with x₀, and a noisy linear target. No plane separates its signs."""
    random = np.random.default_rng(0)
    X = np.column_stack([np.ones(m), random.normal(size=(m, n))])
    w = random.normal(size=n)
    return X, X[:, 1:] @ w / np.linalg.norm(w) + 0.7 * random.normal(size=m)


def ours(
    unit: int, X: Floats, f: Floats, alpha: float, epochs: int, *, batch: int = 1,
    shuffled: bool = False, layers: Layers | None = None,
) -> Job:  # fmt: skip
    task = loop.Task(
        reach=np.abs(X).max(axis=0), alpha=alpha, decay=0.0, batch=batch, mean=False,
        shuffled=shuffled, seed=0, fixed_bias=False, low=0.0, tie=rule.TIE_POSITIVE,
        log_loss=unit == rule.SIGMOID,
    )  # fmt: skip
    problem = Problem(unit, layers, task, X, f.reshape(-1, 1))
    learner = Learner(problem)
    learner.compile()
    weights = len(learner.w)
    w = np.random.default_rng(0).uniform(-0.5, 0.5, weights) if layers else np.zeros(weights)

    def job() -> int:
        state, steps = State.first(w), epochs * len(X)
        while state.step < steps:  # the loop returns early, once, on a verdict
            state, _ = learner.advance(state, steps - state.step)
            assert state.verdict != loop.DIVERGED
        return steps

    return job


def fitting(model: Perceptron | SGDRegressor | MLPClassifier, X: Floats, f: Floats) -> Job:
    features = np.ascontiguousarray(X[:, 1:])
    return lambda: int(model.fit(features, f).n_iter_) * len(f)


def numpy_loop(X: Floats, f: Floats, alpha: float, epochs: int) -> Job:
    def job() -> int:
        w = np.zeros(X.shape[1])
        for _ in range(epochs):
            w += alpha * (X.T @ (f - X @ w))
        return epochs * len(X)

    return job


def race(*jobs: Job) -> list[float]:
    """Each job's best speed."""
    best = [0.0] * len(jobs)
    for _ in range(ROUNDS):
        for k, job in enumerate(jobs):
            start = time.thread_time()
            count = job()
            best[k] = max(best[k], count / (time.thread_time() - start) / 1e6)
    return best


def row(case: str, speed: float, peer: float) -> Row:
    return case, f"{speed:.1f}", f"{peer:.{1 if peer >= 10 else 2}f}", f"{speed / peer:.1f}×"


def perceptron(X: Floats, y: Floats, epochs: int) -> tuple[Job, Job]:
    f = (y > 0) * 1.0
    peer = Perceptron(max_iter=epochs, tol=None, shuffle=False)
    return ours(rule.THRESHOLD, X, f, 1.0, epochs), fitting(peer, X, f)


def stochastic(X: Floats, y: Floats, epochs: int) -> tuple[Job, Job]:
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.001, max_iter=epochs, tol=None
    )
    return ours(rule.LINEAR, X, y, 0.001, epochs, shuffled=True), fitting(peer, X, y)


def sigmoid(X: Floats, y: Floats, epochs: int) -> tuple[Job, Job]:
    f = (y > 0) * 1.0
    peer = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.01, max_iter=epochs, tol=None
    )
    return ours(rule.SIGMOID, X, f, 0.01, epochs, shuffled=True), fitting(peer, X, f)


def batch(X: Floats, y: Floats, epochs: int) -> tuple[Job, Job]:
    alpha = 0.01 / len(X)
    return ours(rule.LINEAR, X, y, alpha, epochs, batch=len(X)), numpy_loop(X, y, alpha, epochs)


UNIT_CASES = [
    ("perceptron", "Perceptron", perceptron),
    ("stochastic descent", "SGDRegressor", stochastic),
    ("sigmoid", "SGDClassifier", sigmoid),
    ("batch descent", "numpy", batch),
]


def units(only: str) -> Iterator[Row]:
    for name, peer, jobs in UNIT_CASES:
        for m, n in SHAPES:
            if only in (case := f"{name}, {m:,} × {n}, against {peer}"):
                yield row(case, *race(*jobs(*examples(m, n), EXAMPLES // m)))


def networks(only: str) -> Iterator[Row]:
    """A circle. We update after every example; MLPClassifier after 200, which is far less work."""
    X, _ = examples(1_000, 2)
    f = (np.hypot(X[:, 1], X[:, 2]) < 1.2) * 1.0
    for hidden, activation, playground in NETWORKS:
        sizes = [2, *hidden, 1]
        case = f"network {'-'.join(map(str, sizes))} {activation}"
        if only not in case:
            continue
        layers = Layers(np.array(sizes), UNITS[activation])
        peer = MLPClassifier(
            hidden, activation, solver="sgd", alpha=0, momentum=0, learning_rate_init=0.03,
            max_iter=50, n_iter_no_change=50, random_state=0,
        )  # fmt: skip
        job = ours(rule.SIGMOID, X, f, 0.01, 200, shuffled=True, layers=layers)
        speed, peer_speed = race(job, fitting(peer, X, f))
        yield row(f"{case}, against MLPClassifier in batches of 200", speed, peer_speed)
        if playground:
            yield row(f"{case}, against Playground's recorded speed", speed, playground)


def measure(only: str = "") -> list[Row]:
    """A header, then a row for each case whose name contains `only`."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return [("case", "ours (M/s)", "peer (M/s)", "ratio"), *units(only), *networks(only)]


if __name__ == "__main__":
    for case, *figures in measure(*sys.argv[1:]):
        print(f"{case:<72}", *(f"{figure:>10}" for figure in figures))
