"""An experiment as TOML. docs/saved-experiments.md describes it, and loading.py reads it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from perceptron_lab import limits
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.run.documents import check_length
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.options import OPTIONS
from perceptron_lab.run.settings import ALL

FORMAT = 1


def toml(value: Any) -> str:
    """One value on one line, so that the data read as a table."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml, value))}]"
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return json.dumps(value, ensure_ascii=False)


def section(header: str, entries: Mapping[str, Any]) -> str:
    return "".join([f"{header}\n", *(f"{k} = {toml(v)}\n" for k, v in entries.items()), "\n"])


def named(data: Dataset, row: Sequence[float]) -> Sequence[float | str]:
    return [*row[:-1], data.labels[int(row[-1])]] if data.labels else row


def check_size(experiment: Experiment) -> None:
    if experiment.used.cells.size > limits.SAVED_CELLS:
        raise InputError(
            f"A saved experiment holds its data, up to {limits.SAVED_CELLS:,} cells; "
            f"{experiment.name} has {experiment.used.cells.size:,}."
        )


def saved_text(experiment: Experiment, step: int, applied: int) -> Iterator[str]:
    """The file, piece by piece. One that could not be opened again is never finished."""
    check_size(experiment)
    size = commas = 0
    for piece in pieces(experiment, step, applied):
        size, commas = size + len(piece.encode()), commas + piece.count(",")
        check_length("This experiment, as a file,", size, commas)
        yield piece


def pieces(experiment: Experiment, step: int, applied: int) -> Iterator[str]:
    """Only the columns and rows that are used."""
    source, data, setup = experiment.source, experiment.used, experiment.setup
    settings = {
        name: "all" if name == "batch" and value == ALL else value
        for name, value in (asdict(setup.settings) | {"features": data.choice}).items()
        if value is not None and setup.settings.rule in OPTIONS[name].rules
    }
    given = {*experiment.asked, *source.suggested, "features", "target"}
    position = {"format": FORMAT, "step": step, "edits_made": applied}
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
            entries["values"] = named(data, edit.values) if edit.touches_data else edit.values
        yield section("[[edits]]", entries)

    about: dict[str, Any] = {"name": experiment.name, "credit": source.credit}
    about |= {"classes": data.labels, "held_out": (experiment.held_out + 1).tolist()}
    if setup.scaling:
        about |= {"centre": setup.scaling.centre.tolist(), "spread": setup.scaling.spread.tolist()}
    about["columns"] = data.inputs + data.targets
    # The rows come last, so that a file cut short anywhere is no longer TOML.
    yield section("[data]", {k: v for k, v in about.items() if v})[:-1] + "rows = [\n"
    for at in range(0, len(data), 200):
        rows = data.cells[at : at + 200].tolist()
        yield "".join(f"  {toml(named(data, row))},\n" for row in rows)
    yield "]\n"
