"""An experiment is a value. The state at any step is a pure function of it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.selection import select
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import defaults
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.experiment.options import GENERATING, OPTIONS, Asked, bears_on
from perceptron_lab.experiment.scaling import Scaling
from perceptron_lab.experiment.settings import Settings
from perceptron_lab.experiment.setup import Setup, weights_needed
from perceptron_lab.experiment.target import interpret_target
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.tree import names_in
from perceptron_lab.rules.learner import Learner
from perceptron_lab.rules.optimisers import OPTIMISERS
from perceptron_lab.rules.paper import denominator_of
from perceptron_lab.text import count, listing

FRESH_SAMPLE = 10_000  # rows from which the true error is estimated


@dataclass(frozen=True, eq=False)
class Experiment:
    """Data, settings, and the edits that were made in mid-run."""

    source: Source
    asked: Asked  # the settings that the user gave
    used: Dataset  # the rows and columns in use, with the held-out rows
    held_out: Ints  # the rows of `used` that are kept for testing
    setup: Setup  # as at step 0, before any edit
    notes: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()

    @property
    def name(self) -> str:
        return self.source.table.name

    @property
    def skipped(self) -> int:
        """How many of the table's rows lack a value, and so are not used."""
        return len(self.source.table) - len(self.used)

    @property
    def scales_unasked(self) -> bool:
        """Whether the scaling is the program's choice, so that results are given without it."""
        settings = self.setup.settings
        return (settings.scale or settings.scale_target) and not self.asked.get("scale")

    @property
    def lines(self) -> Ints | None:
        """For each row that is learnt from, its line in the file."""
        if self.used.lines is None or any(edit.touches_data for edit in self.edits):
            return None
        return np.delete(self.used.lines, self.held_out)

    @property
    def unseen_kind(self) -> str | None:
        """Whether the error on `unseen` is a `test` or a `true` error. None if there is none."""
        return "test" if len(self.held_out) else "true" if self.source.recipe else None

    @cached_property
    def unseen(self) -> tuple[Floats, Floats]:
        """X and F of examples that the learner never meets."""
        settings = self.setup.settings
        data = self.used.with_cells(self.used.cells[self.held_out])
        if self.source.recipe and not len(self.held_out):
            table = replace(self.source.recipe, size=FRESH_SAMPLE).table(sample=2)
            data = data.with_cells(select(table, settings.target, settings.features)[0].cells)
        return self.setup.inputs(data.values), self.setup.targets(data)


def prepare(
    source: Source,
    asked: Asked,
    held_out: Ints | None = None,
    scalings: tuple[Scaling | None, Scaling | None] = (None, None),
) -> Experiment:
    """Make every choice that `asked` leaves open. A saved experiment brings the last two."""
    source = regenerated(source, asked)
    given = with_suggestions(source, asked)
    used, chosen, notes = choose_examples(source, given, asked)
    settings = Settings(**relevant_settings(given, chosen, asked, notes))
    if not source.recipe and (idle := [OPTIONS[name].flag for name in GENERATING if name in asked]):
        notes.append(f"{', '.join(idle)}: no effect, since {source.table.name} is not generated.")

    if held_out is None:
        held_out = rows_to_hold_out(len(used), settings)
    data = used.with_cells(np.delete(used.cells, held_out, axis=0)) if len(held_out) else used
    check_order(settings.order, len(data))
    settings = replace(settings, beta=betas(settings), **defaults.scaling(data, settings, given))
    setup = Setup.of(data, settings, *scalings_for(data, settings, *scalings))
    setup = with_start_values(setup, given)

    experiment = Experiment(source, dict(asked), used, held_out, setup)
    if experiment.scales_unasked and "scale_target" not in asked:
        notes.append(scaling_note(settings))
    if settings.labels == "01" and needs_signed_labels(setup.learner):
        notes.append("Where f is 0, f·z is always 0. If it is meant as a margin, add --labels pm1.")
    return replace(experiment, notes=tuple(notes))


def choose_examples(source: Source, given: Asked, asked: Asked) -> tuple[Dataset, Asked, list[str]]:
    """The examples, the settings that follow from their target, and notes for the user."""
    if source.suggested.get("rule") == "surface":
        if "rule" in asked:
            raise InputError("A surface has no data, and so no --rule. Choose other data for that.")
        data, notes = select(source.table, None, None)
        return data, {}, notes
    is_exercise = bool(given.keys() & {"weights", "positive", "classes"})
    data, notes = select(source.table, given.get("target"), given.get("features"), is_exercise)
    data, chosen = interpret_target(data, given, asked, notes)
    return data, chosen, notes


def needs_signed_labels(learner: Learner) -> bool:
    """Whether δ depends on z, but not where f is 0."""
    values = {"f": 0.0, "z": np.linspace(-3, 3, 7), "low": 0.0, "on_tie": 1.0}
    if not names_in(learner.delta) <= {"f", "z"} or "z" not in names_in(learner.delta):
        return False
    return not np.any(evaluate(learner.delta, values))


def with_suggestions(source: Source, asked: Asked) -> dict[str, Any]:
    """What was asked, and the data's own suggestions where they still make sense."""
    stale = {"features", "positive", "classes"} if "target" in asked else set()
    if "positive" in asked or "classes" in asked:
        stale |= {"positive", "classes"}
    return {k: v for k, v in source.suggested.items() if k not in stale} | dict(asked)


def regenerated(source: Source, asked: Asked) -> Source:
    """Generated data are drawn again if another size, noise or seed is asked for."""
    if source.recipe is None:
        return source
    changes = {name: asked[name] for name in (*GENERATING, "seed") if name in asked}
    recipe = replace(source.recipe, **changes)
    if recipe == source.recipe:
        return source
    return replace(source, table=recipe.table(), recipe=recipe)


def relevant_settings(
    given: Asked, chosen: Asked, asked: Asked, notes: list[str]
) -> dict[str, Any]:
    """The settings that affect this rule. If the user asked for another, a note says so."""
    every = {**given, **chosen}
    if every.get("update") and every.get("optimiser", "plain") != "plain":
        raise InputError("--update and --optimiser both say how a weight changes. Give one.")
    relevant = {}
    for name in (field.name for field in fields(Settings) if field.name in every):
        has_effect = name == "rule" or bears_on(name, every)
        if has_effect or name in chosen:
            relevant[name] = every[name]
        if not has_effect and name in asked and asked[name] != chosen.get(name):
            why = "a surface" if every["rule"] == "surface" else f"--rule {every['rule']}"
            if name == "beta":
                why = f"--optimiser {every.get('optimiser', 'plain')}"
            notes.append(f"{OPTIONS[name].flag}: no effect with {why}.")
    return relevant


def betas(settings: Settings) -> tuple[float, ...]:
    """The βs that were given, and the optimiser's own for any others."""
    usual = OPTIMISERS[settings.optimiser].beta
    if len(settings.beta) > len(usual) and not settings.is_typed:
        raise InputError(f"--beta: {settings.optimiser} takes one number.")
    return settings.beta + usual[len(settings.beta) :]


def check_order(order: str | tuple[int, ...], rows: int) -> None:
    if not isinstance(order, str) and sorted(order) != list(range(1, rows + 1)):
        missing = [str(row) for row in sorted(set(range(1, rows + 1)) - set(order))]
        lacks = f" It lacks {listing(missing)}." if missing else ""
        raise InputError(f"--order: list each of the rows from 1 to {rows:,} once.{lacks}")


def scalings_for(
    data: Dataset, settings: Settings, features: Scaling | None, targets: Scaling | None
) -> tuple[Scaling | None, Scaling | None]:
    """The scalings of the features and of the targets: those that were saved, or the data's own."""
    for saved, columns in (features, data.terms), (targets, data.targets):
        if saved and not saved.fits(len(columns)):
            raise InputError(
                "“centre” and “spread” need a number for each feature, each spread above 0."
            )
    if settings.scale_target and (settings.output != "linear" or data.classes):
        raise InputError("--scale-target needs a numeric target, and --output linear.")
    return (
        (features or Scaling.of(data.expand(data.values))) if settings.scale else None,
        (targets or Scaling.of_targets(data.target_cells)) if settings.scale_target else None,
    )


def scaling_note(settings: Settings) -> str:
    scaled = {"the features": settings.scale, "the target": settings.scale_target}
    what = " and ".join(name for name, is_scaled in scaled.items() if is_scaled)
    return f"Standardised {what}, or descent would crawl. --no-scale turns that off."


def rows_to_hold_out(rows: int, settings: Settings) -> Ints:
    if not settings.test:
        return np.zeros(0, np.int64)
    held = max(1, round(rows * settings.test))
    if held >= rows:
        raise InputError(f"--test: that leaves none of the {count(rows, 'row')} to learn from.")
    order = np.random.RandomState([settings.seed, 2**31 + 1]).permutation(rows)
    return np.sort(order[:held]).astype(np.int64)


def with_start_values(setup: Setup, given: Asked) -> Setup:
    """Fill in the start weights, α and decay."""
    settings, wanted = setup.settings, setup.layout.weight_count
    if wanted > limits.WEIGHTS:
        raise InputError(
            f"--{'hidden' if settings.hidden else 'classes'}: {wanted:,} weights is past the limit "
            f"of {limits.WEIGHTS:,}. Use fewer units or features."
        )
    weights = with_biases(setup, settings.weights) or defaults.start_weights(setup.problem)
    if len(weights) != wanted:
        raise InputError(f"--weights: {weights_needed(setup)}, not {len(weights)}.")
    denominator = denominator_of(set(weights)) if setup.learner.has_whole_delta else 0
    setup = replace(setup, start_denominator=denominator).with_settings(weights=weights)
    if "alpha" in given:
        return setup
    setup = setup.with_settings(alpha=defaults.usual_alpha(setup.problem, np.array(weights)))
    if "decay" in given:
        return setup
    return setup.with_settings(decay=defaults.settling_decay(setup.problem, np.array(weights)))


def with_biases(setup: Setup, weights: Sequence[float]) -> tuple[float, ...]:
    """The weights, with a 0 for each bias if there is no bias input and they were left out."""
    biases, full = set(setup.layout.biases), range(setup.layout.weight_count)
    if setup.settings.x0 or not weights or len(weights) != len(full) - len(biases):
        return tuple(weights)
    given = iter(weights)
    return tuple(0.0 if j in biases else next(given) for j in full)
