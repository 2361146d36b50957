"""Problems that are worth working by hand, and as hard as one another."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from perceptron_lab.arrays import Floats
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import Asked
from perceptron_lab.experiment.settings import PERCEPTRONS
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules.state import EACH_STEP
from perceptron_lab.training.trainer import Trainer

ROWS = 5  # of generated data
MOST_STEPS = 1000
STEPS_IN_A_SITTING = {"perceptron": 12, "linear": 8, "sigmoid": 5, "network": 2}
STEPS_OF_OTHER_RULES = 8
STEPS_WITH_CLASSES = 4  # since each class has its own weights
LARGEST_BATCH = 40  # that a sheet is made long enough to finish
IMPLY_A_RULE = {"hidden", "activation", "output", "positive", "classes", "h", "delta", "loss"}

FEWEST_UPDATES = 3
LARGEST_WEIGHT = 1e6  # past this, a run is blowing up
MOST_LISTED = 12  # rows, in an order of a student's own

# A class's secret must give the same problems in every release, so these never change.
PILOT = 60  # problems that are drawn to see which difficulty is usual
PILOT_FOR_ALPHA = 10  # and to find an α that suits them all
TRIES = 300  # to find a problem that suits
TRIES_WHEN_SCARCE = 20  # once a whole search has found nothing new
WEIGHT_TRIES = 50
ENOUGH_DISTINCT = 12  # of the pilot, with no row twice; with fewer, a search would be too slow
WEIGHTS_STREAM, ROWS_STREAM = 3, 4  # keep these draws apart from others with the same seed


def for_paper(source: Source, asked: Asked) -> dict[str, Any]:
    """Add settings that keep the numbers round, unless others are asked for."""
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


def usual_length(setup: Setup) -> int:
    """Return as many steps as fit a sitting: whole epochs if they can be, and a whole batch."""
    steps = STEPS_IN_A_SITTING.get(setup.settings.rule, STEPS_OF_OTHER_RULES)
    if setup.settings.classes:
        steps = min(steps, STEPS_WITH_CLASSES)
    m, batch = max(setup.problem.m, 1), setup.problem.hyperparameters.batch
    if m <= steps:
        steps -= steps % m
    return max(steps, batch) if batch <= LARGEST_BATCH else steps


class Difficulty(NamedTuple):
    """What must be the same for two problems to be as hard as one another."""

    updates: int
    nonzero_deltas: int  # in a batch, these are the work
    has_tie: bool
    is_trivial: bool  # it has next to nothing to do, or it blows up


def has_tie(setup: Setup, z: Floats) -> bool:
    """Whether some step falls exactly where the rule's formula changes. z has a row for each."""
    learner = setup.learner
    if learner.has_discrete_h and setup.layout.outputs > 1:
        ranked = np.sort(z)
        return bool(np.isclose(ranked[:, -2], ranked[:, -1]).any())
    has_relu = learner.hidden is not None and setup.settings.activation == "relu"
    is_on_edge = np.isclose(np.abs(z), setup.settings.margin) | (z == 0)
    return (learner.has_ties or has_relu) and bool(is_on_edge.any())


def difficulty(setup: Setup, steps: int) -> Difficulty:
    trainer, state = Trainer(setup.problem), setup.start
    nonzero_deltas, meets_tie = 0, False
    while state.step < steps:  # the loop pauses at a verdict
        state, tape = trainer.advance(state, steps - state.step, EACH_STEP, steps)
        if not len(tape):  # it diverged
            return Difficulty(state.updates, 0, has_tie=False, is_trivial=True)
        nonzero_deltas += int(tape.delta.any(axis=1).sum())
        meets_tie |= has_tie(setup, tape.z)
    every_z_is_zero = setup.problem.batched and not any(setup.settings.weights)
    is_idle = nonzero_deltas < min(FEWEST_UPDATES, steps) or every_z_is_zero
    blows_up = bool(np.abs(state.w).max() > LARGEST_WEIGHT)
    is_trivial = blows_up or (is_idle and not setup.learner.is_surface)
    return Difficulty(state.updates, nonzero_deltas, meets_tie, is_trivial)


class Givens(NamedTuple):
    """The numbers on a problem's sheet. Two problems with the same ones have the same sheet."""

    start: tuple[float, ...]
    examples: tuple[tuple[float, ...], ...]  # each step's x and f
    repeats_a_row: bool  # two generated rows have been rounded to the same numbers


def givens_of(problem: Experiment, steps: int) -> Givens:
    """Read the givens from a run. It stops at a verdict, when every row has been seen."""
    setup = problem.setup
    _, tape = Trainer(setup.problem).advance(setup.start, steps, EACH_STEP, steps)
    rows = tape.rows.tolist()
    examples = tuple(map(tuple, np.hstack([setup.problem.X[rows], setup.problem.F[rows]]).tolist()))
    is_generated = problem.source.recipe is not None
    repeats = is_generated and len(set(examples)) < len(set(rows))
    return Givens(setup.settings.weights, examples, repeats)


def repeats_a_row(problem: Experiment, steps: int) -> bool:
    return givens_of(problem, steps).repeats_a_row


def varied(model: Experiment, changes: Asked) -> Experiment:
    """Return the model with other settings. A few random rows may not suit its learner."""
    problem = prepare(model.source, {**model.asked, **changes})
    if (problem.setup.learner, problem.setup.low) != (model.setup.learner, model.setup.low):
        raise InputError("These data do not give every student the same kind of problem.")
    return problem


def with_distinct_rows(experiment: Experiment, steps: int) -> Experiment:
    """If the sheet would repeat a row, look for another seed that follows from this one."""
    if not repeats_a_row(experiment, steps):
        return experiment
    draw = RandomState([experiment.setup.settings.seed, ROWS_STREAM])
    for _ in range(TRIES):
        with suppress(InputError):
            problem = varied(experiment, {"seed": int(draw.randint(2**31))})
            if not repeats_a_row(problem, steps):
                return problem
    return experiment


def small_weights(setup: Setup, draw: RandomState) -> tuple[float, ...]:
    """Draw whole numbers, or tenths for a unit that whole ones would saturate."""
    learner, count = setup.learner, setup.layout.weight_count
    weights = draw.randint(-3, 4, count).astype(float)
    if learner.is_bounded or learner.hidden:
        weights = draw.randint(1, 10, count) * draw.choice([-1, 1], count) / 10
    shown = set(setup.problem.shown_weights)
    return tuple(w if j in shown else 0.0 for j, w in enumerate(weights.tolist()))


def may_choose_weights(experiment: Experiment) -> bool:
    """Whether the start is left to us. A kernel's weights are counts, which start at 0."""
    return "weights" not in experiment.asked and not experiment.setup.learner.kernel


def worth_doing(experiment: Experiment, steps: int) -> Experiment:
    """If zero weights would leave next to nothing to do, start from other small ones."""
    setup = experiment.setup
    is_generated_perceptron = experiment.source.recipe and setup.settings.rule in PERCEPTRONS
    if not may_choose_weights(experiment) or not (is_generated_perceptron or setup.problem.batched):
        return experiment
    draw = RandomState([setup.settings.seed, WEIGHTS_STREAM])
    candidate = experiment
    work_in: dict[Experiment, int] = {}
    for _ in range(WEIGHT_TRIES):
        level = difficulty(candidate.setup, steps)
        if not level.is_trivial:
            return candidate
        work_in[candidate] = level.nonzero_deltas
        weights = small_weights(setup, draw)
        candidate = prepare(experiment.source, {**experiment.asked, "weights": weights})
    return max(work_in, key=work_in.__getitem__)


def variations(model: Experiment, key: str, **fixed: Any) -> Iterator[Experiment]:
    """Yield problems without end, which differ in whatever the teacher has left open."""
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
            is_short = m <= MOST_LISTED
            changes["order"] = tuple((draw.permutation(m) + 1).tolist()) if is_short else "shuffled"
        try:
            problem = varied(model, changes | fixed)
        except InputError:
            failures += 1
            if failures > TRIES:
                raise
        else:
            failures = 0
            yield problem


@dataclass(frozen=True)
class ProblemSet:
    """A problem for each student in a class."""

    problems: list[Experiment]
    difficulty: Difficulty  # of every one
    duplicates: int  # how many students have a problem that an earlier one has
    repeats_rows: bool  # whether some problem that is newly set has a row twice


def usual_difficulty(levels: list[Difficulty]) -> Difficulty:
    """Choose the commonest that is not trivial. No tie is fairer, so that counts three times."""
    counts = Counter(levels)
    return max(counts, key=lambda d: (not d.is_trivial, counts[d] * (1 if d.has_tie else 3)))


def problems_for(
    students: list[str],
    model: Experiment,
    steps: int,
    secret: str,
    was_set: Callable[[str, Givens], bool],
) -> ProblemSet:
    """Choose each student's problem from their name, so that it stays the same when others join.

    `was_set` says whether a student has been given a problem already. They keep such a problem
    even if it repeats a row.
    """
    first_few = islice(variations(model, secret), PILOT_FOR_ALPHA)
    alpha = min((problem.setup.settings.alpha for problem in first_few), key=abs)
    pilot = {
        problem: difficulty(problem.setup, steps)
        for problem in islice(variations(model, secret, alpha=alpha), PILOT)
    }
    wanted = usual_difficulty(list(pilot.values()))
    spare = next(problem for problem, level in pilot.items() if level == wanted)
    distinct = (problem for problem in pilot if not repeats_a_row(problem, steps))
    can_be_distinct = len(list(islice(distinct, ENOUGH_DISTINCT))) == ENOUGH_DISTINCT

    problems: list[Experiment] = []
    taken: set[Givens] = set()
    tries, repeats_rows = TRIES, False
    for student in students:
        new, used = None, spare  # the last found that nobody has, and that somebody has
        for problem in islice(variations(model, f"{secret} {student}", alpha=alpha), tries):
            if difficulty(problem.setup, steps) != wanted:
                continue
            givens = givens_of(problem, steps)
            if givens in taken:
                used = problem
                continue
            new = problem
            if not (givens.repeats_a_row and can_be_distinct) or was_set(student, givens):
                break
        if new is None:
            tries = TRIES_WHEN_SCARCE
        problems.append(new or used)
        givens = givens_of(problems[-1], steps)
        taken.add(givens)
        repeats_rows |= givens.repeats_a_row and not was_set(student, givens)
    return ProblemSet(problems, wanted, len(students) - len(taken), repeats_rows)
