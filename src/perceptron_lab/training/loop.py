"""The training loop, written out as Python for one learner: examples in turn, batches, epochs.

The same source is interpreted for a short run, and compiled by numba for a long one. To read it,
print `source(Trainer(problem).plan)`. step_source.py and update_source.py write its parts.
"""

from collections.abc import Callable
from functools import lru_cache
from inspect import getmembers, isfunction
from typing import Any

from perceptron_lab.formulas import arithmetic, exponential
from perceptron_lab.rules import paper, state
from perceptron_lab.rules.problem import decayed
from perceptron_lab.training import order
from perceptron_lab.training.plan import Plan
from perceptron_lab.training.step_source import StepSource
from perceptron_lab.training.templates import block
from perceptron_lab.training.variables import Variables

HUGE = 1e100  # a weight this large is never reached: the run has diverged
VAST = 1e150  # nor is a z this large, whose square is still finite
# The loop's arguments. trainer.py says what each holds.
ARRAYS = (
    "X", "X_update", "F", "lengths", "largest_x", "order", "shuffled_for", "inputs", "Z", "H", "D",
    "changes", "w", "memories", "total", "weight_sum", "counters", "earlier",
)  # fmt: skip
NUMBERS = (
    "first_alpha", "decay", "batch", "mean", "seed", "low", "margin", "beta", "beta2", "l1", "l2",
    "delta_limit", "sum_of_largest_x", "w_denominator", "x_denominator",
)  # fmt: skip
# What the loop's source may use.
FUNCTIONS = {"decayed": decayed} | {
    name: function
    for module in (arithmetic, exponential, order, paper)
    for name, function in getmembers(module, isfunction)
}
CONSTANTS = {name: value for name, value in vars(state).items() if name.isupper()}
CONSTANTS |= {"HUGE": HUGE, "VAST": VAST, "ROUNDING": arithmetic.ROUNDING}

Train = Callable[..., tuple[int, int, bool]]

# It takes `steps` steps, or fewer on a verdict or a full tape. It returns the steps taken, the
# lines of tape, and whether the step after those diverged, in which case the state is spoilt.
LOOP = """
def train({arguments}, steps, record, tape):
    m = len(order)
    done = lines = i = 0
    z = h = delta = 0.0
    near_zero, ceiling, fits = 1e-9, HUGE, True
    {raise_ceiling}
    while done < steps and (record == NOTHING or lines * {line} < len(tape)):
        epoch, start, updates_before = counters[EPOCHS], counters[PLACE], counters[UPDATES]
        place, updates, mistakes = start, updates_before, counters[MISTAKES]
        alpha = alpha_at_start = decayed(first_alpha, decay, updates)
        {shuffle}
        {begin_batch}
        stop = min(last, start + (1 if record == EACH_STEP else steps - done))
        {load}
        while place < stop:
            i = order[place & 0x7FFFFFFF] & 0x7FFFFFFF  # so the compiler sees no negative index
            {read_ahead}
            place += 1
            {step}
        {store}
        done += place - start
        {end_batch}
        {check_ceiling}
        counters[PLACE], counters[UPDATES], counters[MISTAKES] = place, updates, mistakes
        if record == EACH_STEP or (record == EACH_UPDATE and updates > updates_before):
            at = lines * {line}
            tape[at + ROW], tape[at + EPOCH] = i, epoch + 1
            tape[at + ALPHA], tape[at + UPDATED] = alpha_at_start, updates - updates_before
            {record}
            lines += 1
        if place == m:
            counters[EPOCHS] += 1
            counters[AGE] += 1
            counters[PLACE] = counters[MISTAKES] = 0
            {verdict}
    return done, lines, False
"""

SHUFFLE = """
if shuffled_for[0] != epoch:
    shuffle(order, seed, epoch)
    shuffled_for[0] = epoch
"""

# Touching the next rows together has them fetched from memory together.
READ_AHEAD = """
if place & 15 == 0 and place + 32 <= m:
    for k in range(place + 16, place + 32):
        later = order[k & 0x7FFFFFFF] & 0x7FFFFFFF
        changes[0] += {cells}
"""

BEGIN_BATCH = """
first = start - start % batch
last = min(m, first + batch)
if start == first:
    for j in range({weights}):
        total[j] = 0.0
"""

END_BATCH = """
if place == last:
    terms = float(last - first) if mean else 1.0
    counters[APPLIED] += 1
    t, changed = float(counters[APPLIED]), False
    {update}
    updates += changed
    {after}
"""

# While every weight is below the ceiling, a |z| above near_zero cannot be a tie.
RAISE_CEILING = """
ceiling, fits = min(HUGE, 1000 * (largest(w) + abs(first_alpha))), True
{near_zero}
"""

CHECK_CEILING = """
if not fits:
    if not (largest(w) < HUGE and largest(memories) < VAST * VAST):
        return done - 1, lines, True
    {raise_ceiling}
"""

RECORD = """
for k in range({units}):
    tape[at + SIGNALS + k] = Z[k]
    tape[at + SIGNALS + {units} + k] = H[k]
    tape[at + SIGNALS + 2 * {units} + k] = D[k]
for j in range({weights}):
    tape[at + SIGNALS + 3 * {units} + j] = w[j]
"""
RECORD_MEMORIES = """
for j in range(len(memories)):
    tape[at + SIGNALS + 3 * {units} + {weights} + j] = memories[j]
"""

VERDICT = """
if counters[VERDICT] == OPEN:
    if mistakes == 0:
        counters[VERDICT] = CLEAN
    {cycle}
    if counters[VERDICT] != OPEN:
        break
"""

# Brent's method: compare with the state at the last epoch that was a power of two.
CYCLE = """
elif not decay:
    same, keep = True, counters[AGE] & (counters[AGE] - 1) == 0
    for j in range({weights}):
        same &= is_negligible(w[j] - earlier[j], abs(w[j]) + abs(first_alpha) * largest_x[j])
        if keep:
            earlier[j] = w[j]
    {memories}
    if same:
        counters[VERDICT] = CYCLE
"""
CYCLE_OF_MEMORIES = """
for j in range(len(memories)):
    same &= is_negligible(memories[j] - earlier[{weights} + j], memories[j])
    if keep:
        earlier[{weights} + j] = memories[j]
"""


def cells_ahead(plan: Plan) -> str:
    """A sum that touches one cell in each of a later row's first few lines of cache."""
    layout = plan.learner.layout
    width = layout.layers[0].width
    places = sorted({*range(0, min(width, 64), 8), min(width, 64) - 1})
    return " + ".join(
        [f"F[later * {layout.outputs}]", *(f"X[later * {width} + {j}]" for j in places)]
    )


def source(plan: Plan, writer: type[StepSource] = StepSource) -> str:
    """The source of the function `train`, for this plan."""
    step = writer(plan)
    learner, variables, updates = plan.learner, Variables(plan), step.updates
    sizes = {"weights": learner.layout.weight_count, "units": len(learner.layout.units)}
    parts = dict.fromkeys(("raise_ceiling", "check_ceiling", "verdict"), "")
    parts |= {"begin_batch": "last = m", "end_batch": "counters[APPLIED] += place - start"}
    if plan.sums_first:
        parts["begin_batch"] = block(BEGIN_BATCH, **sizes)
        parts["end_batch"] = block(
            END_BATCH, update=updates.of_batch(), after=updates.after_batch()
        )
    if plan.checks_weights:
        near_zero = (
            "near_zero = 2 * ROUNDING * ceiling * sum_of_largest_x" if plan.seeks_ties else ""
        )
        parts["raise_ceiling"] = block(RAISE_CEILING, near_zero=near_zero)
        parts["check_ceiling"] = block(CHECK_CEILING, raise_ceiling=parts["raise_ceiling"])
    if plan.gives_verdicts:
        memories = block(CYCLE_OF_MEMORIES, **sizes) if learner.memories else ""
        cycle = block(CYCLE, memories=memories, **sizes) if plan.may_cycle else ""
        parts["verdict"] = block(VERDICT, cycle=cycle)
    signals = "Z[0], H[0], D[0] = z, h, delta" if learner.layout.is_single else ""
    record = block(signals + RECORD + (RECORD_MEMORIES if learner.memories else ""), **sizes)
    return block(
        LOOP,
        arguments=", ".join(ARRAYS + NUMBERS),
        line=plan.line_length,
        shuffle=block(SHUFFLE) if plan.shuffled else "",
        load=variables.load(),
        step=step.step(),
        read_ahead=block(READ_AHEAD, cells=cells_ahead(plan)) if plan.reads_ahead else "",
        store=variables.store(),
        record=record,
        **parts,
    )


def defined(text: str, file: str = "<training loop>") -> Train:
    """The function that this source defines."""
    namespace: dict[str, Any] = {"__name__": __name__, **FUNCTIONS, **CONSTANTS}
    exec(compile(text, file, "exec"), namespace)
    train: Train = namespace["train"]
    return train


@lru_cache(maxsize=64)
def interpreted(plan: Plan, writer: type[StepSource] = StepSource) -> Train:
    return defined(source(plan, writer))
