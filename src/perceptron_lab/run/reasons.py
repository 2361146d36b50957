"""Why a run ended, in a sentence."""

from perceptron_lab.analysis.separability import Separability
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import AGE, State
from perceptron_lab.run.segment import Segment
from perceptron_lab.text import count, listing

DONE = "The steps that were asked for are done."
IMPERCEPTIBLE = (
    "α is so small beside the weights that an epoch barely moves them. Use a larger one."
)
MARGIN_MET = "Every example is right, with a margin within tolerance of 1."


def clean_epoch(segment: Segment, state: State) -> str:
    what = "had no mistake" if segment.problem.learner.goal else "changed nothing"
    return f"Epoch {state.epoch:,} {what}, after {count(state.updates, 'update')}."


def cycle(segment: Segment, state: State) -> str:
    age = int(state.counters[AGE])
    kept_at = 2 ** (age - 1).bit_length() // 2  # the last power of two below the age, or 0
    earlier = state.epoch - age + kept_at
    same = f"as epoch {earlier:,} did" if earlier else "with the start weights"
    if not segment.problem.learner.goal:
        return f"Epoch {state.epoch:,} ended {same}, to 12 digits, so the run repeats itself."
    return f"Epoch {state.epoch:,} ended {same}, with mistakes between: it never ends."


def one_pass(segment: Segment, state: State) -> str:
    problem = segment.problem
    wrong = count(hypothesis.count_wrong(problem, state.w, problem.X, problem.F), "row")
    return f"Hebb's rule is done after one pass, since more only repeat it. It gets {wrong} wrong."


def open_batch(segment: Segment, state: State) -> str:
    """Why the weights have not moved, if the run stopped in the middle of a batch."""
    problem = segment.problem
    batch = min(problem.hyperparameters.batch, problem.m)
    added = state.place % batch
    if not added:
        return ""
    left = min(batch - added, problem.m - state.place)
    cure = f"--epochs {state.epoch}" if batch == problem.m else f"--steps {state.step + left}"
    return (
        f"The batch is not complete: its {count(added, 'term')} so far will move the weights only "
        f"after {left:,} more. {cure} completes it."
    )


def at_minimum(segment: Segment, is_above_zero: bool) -> str:
    learner = segment.problem.learner
    if learner.penalties:
        return "With its penalty, the loss is within tolerance of the penalised minimum."
    if learner.is_least_squares:
        return "The error is within tolerance of least squares."
    goal = "a minimum" if is_above_zero or learner.rule else "0"
    return f"The error is within tolerance of {goal}."


def proof(found: Separability, most: int) -> str:
    rows = listing([str(row + 1) for row in found.witness], most)
    return (
        f"rows {rows} alone prove it" if len(found.witness) > 1 else f"row {rows} alone proves it"
    )


def inseparable(found: Separability) -> str:
    if found.bias_is_obstacle:
        return "A line would separate these data, but not without a bias that is free to move."
    return f"No weights get every row right: {proof(found, 6)}."
