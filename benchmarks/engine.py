"""The compiled loop beside scikit-learn and numpy, in millions of examples a second.

Ours and the peer take turns on one thread, and each is given its best CPU time.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import Perceptron, SGDClassifier, SGDRegressor
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import read_settings
from perceptron_lab.rules.state import DIVERGED, State
from perceptron_lab.training.trainer import Trainer

SHAPES = [(100, 2), (1_000, 6), (5_000, 17), (400, 70), (100_000, 20)]
EXAMPLES = 1_000_000  # in each timed run: enough to hide the checks that `fit` begins with
ROUNDS = 5
NETWORKS = [((4, 2), "tanh"), ((8, 8, 8), "tanh"), ((8, 8, 8), "relu"), ((16, 16), "sigmoid")]

Job = Callable[[], int]  # trains, and returns the number of examples that it presented

STEADY = {"learning_rate": "constant", "eta0": 0.001, "penalty": None}
regressor, classifier = partial(SGDRegressor, **STEADY), partial(SGDClassifier, **STEADY)
SHUFFLED = {"alpha": 0.001, "order": "shuffled"}
LOGISTIC = {"rule": "sigmoid", "loss": "log", **SHUFFLED}
HINGE = {"rule": "signed", "margin": 1, **SHUFFLED}
TYPED = {"loss": "(f - h)^2/2 if abs(f - h) < 1 else abs(f - h) - 1/2", **SHUFFLED}
# name: the number of classes (0 for a numeric target), our settings, and the peer
CASES = {
    "perceptron": (2, {}, partial(Perceptron, shuffle=False)),
    "signed": (2, {"rule": "signed"}, partial(Perceptron, shuffle=False)),
    "averaged": (2, {"rule": "signed", "average": True},
                 partial(classifier, loss="perceptron", average=True, shuffle=False)),
    "passive-aggressive": (2, {"rule": "passive-aggressive", "order": "shuffled"},
                           partial(classifier, learning_rate="pa1", eta0=1e9)),
    "hinge with L2": (2, HINGE | {"l2": 0.01}, partial(classifier, penalty="l2", alpha=0.01)),
    "five classes": (5, {"classes": "all"}, partial(Perceptron, shuffle=False)),
    "stochastic descent": (0, SHUFFLED, regressor),
    "descent with L2": (0, SHUFFLED | {"l2": 0.01}, partial(regressor, penalty="l2", alpha=0.01)),
    "descent with L1": (0, SHUFFLED | {"l1": 0.01}, partial(regressor, penalty="l1", alpha=0.01)),
    "sigmoid": (2, LOGISTIC, partial(classifier, loss="log_loss")),
    "softmax": (5, LOGISTIC | {"classes": "all"}, partial(classifier, loss="log_loss")),
    "typed Huber loss": (0, TYPED, partial(regressor, loss="huber", epsilon=1)),
}  # fmt: skip


def examples(m, n, classes):
    """Features, and a noisy linear target. No plane separates its classes."""
    random = np.random.default_rng(0)
    X, w = random.normal(size=(m, n)), random.normal(size=n)
    y = X @ w / np.linalg.norm(w) + 0.7 * random.normal(size=m)
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)).astype(float)
    return X, y


def ours(X, y, epochs, **settings) -> Job:
    names = [*(f"x{j}" for j in range(X.shape[1])), "f"]
    source = Source(numeric_table("benchmark", names, np.column_stack([X, y])))
    setup = prepare(source, read_settings(settings)).setup
    trainer = Trainer(setup.problem)
    trainer.compile()

    def job():
        state = State.first(np.array(setup.settings.weights), len(setup.learner.memories))
        while state.step < epochs * len(X):  # the loop returns early, once, on a verdict
            state, _ = trainer.advance(state, epochs * len(X) - state.step)
            assert state.verdict != DIVERGED
        return state.step

    return job


def fitting(model, X, y) -> Job:
    return lambda: int(model.fit(X, y).n_iter_) * len(y)


def numpy_loop(features, y, alpha, epochs) -> Job:
    X = np.column_stack([np.ones(len(y)), features])

    def job():
        w = np.zeros(X.shape[1])
        for _ in range(epochs):
            w += alpha * (X.T @ (y - X @ w))
        return epochs * len(X)

    return job


def race(case, *jobs: Job):
    """A row of the table, from each job's best speed."""
    best = [0.0] * len(jobs)
    for _ in range(ROUNDS):
        for k, job in enumerate(jobs):
            start = time.thread_time()
            count = job()
            best[k] = max(best[k], count / (time.thread_time() - start) / 1e6)
    return case, f"{best[0]:.1f}", f"{best[1]:.1f}", f"{best[0] / best[1]:.1f}×"


def units(only) -> Iterator[tuple[str, ...]]:
    for name, (classes, settings, peer) in CASES.items():
        for m, n in SHAPES:
            if only in (case := f"{name}, {m:,} × {n}"):
                X, y, epochs = *examples(m, n, classes), EXAMPLES // m // max(classes - 1, 1)
                theirs = fitting(peer(max_iter=epochs, tol=None), X, y)
                yield race(case, ours(X, y, epochs, **settings), theirs)


def batches(only) -> Iterator[tuple[str, ...]]:
    for m, n in SHAPES:
        if only in (case := f"batch descent, {m:,} × {n}"):
            X, y, epochs, alpha = *examples(m, n, 0), EXAMPLES // m, 0.01 / m
            job = ours(X, y, epochs, alpha=alpha, batch="all")
            yield race(case, job, numpy_loop(X, y, alpha, epochs))


def networks(only) -> Iterator[tuple[str, ...]]:
    """A circle. We update after every example; MLPClassifier after 200, which is far less work."""
    X, _ = examples(1_000, 2, 0)
    y = (np.hypot(*X.T) < 1.2) * 1.0
    for hidden, activation in NETWORKS:
        if only in (case := f"network 2-{'-'.join(map(str, hidden))}-1 {activation}"):
            peer = MLPClassifier(
                hidden, activation.replace("sigmoid", "logistic"), solver="sgd", alpha=0,
                momentum=0, learning_rate_init=0.03, max_iter=50, n_iter_no_change=50,
                random_state=0,
            )  # fmt: skip
            settings = {"hidden": hidden, "activation": activation, "loss": "log"}
            job = ours(X, y, 200, alpha=0.01, order="shuffled", **settings)
            yield race(case, job, fitting(peer, X, y))


def measure(only=""):
    """A header, then a row for each case whose name contains `only`."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        rows = [*units(only), *batches(only), *networks(only)]
    return [("case", "ours (M/s)", "peer (M/s)", "ratio"), *rows]


if __name__ == "__main__":
    for case, *figures in measure(*sys.argv[1:]):
        print(f"{case:<40}", *(f"{figure:>10}" for figure in figures))
