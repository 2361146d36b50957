"""A new experiment from an old one, with other settings and none of the user's points lost."""

from dataclasses import replace
from functools import reduce

import numpy as np

from perceptron_lab.data.source import Source
from perceptron_lab.run.editing import edited_setup
from perceptron_lab.run.experiment import Experiment, prepare
from perceptron_lab.run.options import GENERATING, Asked
from perceptron_lab.run.setup import Setup


def final_setup(experiment: Experiment) -> Setup:
    return reduce(edited_setup, experiment.edits, experiment.setup)


def revise(experiment: Experiment, asked: Asked) -> Experiment:
    """It starts at step 0, with the data as the last edit left them."""
    if not any(edit.touches_data for edit in experiment.edits):
        return prepare(experiment.source, asked)
    data, settings = final_setup(experiment).data, experiment.setup.settings
    data = data.with_cells(np.vstack([data.cells, experiment.used.cells[experiment.held_out]]))
    kept = {"features": settings.features, "target": settings.target}
    if data.classes and data.labels is None and data.classes.codes[1] not in data.cells[:, -1]:
        # With no positive row left, only a name can say that the class exists.
        cells = np.column_stack([data.values, np.zeros(len(data))])
        data = replace(data, cells=cells, labels=data.classes.names)
    suggested = {**experiment.source.suggested, **kept}
    if data.classes:
        suggested["positive"] = data.classes.names[1]
    # Column numbers referred to the old table, and the points are no longer the generator's.
    same = [name for name in kept if asked.get(name) == experiment.asked.get(name)]
    asked = {k: v for k, v in asked.items() if k not in (*same, *GENERATING)}
    source = Source(data.table(experiment.name), suggested, credit=experiment.source.credit)
    return prepare(source, asked)
