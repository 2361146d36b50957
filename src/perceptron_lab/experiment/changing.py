"""Changing an experiment's settings, which starts it again.

The user's points are kept, and so are any α and weights that they typed. What the program chose is
chosen afresh. For changes in the middle of a run, see edits.py.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Column
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.defaults import usual_alpha
from perceptron_lab.experiment.edits import edited_setup
from perceptron_lab.experiment.experiment import Experiment, prepare, with_biases
from perceptron_lab.experiment.options import GENERATING, OPTIONS, Asked, bears_on
from perceptron_lab.experiment.settings import NAMED_LOSSES
from perceptron_lab.experiment.setup import Setup

# Settings that say the same thing in two ways. A new one takes the other's place.
PAIRS = [("positive", "classes"), ("update", "optimiser"), ("delta", "loss")]
RIVALS = [*PAIRS, *((other, one) for one, other in PAIRS), ("optimiser", "beta")]


class OwnSource(Source):
    """A table that may exist nowhere else: points that were edited, or a saved experiment's."""


def spare_columns(experiment: Experiment) -> dict[str, Floats]:
    """The numeric columns of such a table that are not in use. They are kept, and saved."""
    source, used = experiment.source, experiment.used
    if not isinstance(source, OwnSource) or len(source.table) != len(used):
        return {}
    in_use = (*used.inputs, *used.targets)
    usable = (c for c in source.table.columns if not c.labels and np.isfinite(c.values).all())
    return {column.name: column.values for column in usable if column.name not in in_use}


def edited_spare_columns(experiment: Experiment) -> list[Column]:
    """The spare columns for the rows as edited, and then those held out. A new row gets 0."""
    rows = np.delete(np.arange(len(experiment.used)), experiment.held_out).tolist()
    for edit in experiment.edits:
        if edit.kind == "add":
            rows.append(-1)
        elif edit.kind == "delete":
            del rows[edit.row]
    rows += experiment.held_out.tolist()
    spare = spare_columns(experiment)
    return [Column(name, np.append(values, 0.0)[rows]) for name, values in spare.items()]


def final_setup(experiment: Experiment) -> Setup:
    """The setup after every edit."""
    return reduce(edited_setup, experiment.edits, experiment.setup)


def displaced_by(name: str, value: object) -> list[str]:
    """The settings that must give way when this one is given."""
    if value is None or (name == "loss" and value in NAMED_LOSSES):
        return []
    return [other for one, other in RIVALS if one == name]


def change_settings(experiment: Experiment, changes: Asked) -> Experiment:
    """The experiment with some settings changed. What suited only the old rule is dropped."""
    kept, dropped = dict(experiment.asked), []
    rule = changes.get("rule", experiment.setup.settings.rule)
    if rule != experiment.setup.settings.rule:
        new = {"rule": rule, "optimiser": kept.get("optimiser", "plain")}
        dropped = [name for name in ("alpha", "decay") if kept.get(name) and name not in changes]
        kept = {
            name: value
            for name, value in kept.items()
            if name not in ("h", "delta", "update", "alpha", "decay") and bears_on(name, new)
        }
    displaced = {other for name, value in changes.items() for other in displaced_by(name, value)}
    kept = {name: value for name, value in kept.items() if name not in displaced}
    return _noting_dropped(replace_settings(experiment, {**kept, **changes}), dropped)


def replace_settings(experiment: Experiment, asked: Asked) -> Experiment:
    """The experiment with just these settings, at step 0, on the data as the last edit left them.

    A setting that has not changed is dropped if the new ones leave no place for it.
    """
    unchanged = {name for name in asked if asked[name] == experiment.asked.get(name)}
    dropped: list[str] = []
    if "target" in asked and "target" not in unchanged:
        dropped = [
            name
            for name in ("features", "positive", "classes")
            if name in unchanged and not _suits_target(experiment, name, asked["target"])
        ]
    asked = _without(asked, dropped)
    if "weights" in unchanged:
        fresh = _prepare_again(experiment, _without(asked, ["weights"]))
        if len(fresh.setup.settings.weights) != len(with_biases(fresh.setup, asked["weights"])):
            return _noting_dropped(fresh, [*dropped, "weights"])
    return _noting_dropped(_prepare_again(experiment, asked), dropped)


def _without(settings: Asked, names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in names}


def _suits_target(experiment: Experiment, name: str, target: object) -> bool:
    """Whether the experiment's setting of this name still makes sense with another target."""
    try:
        _prepare_again(
            experiment, {"target": target, "rule": "linear", name: experiment.asked[name]}
        )
    except InputError:
        return False
    return True


def _noting_dropped(experiment: Experiment, names: list[str]) -> Experiment:
    if not names:
        return experiment
    note = f"{', '.join(OPTIONS[name].flag for name in names)}: chosen afresh, to suit the change."
    return replace(experiment, notes=(*experiment.notes, note))


def _prepare_again(experiment: Experiment, asked: Asked) -> Experiment:
    if not any(edit.touches_data for edit in experiment.edits):
        return _with_same_test_rows(experiment, experiment.source, asked, experiment.held_out)
    final = final_setup(experiment)
    source = _edited_source(experiment, final.data)
    # Column numbers referred to the old table, and the points are no longer the generator's.
    outdated = ("features", "target", *GENERATING)
    asked = _without(asked, [n for n in outdated if asked.get(n) == experiment.asked.get(n)])
    order = final.settings.order
    if not isinstance(order, str) and asked.get("order") == experiment.setup.settings.order:
        asked["order"] = order
    held_out = np.arange(len(final.data), len(source.table))
    return _with_same_test_rows(experiment, source, asked, held_out)


def _edited_source(experiment: Experiment, edited: Dataset) -> OwnSource:
    """A table of the edited rows and then the held-out ones, which suggests the same classes."""
    data = edited.with_cells(np.vstack([edited.cells, experiment.used.cells[experiment.held_out]]))
    settings, classes = experiment.setup.settings, data.classes
    suggested = {**experiment.source.suggested, "features": data.choice, "target": settings.target}
    if classes and classes.unit_each:
        suggested = _without(suggested, ["positive"]) | {"classes": classes.names}
    elif classes:
        suggested = _without(suggested, ["classes"]) | {"positive": classes.names[1]}
        if data.labels is None and not data.positive.any():
            # With no positive row left, only a name can say that the class exists.
            cells = np.column_stack([data.values, np.zeros(len(data))])
            data = replace(data, cells=cells, labels=classes.names)
    table, inputs = data.table(experiment.name), len(data.inputs)
    columns = (*table.columns[:inputs], *edited_spare_columns(experiment), *table.columns[inputs:])
    return OwnSource(replace(table, columns=columns), suggested, credit=experiment.source.credit)


def _with_same_test_rows(
    old: Experiment, source: Source, asked: Asked, held_out: Ints
) -> Experiment:
    """Prepare an experiment that holds out these rows, unless the share, seed or rows differ."""
    new = prepare(source, asked)
    was, now = old.setup.settings, new.setup.settings
    skipped_before = old.skipped if source is old.source else 0
    same_rows = new.source.table is source.table and new.skipped == skipped_before
    is_alike = same_rows and (was.test, was.seed) == (now.test, now.seed)
    if (
        is_alike
        and 0 < len(held_out) < len(new.used)
        and not np.array_equal(held_out, new.held_out)
    ):
        return prepare(source, asked, held_out)
    return new


def safe_alpha(setup: Setup) -> float:
    """The α that the program would choose."""
    return usual_alpha(setup.problem, np.array(setup.settings.weights))


def alpha_is_chosen(experiment: Experiment, applied: int) -> bool:
    """Whether, after so many edits, α is the program's choice, which must follow the data."""
    made = experiment.edits[:applied]
    changes = [k for k, edit in enumerate(made) if edit.kind == "alpha"]
    if not changes:
        return "alpha" not in experiment.asked
    # The program changes α only straight after an edit of the data, and only to a safe value.
    k = changes[-1]
    if not (k > 0 and made[k - 1].touches_data and made[k - 1].step == made[k].step):
        return False
    return made[k].values == (safe_alpha(final_setup(replace(experiment, edits=made[:k]))),)


def typed_at_start(experiment: Experiment) -> Asked:
    """Any α and weights that the user typed before the first step. They count as settings."""
    first = [edit for edit in experiment.edits if edit.step == 0]
    last = {edit.kind: edit.values for edit in first}
    typed: dict[str, Any] = {"weights": last["weights"]} if "weights" in last else {}
    if "alpha" in last and not alpha_is_chosen(experiment, len(first)):
        typed["alpha"] = last["alpha"][0]
    return typed


def with_typed_start(experiment: Experiment) -> Experiment:
    """The experiment, with any α and weights that were typed at step 0 among its settings."""
    typed, settings = dict(typed_at_start(experiment)), experiment.setup.settings
    if typed:  # they were typed for the scaling that was in force
        typed |= {name: True for name in ("scale", "scale_target") if getattr(settings, name)}
    return replace(experiment, asked={**experiment.asked, **typed})
