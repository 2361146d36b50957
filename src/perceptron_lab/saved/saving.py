"""An experiment as TOML. docs/saved-experiments.md describes it, and loading.py reads it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import spare_columns
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.options import bears_on
from perceptron_lab.experiment.settings import ALL, Settings
from perceptron_lab.saved.documents import check_length

FORMAT = 2
ROWS_AT_A_TIME = 200  # few enough to write between two frames
SETTING_NAMES = [field.name for field in fields(Settings)]
NEW_IN_FORMAT_2 = SETTING_NAMES[SETTING_NAMES.index("h") :]


def toml(value: Any) -> str:
    """One value on one line, so that the data read as a table."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml, value))}]"
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return json.dumps(value, ensure_ascii=False)


def section(header: str, entries: Mapping[str, Any]) -> str:
    return "".join([f"{header}\n", *(f"{k} = {toml(v)}\n" for k, v in entries.items()), "\n"])


def with_class_name(data: Dataset, row: Sequence[float]) -> Sequence[float | str]:
    return [*row[:-1], data.labels[int(row[-1])]] if data.labels else row


def row_lines(data: Dataset, cells: Floats) -> str:
    """A line for each row. Lists of numbers look the same in JSON, whose library is quick."""
    numbers = json.dumps(((cells[:, :-1] if data.labels else cells) + 0.0).tolist())
    rows = numbers.replace(".0,", ",").replace(".0]", "]")[2:-2].split("], [")
    if labels := [toml(label) for label in data.labels or ()]:
        rows = [f"{row}, {labels[int(k)]}" for row, k in zip(rows, cells[:, -1], strict=True)]
    return "".join(f"  [{row}],\n" for row in rows)


def check_size(experiment: Experiment) -> None:
    if experiment.used.cells.size > limits.SAVED_CELLS:
        raise InputError(
            f"A saved experiment holds its data, up to {limits.SAVED_CELLS:,} cells; "
            f"{experiment.name} has {experiment.used.cells.size:,}."
        )


def saved_text(
    experiment: Experiment, step: int, applied: int, only_used: bool = False
) -> Iterator[str]:
    """The file, piece by piece. One that could not be opened again is never finished."""
    check_size(experiment)
    size = commas = 0
    for piece in pieces(experiment, step, applied, only_used):
        size, commas = size + len(piece.encode()), commas + piece.count(",")
        check_length("This experiment, as a file,", size, commas)
        yield piece


def format_needed(experiment: Experiment) -> int:
    """The oldest format that can hold it, so that older releases open what they can."""
    settings, usual = experiment.setup.settings, Settings()
    new = [name for name in NEW_IN_FORMAT_2 if getattr(settings, name) != getattr(usual, name)]
    uses_new = set(new) - {"output"} or experiment.asked.keys() & NEW_IN_FORMAT_2
    old_rule = settings.rule in ("perceptron", "linear", "sigmoid", "network")
    old_values = old_rule and isinstance(settings.order, str) and not settings.has_typed_loss
    return 1 if old_values and not uses_new and not experiment.scales_unasked else 2


def saved_settings(experiment: Experiment, version: int) -> dict[str, Any]:
    every = asdict(experiment.setup.settings) | {"features": experiment.used.choice}
    return {
        name: "all" if name == "batch" and value == ALL else value
        for name, value in every.items()
        if value not in (None, ()) and bears_on(name, every)
        if version > 1 or name not in NEW_IN_FORMAT_2
    }


def pieces(experiment: Experiment, step: int, applied: int, only_used: bool) -> Iterator[str]:
    """The sections of the file. `only_used` leaves out the spare columns."""
    source, data, setup = experiment.source, experiment.used, experiment.setup
    version = format_needed(experiment)
    settings = saved_settings(experiment, version)
    given = {*experiment.asked, *source.suggested.keys() - {"scale"}, "features", "target"}
    position = {"format": version, "step": step, "edits_made": applied}
    yield section("# A Perceptron Lab experiment. Open it with: perceptron-lab FILE", position)
    yield section("[settings]", {k: v for k, v in settings.items() if k in given})
    yield section("[defaults]", {k: v for k, v in settings.items() if k not in given})
    if source.recipe:
        yield section("[recipe]", asdict(source.recipe))
    for edit in experiment.edits:
        entries: dict[str, Any] = {"step": edit.step, "kind": edit.kind}
        if edit.kind in ("change", "delete"):
            entries["row"] = edit.row + 1
        if edit.values:
            entries["values"] = (
                with_class_name(data, edit.values) if edit.touches_data else edit.values
            )
        yield section("[[edits]]", entries)

    if setup.learner.is_surface:  # this line comes last, so that a file cut short is refused
        yield "[data]\nsurface = true\n"
    else:
        yield from data_section(experiment, only_used)


def data_section(experiment: Experiment, only_used: bool) -> Iterator[str]:
    """The rows and columns that are used, and spare columns that exist nowhere else."""
    data, setup = experiment.used, experiment.setup
    about: dict[str, Any] = {"name": experiment.name, "credit": experiment.source.credit}
    about |= {"classes": data.labels, "held_out": (experiment.held_out + 1).tolist()}
    for prefix, scaling in ("", setup.scaling), ("target_", setup.target_scaling):
        if scaling:
            about[f"{prefix}centre"] = scaling.centre.tolist()
            about[f"{prefix}spread"] = scaling.spread.tolist()
    spare = {} if only_used else spare_columns(experiment)
    about["columns"] = (*data.inputs, *spare, *data.targets)
    cells = np.column_stack([data.values, *spare.values(), data.target_cells])
    # The rows come last, so that a file cut short anywhere is no longer TOML.
    yield section("[data]", {k: v for k, v in about.items() if v})[:-1] + "rows = [\n"
    for at in range(0, len(data), ROWS_AT_A_TIME):
        yield row_lines(data, cells[at : at + ROWS_AT_A_TIME])
    yield "]\n"
