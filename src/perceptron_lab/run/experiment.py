"""An experiment is a value. The state at any step is a pure function of it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_lab import limits
from perceptron_lab.analysis.curvature import curvature
from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.selection import select
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.run import defaults
from perceptron_lab.run.edits import Edit
from perceptron_lab.run.options import GENERATING, OPTIONS, Asked
from perceptron_lab.run.settings import Settings
from perceptron_lab.run.setup import Scaling, Setup
from perceptron_lab.run.target import interpret_target
from perceptron_lab.text import count

FRESH_SAMPLE = 10_000  # rows from which the true error is estimated


@dataclass(frozen=True, eq=False)
class Experiment:
    source: Source
    asked: Asked
    used: Dataset  # with the held-out rows
    held_out: Ints
    setup: Setup  # as at step 0, before any edit
    notes: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()

    @property
    def name(self) -> str:
        return self.source.table.name

    @property
    def skipped(self) -> int:
        return len(self.source.table) - len(self.used)

    @property
    def unseen_kind(self) -> str | None:
        """What an error on `unseen` may be called."""
        return "test" if len(self.held_out) else "true" if self.source.recipe else None

    @cached_property
    def unseen(self) -> tuple[Floats, Floats]:
        """X and F of examples that the learner never meets."""
        data, settings = self.used.with_cells(self.used.cells[self.held_out]), self.setup.settings
        if self.source.recipe and not len(self.held_out):
            table = replace(self.source.recipe, size=FRESH_SAMPLE).table(sample=2)
            data = data.with_cells(select(table, settings.target, settings.features)[0].cells)
        return self.setup.inputs(data.values), self.setup.targets(data)


def prepare(
    source: Source, asked: Asked, held_out: Ints | None = None, scaling: Scaling | None = None
) -> Experiment:
    """Make every choice that `asked` leaves open. A saved experiment brings the last two."""
    source = regenerated(source, asked)
    of_own_target = ("features", "positive") if "target" in asked else ()
    given = {k: v for k, v in source.suggested.items() if k not in of_own_target} | dict(asked)
    used, notes = select(source.table, given.get("target"), given.get("features"))
    used, unit, chosen = interpret_target(used, given, asked, notes)
    settings = Settings(**relevant(given | chosen, asked, notes))
    if not source.recipe and (idle := [OPTIONS[name].flag for name in GENERATING if name in asked]):
        notes.append(f"{', '.join(idle)}: no effect, since {source.table.name} is not generated.")

    held_out = split(len(used), settings) if held_out is None else held_out
    data = used.with_cells(np.delete(used.cells, held_out, axis=0)) if len(held_out) else used
    if scaling and not (
        len(scaling.centre)
        == sum(scaling.spread > 1e-100)
        == len(scaling.spread)
        == len(used.terms)
    ):
        raise InputError(
            "“centre” and “spread” need a number for each feature, each spread above 0."
        )
    scaling = (scaling or Scaling.of(data)) if settings.scale else None
    setup = with_start(Setup(data, settings, scaling, unit), given)
    return Experiment(source, dict(asked), used, held_out, setup, tuple(notes))


def regenerated(source: Source, asked: Asked) -> Source:
    if source.recipe is None:
        return source
    recipe = replace(source.recipe, **{k: asked[k] for k in (*GENERATING, "seed") if k in asked})
    return (
        source if recipe == source.recipe else replace(source, table=recipe.table(), recipe=recipe)
    )


def relevant(given: Asked, asked: Asked, notes: list[str]) -> dict[str, Any]:
    """The settings that bear on this rule."""
    names = [field.name for field in fields(Settings) if field.name in given]
    idle = [name for name in names if given["rule"] not in OPTIONS[name].rules]
    if flags := [OPTIONS[name].flag for name in idle if name in asked]:
        notes.append(f"{', '.join(flags)}: no effect with --rule {given['rule']}.")
    return {name: given[name] for name in names if name not in idle}


def split(rows: int, settings: Settings) -> Ints:
    if not settings.test:
        return np.zeros(0, np.int64)
    held = max(1, round(rows * settings.test))
    if held >= rows:
        raise InputError(f"--test: that leaves none of the {count(rows, 'row')} to learn from.")
    order = np.random.RandomState([settings.seed, 2**31 + 1]).permutation(rows)
    return np.sort(order[:held]).astype(np.int64)


def with_start(setup: Setup, given: Asked) -> Setup:
    """Fill in the start weights, α and decay."""
    problem, settings = setup.problem, setup.settings
    wanted = defaults.weight_count(problem)
    if wanted > limits.WEIGHTS:
        raise InputError(
            f"--hidden: {wanted:,} weights is past the limit of {limits.WEIGHTS:,}. "
            "Use fewer units or features."
        )
    weights = settings.weights or defaults.start_weights(problem, settings.seed)
    if len(weights) != wanted:
        raise InputError(f"--weights: {weights_needed(setup)}, not {len(weights)}.")
    alpha, decay = settings.alpha, settings.decay
    if "alpha" not in given and settings.rule != "perceptron":
        alpha = defaults.stable_alpha(problem, curvature(problem))
        if "decay" not in given:
            paced = replace(problem, task=problem.task._replace(alpha=alpha))
            decay = defaults.settling_decay(paced, weights[0])
    return setup.tuned(weights=weights, alpha=alpha, decay=decay)


def weights_needed(setup: Setup) -> str:
    layout = "layer by layer and unit by unit, each bias first"
    if setup.problem.layers is None:
        layout = f"the bias and then one for each of {count(len(setup.data.terms), 'feature')}"
    return f"give {defaults.weight_count(setup.problem)} numbers ({layout})"
