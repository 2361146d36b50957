"""A new experiment from an old one, with other settings and none of the user's points lost."""

from dataclasses import replace
from functools import reduce

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Column
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.editing import edited_setup
from perceptron_lab.experiment.experiment import Experiment, prepare, with_biases
from perceptron_lab.experiment.options import FORMULAS, GENERATING, OPTIONS, Asked, bears_on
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
    """With the rows as they now are, and then those held out. A new row gets 0."""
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
    return reduce(edited_setup, experiment.edits, experiment.setup)


def displaced_by(name: str, value: object) -> list[str]:
    """The settings that must give way when this one is given."""
    if value is None or (name == "loss" and value in NAMED_LOSSES):
        return []
    return [other for one, other in RIVALS if one == name]


def amended(experiment: Experiment, changes: Asked) -> Experiment:
    """With these settings changed. What was chosen for another rule is chosen afresh."""
    kept, rule = dict(experiment.asked), changes.get("rule", experiment.setup.settings.rule)
    stale = []
    if rule != experiment.setup.settings.rule:
        kept = {
            name: value for name, value in kept.items() if name not in FORMULAS or name == "loss"
        }
        kept = {
            name: value
            for name, value in kept.items()
            if bears_on(name, {"rule": rule, "optimiser": kept.get("optimiser", "plain")})
        }
        stale = [name for name in ("alpha", "decay") if kept.pop(name, 0) and name not in changes]
    displaced = {other for name, value in changes.items() for other in displaced_by(name, value)}
    kept = {name: value for name, value in kept.items() if name not in displaced}
    return noting(revise(experiment, {**kept, **changes}), stale)


def revise(experiment: Experiment, asked: Asked) -> Experiment:
    """It starts at step 0, with the data as the last edit left them.

    A setting that is only carried over is dropped if the new ones leave no place for it.
    """
    carried = {name for name in asked if asked[name] == experiment.asked.get(name)}
    stale: list[str] = []
    if "target" in asked.keys() - carried:
        stale = [
            name
            for name in ("features", "positive", "classes")
            if name in carried and not fits(experiment, {"target": asked["target"]}, name)
        ]
    asked = {name: value for name, value in asked.items() if name not in stale}
    if "weights" in carried:
        fresh = restarted(experiment, {k: v for k, v in asked.items() if k != "weights"})
        if len(fresh.setup.settings.weights) != len(with_biases(fresh.setup, asked["weights"])):
            return noting(fresh, [*stale, "weights"])
    return noting(restarted(experiment, asked), stale)


def fits(experiment: Experiment, asked: Asked, name: str) -> bool:
    """Whether the experiment's own setting of this name makes sense beside those asked."""
    try:
        restarted(experiment, {**asked, "rule": "linear", name: experiment.asked[name]})
    except InputError:
        return False
    return True


def noting(experiment: Experiment, stale: list[str]) -> Experiment:
    if not stale:
        return experiment
    note = f"{', '.join(OPTIONS[name].flag for name in stale)}: chosen afresh, to suit the change."
    return replace(experiment, notes=(*experiment.notes, note))


def restarted(experiment: Experiment, asked: Asked) -> Experiment:
    if not any(edit.touches_data for edit in experiment.edits):
        return same_split(experiment, experiment.source, asked, experiment.held_out)
    data, settings = final_setup(experiment).data, experiment.setup.settings
    learnt = len(data)
    data = data.with_cells(np.vstack([data.cells, experiment.used.cells[experiment.held_out]]))
    kept = {"features": data.choice, "target": settings.target}
    if (
        not isinstance(order := final_setup(experiment).settings.order, str)
        and asked.get("order") == settings.order
    ):
        asked = {**asked, "order": order}
    if (
        experiment.setup.has_two_classes
        and data.classes
        and data.labels is None
        and data.classes.codes[1] not in data.cells[:, -1]
    ):
        # With no positive row left, only a name can say that the class exists.
        cells = np.column_stack([data.values, np.zeros(len(data))])
        data = replace(data, cells=cells, labels=data.classes.names)
    suggested = {**experiment.source.suggested, **kept}
    if data.classes:
        suggested = {k: v for k, v in suggested.items() if k not in ("positive", "classes")}
        suggested |= (
            {"classes": settings.classes}
            if settings.classes
            else {"positive": data.classes.names[1]}
        )
    # Column numbers referred to the old table, and the points are no longer the generator's.
    same = [name for name in kept if asked.get(name) == experiment.asked.get(name)]
    same += [name for name in GENERATING if asked.get(name) == experiment.asked.get(name)]
    asked = {k: v for k, v in asked.items() if k not in same}
    table, inputs = data.table(experiment.name), len(data.inputs)
    columns = (*table.columns[:inputs], *edited_spare_columns(experiment), *table.columns[inputs:])
    source = OwnSource(replace(table, columns=columns), suggested, credit=experiment.source.credit)
    return same_split(experiment, source, asked, np.arange(len(data))[learnt:])


def same_split(old: Experiment, source: Source, asked: Asked, held_out: Ints) -> Experiment:
    """Rows that were held out stay so, unless the share, the seed or the rows are others."""
    new = prepare(source, asked)
    was, now = old.setup.settings, new.setup.settings
    same_rows = new.source.table is source.table and len(new.used) == len(source.table) - (
        old.skipped if source is old.source else 0
    )
    alike = same_rows and (was.test, was.seed) == (now.test, now.seed)
    if alike and 0 < len(held_out) < len(new.used) and not np.array_equal(held_out, new.held_out):
        return prepare(source, asked, held_out)
    return new
