"""Problems that are worth working by hand, and as hard as one another."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import Asked
from perceptron_lab.experiment.settings import PERCEPTRONS
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules.state import EACH_STEP, State
from perceptron_lab.rules.trainer import Trainer

ROWS = 5  # of generated data
MOST_STEPS = 1000
FEWEST_UPDATES = 3
MOST_LISTED = 12  # rows, in an order of a student's own
IMPLY_A_RULE = {"hidden", "activation", "output", "positive", "classes", "h", "delta", "loss"}
PILOT = 60  # problems drawn to see which difficulty is usual
TRIES = 300  # to find one student a problem that nobody else has
LARGEST_WEIGHT = 1e6  # past this, a run is blowing up


def for_paper(source: Source, asked: Asked) -> dict[str, Any]:
    """With settings that keep the numbers round, unless others are asked for."""
    chosen: dict[str, Any] = {"decay": 0.0}
    if source.recipe:
        chosen |= {"whole": True, "size": ROWS}
        # A few whole numbers would look like classes.
        if source.recipe.generator == "noisy-line" and not asked.keys() & IMPLY_A_RULE:
            chosen["rule"] = "linear"
    return chosen | dict(asked)


def check_length(steps: int) -> None:
    if steps > MOST_STEPS:
        raise InputError(f"A worksheet has at most {MOST_STEPS:,} steps. Use trace for more.")


def length(setup: Setup) -> int:
    """The steps that fit a sitting: whole epochs where they can be."""
    steps = {"perceptron": 12, "linear": 8, "sigmoid": 5, "network": 2}.get(setup.settings.rule, 8)
    steps = min(steps, 4) if setup.settings.classes else steps  # each class has its own weights
    m, batch = max(setup.problem.m, 1), setup.problem.hyperparameters.batch
    return max(steps // m * m or steps, batch if batch <= 40 else 0)


class Difficulty(NamedTuple):
    updates: int
    nonzero_deltas: int  # in a batch, these are the work
    has_tie: bool
    is_trivial: bool


def difficulty(setup: Setup, steps: int) -> Difficulty:
    learner, first = setup.learner, np.array(setup.settings.weights)
    start = State.first(first, len(learner.memories))
    trainer, state, tapes = Trainer(setup.problem), start, []
    while state.step < steps:  # the loop pauses at a verdict
        state, tape = trainer.advance(state, steps - state.step, EACH_STEP, steps)
        tapes.append(tape)
        if not len(tape):
            return Difficulty(state.updates, 0, False, True)
    z = np.vstack([tape.z for tape in tapes] or [np.zeros((0, len(setup.layout.units)))])
    nonzero = sum(int(tape.delta.any(axis=1).sum()) for tape in tapes)
    if learner.has_discrete_h and setup.layout.outputs > 1:
        has_tie = np.isclose(*np.sort(z)[:, -2:].T).any()
    else:
        has_corner = learner.has_ties or (learner.hidden and setup.settings.activation == "relu")
        has_tie = np.any(np.isclose(np.abs(z), setup.settings.margin) | (z == 0)) & bool(has_corner)
    is_idle = nonzero < min(FEWEST_UPDATES, steps) or (setup.problem.batched and not first.any())
    is_trivial = (is_idle and not learner.is_surface) or np.abs(state.w).max() > LARGEST_WEIGHT
    return Difficulty(state.updates, nonzero, bool(has_tie), bool(is_trivial))


def small_weights(setup: Setup, draw: RandomState) -> tuple[float, ...]:
    """Whole numbers, or tenths for a unit that whole ones would saturate."""
    learner, count = setup.learner, setup.layout.weight_count
    weights = draw.randint(-3, 4, count).astype(float)
    if learner.is_bounded or learner.hidden:
        weights = draw.randint(1, 10, count) * draw.choice([-1, 1], count) / 10
    shown = set(setup.problem.shown_weights)
    return tuple(w if j in shown else 0.0 for j, w in enumerate(weights.tolist()))


def may_choose_weights(experiment: Experiment) -> bool:
    """A kernel's weights are counts, which start at 0."""
    return "weights" not in experiment.asked and not experiment.setup.learner.kernel


def worth_doing(experiment: Experiment, steps: int) -> Experiment:
    """Where zero weights would leave next to nothing to do, with other small ones."""
    setup = experiment.setup
    is_generated = experiment.source.recipe and setup.settings.rule in PERCEPTRONS
    if not may_choose_weights(experiment) or not (is_generated or setup.problem.batched):
        return experiment
    draw, tried = RandomState([setup.settings.seed, 3]), list[tuple[int, Experiment]]()
    candidate = experiment
    for _ in range(50):
        if not (level := difficulty(candidate.setup, steps)).is_trivial:
            return candidate
        tried.append((level.nonzero_deltas, candidate))
        weights = small_weights(setup, draw)
        candidate = prepare(experiment.source, {**experiment.asked, "weights": weights})
    return max(tried, key=lambda each: each[0])[1]


def variations(model: Experiment, key: str, **fixed: Any) -> Iterator[Experiment]:
    """Without end. They differ in whatever the teacher has left open."""
    draw = RandomState(np.frombuffer(hashlib.sha256(key.encode()).digest(), "<u4"))
    setup, m = model.setup, model.setup.problem.m
    if model.source.recipe:  # a few new rows must not be taken for something else
        fixed |= {name: getattr(setup.settings, name) for name in ("rule", "target", "features")}
    failures = 0
    while True:
        changes: dict[str, Any] = {"seed": int(draw.randint(2**31))}
        if may_choose_weights(model):
            changes["weights"] = small_weights(setup, draw)
        if not model.source.recipe and "order" not in model.asked and m > 1:
            listed = m <= MOST_LISTED
            changes["order"] = tuple((draw.permutation(m) + 1).tolist()) if listed else "shuffled"
        try:
            problem = prepare(model.source, {**model.asked, **changes, **fixed})
            if (problem.setup.learner, problem.setup.low) != (setup.learner, setup.low):
                raise InputError("These data do not give every student the same kind of problem.")
        except InputError:  # a few random rows may, by chance, not suit the learner
            if (failures := failures + 1) > TRIES:
                raise
        else:
            failures = 0
            yield problem


def fingerprint(setup: Setup, steps: int) -> bytes:
    """Two problems with the same one have the same sheet."""
    start = State.first(np.array(setup.settings.weights), len(setup.learner.memories))
    rows = Trainer(setup.problem).advance(start, steps, EACH_STEP, steps)[1].rows
    return b"".join(a.tobytes() for a in (start.w, setup.problem.X[rows], setup.problem.F[rows]))


@dataclass(frozen=True)
class ProblemSet:
    problems: list[Experiment]  # one for each student
    difficulty: Difficulty  # of every one
    repeats: int  # how many students have a problem that an earlier one has


def problems_for(names: list[str], model: Experiment, steps: int, secret: str) -> ProblemSet:
    """A student's problem depends on their name, so it stays the same when others join."""
    alpha = min((p.setup.settings.alpha for p in islice(variations(model, secret), 10)), key=abs)
    pilot = [
        (difficulty(problem.setup, steps), problem)
        for problem in islice(variations(model, secret, alpha=alpha), PILOT)
    ]
    counts = Counter(level for level, _ in pilot)
    # A problem with no tie is fairer, if there are enough of them.
    wanted = max(counts, key=lambda d: (not d.is_trivial, counts[d] * (1 if d.has_tie else 3)))
    spare = next(problem for level, problem in pilot if level == wanted)
    problems, taken, tries = [], set[bytes](), TRIES
    for name in names:
        chosen = spare
        for problem in islice(variations(model, f"{secret} {name}", alpha=alpha), tries):
            if difficulty(problem.setup, steps) == wanted:
                chosen = problem
                if fingerprint(problem.setup, steps) not in taken:
                    break
        else:
            tries = 20  # they are running out, so searching long is no use
        taken.add(fingerprint(chosen.setup, steps))
        problems.append(chosen)
    return ProblemSet(problems, wanted, len(names) - len(taken))
