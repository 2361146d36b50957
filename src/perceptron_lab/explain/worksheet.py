"""An exercise with blanks, then its answer key."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.explain.columns import column_names, table_cells
from perceptron_lab.explain.formats import Text
from perceptron_lab.explain.rule import hypothesis_text
from perceptron_lab.explain.symbols import in_ascii, rate, weight_name
from perceptron_lab.explain.trace import passages, preamble
from perceptron_lab.run.experiment import Experiment, prepare
from perceptron_lab.run.revising import final_setup
from perceptron_lab.run.run import Run
from perceptron_lab.run.setup import Setup
from perceptron_lab.run.step import Step
from perceptron_lab.text import count
from perceptron_lab.work import complete

ROWS = 5  # of generated data
MOST_STEPS = 1000
FEWEST_UPDATES = 3


def for_paper(source: Source) -> dict[str, Any]:
    """Settings that keep the numbers round, unless others are asked for."""
    return {"decay": 0.0, "scale": False} | ({"whole": True, "size": ROWS} if source.recipe else {})


def worth_doing(experiment: Experiment) -> Experiment:
    """A generated problem that zero weights solve almost at once gets other small whole ones."""
    settings, candidate = experiment.setup.settings, experiment
    if (
        settings.rule != "perceptron"
        or "weights" in experiment.asked
        or not experiment.source.recipe
    ):
        return experiment
    draw = np.random.RandomState([settings.seed, 3])
    most, best = -1, experiment
    for _ in range(50):
        run = Run(candidate)
        complete(run.go(length(run), judged=False))
        if run.state.updates > most:
            most, best = run.state.updates, candidate
        if most >= FEWEST_UPDATES:
            break
        weights = tuple(draw.randint(-3, 4, len(settings.weights)).astype(float).tolist())
        candidate = prepare(experiment.source, {**experiment.asked, "weights": weights})
    return best


def check_length(steps: int) -> None:
    if steps > MOST_STEPS:
        raise InputError(f"A worksheet has at most {MOST_STEPS:,} steps. Use trace for more.")


def length(run: Run) -> int:
    """The steps that fit a sitting: whole epochs where they can be."""
    setup = final_setup(run.experiment)
    steps = {"perceptron": 12, "linear": 8, "sigmoid": 5, "network": 2}.get(setup.settings.rule, 8)
    m, batch = max(setup.problem.m, 1), setup.problem.hyperparameters.batch
    return max(steps // m * m or steps, batch if batch <= 40 else 0)


def exercise(
    run: Run, symbols: bool = False
) -> tuple[list[str], list[str], list[list[float]], int]:
    """For the steps so far: the question, the table's names and rows, and its given columns."""
    setup = run.experiment.setup
    verb = "Carry out" if setup.settings.rule == "linear" else "Train a"
    steps = count(run.state.step, "step")
    question = [f"{verb} {setup.settings.learner} by hand, for {steps}, with {rate(setup)}."]
    if setup.settings.decay:
        question[0] += " Here t is the number of updates so far."
    question += [hypothesis_text(setup), *preamble(setup, in_full=True)]
    rows: list[list[float]] = []
    for segment, first, last, edits in passages(run):
        question += [f"Before step {first}: {edit}." for edit in edits]
        rows += np.vstack(
            [
                table_cells(segment.setup, *tape, extras(setup))
                for tape in segment.tapes(first, last)
            ]
        ).tolist()
    if setup.data.targets != ("f",) and not setup.data.classes:
        question.append(f"f is {', '.join(setup.data.targets)}.")
    sums = " and the batch's sums of x_j·δ" * has_sums(setup)
    question.append(
        f"Fill in the blanks. In each row, give the weights{sums} as they are after the step."
    )
    names = column_names(setup, symbols, extras(setup))
    k = rate_column(names)
    taken = filter(None, map(run.step, range(1, len(rows) + 1)))
    rows = [row[:k] + between(step) + row[k:] for row, step in zip(rows, taken, strict=True)]
    names = names[:k] + names_between(setup, symbols) + names[k:]
    return (
        question,
        names,
        rows,
        1 if setup.learner.is_surface else 3 + len(setup.data.features) + setup.layout.outputs,
    )


def between(step: Step) -> list[float]:
    """A batch's sums."""
    # A batch of a single row keeps no sums of its own.
    sums = (
        step.after.total
        if step.setup.problem.batched
        else (step.after.w - step.before.w) / step.alpha
    )
    return [
        value + 0.0
        for value in sums[step.setup.problem.shown_weights].tolist()
        if has_sums(step.setup)
    ]


def extras(setup: Setup) -> list[str]:
    return ["memories"] if setup.learner.has_plain_delta else ["memories", "delta"]


def rate_column(names: list[str]) -> int:
    return max(k for k, name in enumerate(names) if name in ("α", "alpha"))


def has_sums(setup: Setup) -> bool:
    return setup.settings.batch != 1


def names_between(setup: Setup, symbols: bool) -> list[str]:
    weights = setup.problem.shown_weights if has_sums(setup) else []
    names = [weight_name(setup.problem, j).replace("w", "Σ") for j in weights]
    return names if symbols else list(map(in_ascii, names))


def worksheet(run: Run, style: Text) -> Iterator[str]:
    question, names, rows, given = exercise(run, style.symbols)
    settings = run.experiment.setup.settings
    if not settings.decay and not run.edits:  # α is the same in every row
        k = rate_column(names)
        names, rows = names[:k] + names[k + 1 :], [row[:k] + row[k + 1 :] for row in rows]
    key = [[f"{v:.{15 if k < given else 6}g}" for k, v in enumerate(row)] for row in rows]
    recipe = run.experiment.source.recipe
    name = run.experiment.name + (f", seed {recipe.seed}" if recipe else "")
    widths = [max(map(len, column)) for column in zip(names, *key, strict=True)]
    characters = sum(widths[:given]) + sum(max(width, 6) for width in widths[given:])
    yield style.begin(len(names), characters) + style.heading(f"Worksheet: {name}")
    yield from map(style.paragraph, question)
    yield style.table(names, [row[:given] + [""] * (len(row) - given) for row in key])
    yield style.heading(f"Answer key: {name}", new_page=True) + style.table(names, key)
    if run.ending:
        yield style.paragraph(f"{run.ending.status.capitalize()}. {run.ending.reason}")
    yield style.end()
