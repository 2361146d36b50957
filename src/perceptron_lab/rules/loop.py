"""The training loop: examples in turn, batches, epochs. Like the rule, it also runs compiled."""

from typing import NamedTuple

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.rules.network import NEAR_ZERO, Layers, adjust, backward, forward
from perceptron_lab.rules.order import shuffle
from perceptron_lab.rules.rule import (
    RELU,
    ROUNDING,
    THRESHOLD,
    accumulate,
    activate,
    decayed,
    delta,
    threshold,
    update,
    weighted_sum,
)

HUGE = 1e100  # a step this long is not taken: the run has diverged
VAST = 1e150  # nor is one with a z this large, whose square is still finite

ON_PAPER = 100  # in a batch no longer than this, terms that cancel on paper leave exactly 0
BLOCK = 32  # a longer one is summed this many examples at a time
HORIZON = 10_000  # steps between fresh looks at how large a tie's z could be

# The clock's dials. PLACE and MISTAKES count within the epoch, AGE in epochs since the last edit.
EPOCHS, PLACE, UPDATES, MISTAKES, AGE, VERDICT = range(6)
OPEN, CLEAN, CYCLE, DIVERGED = range(4)  # verdicts

NOTHING, EACH_UPDATE, EACH_STEP = range(3)  # what goes on the tape
ROW, EPOCH, ALPHA, UPDATED, OUTPUTS = range(5)  # a line of tape; then each z, each h, and w


class Kind(NamedTuple):
    """What the loop is compiled for. With these as constants it runs up to twice as fast."""

    unit: int
    batched: bool
    fixed_bias: bool
    hidden: int | None
    sizes: tuple[int, ...]


class Task(NamedTuple):
    """What stays the same from step to step."""

    reach: Floats  # the largest |x_j| of each feature
    alpha: float
    decay: float
    batch: int
    mean: bool
    shuffled: bool
    seed: int
    fixed_bias: bool
    low: float
    tie: int
    log_loss: bool


class Memory(NamedTuple):
    """What the loop changes, beside the weights and the batch's sum."""

    clock: Ints
    mark: Floats  # the weights at an earlier epoch's end, to recognise a cycle
    order: Ints
    ordered: Ints  # the epoch that `order` is for
    a: Floats  # the last step's outputs, z and δ, laid out as in network.py
    z: Floats
    d: Floats
    block: Floats  # the δ of each example in a block
    last_total: Floats  # the sum of the batch before, in case this one's first step is not taken


class Bounds(NamedTuple):
    near_zero: float  # a |z| above this is no tie
    delta: float  # a |δ| below this makes a step that is safe to take
    reach: float  # at least 1, and at least Σ|x_j| for any example


def row_at(place: int, order: Ints, X: Floats, F: Floats) -> int:
    """The row to present. Compiled, this also fetches a later row of X and F into the cache."""
    row: int = order[place]
    return row


def present(
    unit: int, layers: Layers | None, batched: bool, task: Task, X: Floats, F: Floats, w: Floats,
    total: Floats, memory: Memory, stop: int, pause: bool, bounds: Bounds,
) -> None:  # fmt: skip
    """Present this epoch's examples up to place `stop`, or with `pause` up to an update."""
    clock, order = memory.clock, memory.order
    near_zero, limit, reach = bounds
    place, updates, mistakes = clock[PLACE], clock[UPDATES], clock[MISTAKES]
    alpha = decayed(task.alpha, task.decay, updates)
    z = h = d = 0.0
    while place < stop:
        i = row_at(place, order, X, F)
        x = X[i]
        if layers is None:
            f = F[i][0]
            z = weighted_sum(w, x, near_zero)
            h = threshold(z, f, task.low, task.tie) if unit == THRESHOLD else activate(unit, z)
            d = delta(unit, f, h, task.log_loss)
            safe = unit == THRESHOLD or abs(d) < limit
        else:
            size = forward(layers, unit, w, x, memory.a, memory.z)
            d = backward(layers, unit, task.log_loss, w, F[i], memory.a, memory.d)
            # A relu passes on its z, so the x of the layer above may be far beyond the data's.
            beyond = 1 + size / reach if layers.hidden == RELU else 1.0
            safe = size < VAST and d * beyond < limit
        if not safe:
            clock[VERDICT] = DIVERGED
            break
        place += 1
        if d == 0:
            continue
        mistakes += 1

        changed = False
        if layers is not None:
            into, rate = (total, 1.0) if batched else (w, alpha)
            changed = adjust(layers, into, memory.a, memory.d, rate, task.fixed_bias)
        elif batched and is_long(unit, task):
            accumulate(total, x, d)
        elif batched:
            update(total, x, d)
        elif task.fixed_bias:
            changed = update(w[1:], x[1:], alpha * d)
        else:
            changed = update(w, x, alpha * d)
        if changed and not batched:
            updates += 1
            if task.decay:
                alpha = decayed(task.alpha, task.decay, updates)
            if pause:
                break
    clock[PLACE], clock[UPDATES], clock[MISTAKES] = place, updates, mistakes
    if layers is None:
        memory.z[0], memory.a[0], memory.d[0] = z, h, d


def is_long(unit: int, task: Task) -> bool:
    """A perceptron's batch never is, since its ties must be exact at any length."""
    return unit != THRESHOLD and task.batch > ON_PAPER


def present_blocks(
    unit: int, task: Task, X: Floats, F: Floats, w: Floats, total: Floats, memory: Memory,
    stop: int, bounds: Bounds,
) -> None:  # fmt: skip
    """A head start for `present`, in a long batch: w holds still, so δs are found side by side."""
    clock, d = memory.clock, memory.block
    while clock[PLACE] + BLOCK < stop:
        first = clock[PLACE] & 0x7FFFFFFF  # the mask tells the compiler that it is not negative
        mistakes = safe = 0
        for k in range(BLOCK):
            h = activate(unit, weighted_sum(w, X[first + k], bounds.near_zero))
            d[k] = delta(unit, F[first + k][0], h, task.log_loss)
            mistakes += d[k] != 0
            safe += abs(d[k]) < bounds.delta
        if safe < BLOCK:
            return
        for k in range(BLOCK):
            accumulate(total, X[first + k], d[k])
        clock[PLACE] += BLOCK
        clock[MISTAKES] += mistakes


def end_batch(task: Task, w: Floats, total: Floats, clock: Ints, size: int) -> None:
    """w_j ← w_j + α·Σ x_j·δ"""
    if task.fixed_bias:
        total[0] = 0.0
    alpha = decayed(task.alpha, task.decay, clock[UPDATES])
    clock[UPDATES] += update(w, total, alpha / size if task.mean else alpha)


def end_epoch(unit: int, task: Task, w: Floats, memory: Memory) -> bool:
    """Start the next epoch. Says whether this one has just settled a perceptron's fate."""
    clock, mark = memory.clock, memory.mark
    mistakes = clock[MISTAKES]
    clock[EPOCHS] += 1
    clock[AGE] += 1
    clock[PLACE] = clock[MISTAKES] = 0
    if unit != THRESHOLD or clock[VERDICT] != OPEN:
        return False
    if mistakes == 0:
        clock[VERDICT] = CLEAN
    elif not task.shuffled and not task.decay:
        # Brent's method: compare with the weights of the last epoch that was a power of two.
        same = True
        for j in range(len(w)):
            same &= abs(w[j] - mark[j]) <= ROUNDING * (abs(w[j]) + abs(task.alpha) * task.reach[j])
        if same:
            clock[VERDICT] = CYCLE
        elif clock[AGE] & (clock[AGE] - 1) == 0:
            for j in range(len(w)):
                mark[j] = w[j]
    return bool(clock[VERDICT] != OPEN)


def tie_bound(task: Task, w: Floats, steps: int) -> float:
    """A |z| above this cannot be a tie in the next `steps` steps, so it needs no closer look."""
    size = 0.0
    for j in range(len(w)):
        furthest = abs(w[j]) + 2 * (steps + task.batch) * abs(task.alpha) * task.reach[j]
        size += furthest * task.reach[j]
    return 2 * ROUNDING * size


def find_bounds(unit: int, task: Task, w: Floats, m: int) -> Bounds:
    """They hold for HORIZON steps, and then to the end of the epoch."""
    reach = 0.0
    for j in range(len(task.reach)):
        reach += task.reach[j]
    reach = max(reach, 1.0)
    longest = min(HUGE, VAST / 1e17 / reach)  # 10¹⁵ such steps leave a unit's z short of VAST
    rate = abs(task.alpha) * (1 if task.mean else min(task.batch, m))
    # A δ moves w by up to rate·reach·δ; and however small α is, it shows that w is δ/reach.
    limit = longest / max(rate * reach, 1 / reach)
    near_zero = tie_bound(task, w, HORIZON + m) if unit == THRESHOLD else NEAR_ZERO
    return Bounds(near_zero, limit, reach)


def write_outputs(line: Floats, outputs: int, w: Floats, memory: Memory) -> None:
    first = len(memory.a) - outputs
    for k in range(outputs):
        line[OUTPUTS + k] = memory.z[first + k]
        line[OUTPUTS + outputs + k] = memory.a[first + k]
    for j in range(len(w)):
        line[OUTPUTS + 2 * outputs + j] = w[j]


def train(
    unit: int, layers: Layers | None, batched: bool, task: Task, X: Floats, F: Floats, w: Floats,
    total: Floats, memory: Memory, steps: int, record: int, tape: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Take `steps` steps, or fewer on a verdict or a full tape. Returns steps and tape lines."""
    clock, m = memory.clock, len(memory.order)
    bounds = find_bounds(unit, task, w, m)
    done = lines = bounded = 0
    while done < steps and clock[VERDICT] != DIVERGED and (record == NOTHING or lines < len(tape)):
        if done - bounded > HORIZON:
            bounds, bounded = find_bounds(unit, task, w, m), done
        epoch, start, updates = clock[EPOCHS], clock[PLACE], clock[UPDATES]
        if task.shuffled and memory.ordered[0] != epoch:
            shuffle(memory.order, task.seed, epoch)
            memory.ordered[0] = epoch
        first = start - start % task.batch if batched else 0
        last = min(m, first + task.batch) if batched else m
        if batched and start == first:
            for j in range(len(total)):
                memory.last_total[j], total[j] = total[j], 0.0

        stop = min(last, start + (1 if record == EACH_STEP else steps - done))
        pause = record == EACH_UPDATE
        if layers is None and batched and is_long(unit, task) and not task.shuffled:
            present_blocks(unit, task, X, F, w, total, memory, stop, bounds)
        present(unit, layers, batched, task, X, F, w, total, memory, stop, pause, bounds)
        done += clock[PLACE] - start
        if clock[VERDICT] == DIVERGED:
            if batched and clock[PLACE] == first:
                for j in range(len(total)):
                    total[j] = memory.last_total[j]
            break
        if batched and clock[PLACE] == last:
            end_batch(task, w, total, clock, last - first)

        if record == EACH_STEP or (pause and clock[UPDATES] > updates):
            line = tape[lines]
            line[ROW], line[EPOCH] = memory.order[clock[PLACE] - 1], epoch + 1
            line[ALPHA] = decayed(task.alpha, task.decay, updates)
            line[UPDATED] = clock[UPDATES] - updates
            write_outputs(line, len(F[0]), w, memory)
            lines += 1
        if clock[PLACE] == m and end_epoch(unit, task, w, memory):
            break
    return done, lines
