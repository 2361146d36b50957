"""Weights that a Python program has kept, turned into the text that it might have printed.

That text shows how they were rounded, and from there on they are read like any printout.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.data.in_memory import Frame
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.columns import weight_headings
from perceptron_lab.explain.symbols import ascii_heading

History = Iterable[ArrayLike] | Iterable[Mapping[str, float]] | Frame


def flattened(value: Any) -> Any:
    """Return a numpy number as Python's, and an array of any shape as a flat list."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, str) or not isinstance(value, Iterable):
        return value
    flat = []
    for part in map(flattened, value):
        flat += part if isinstance(part, list) else [part]
    return flat


def bias_first(entry: Any) -> Any:
    """Turn a pair (w, b), as many programs keep them, into (b, w)."""
    is_pair = isinstance(entry, tuple | list) and len(entry) == 2
    if is_pair and isinstance(entry[0], Iterable) and not isinstance(entry[1], Iterable):
        return entry[::-1]
    return entry


def entries_of(history: History) -> list[Any]:
    """Return an entry for each set of weights. A DataFrame's rows become dictionaries."""
    if isinstance(history, Frame):
        names = list(history.columns)
        return [dict(zip(names, row, strict=True)) for row in np.asarray(history).tolist()]
    if isinstance(history, Mapping):
        return [history]
    entries = list(history)
    is_one_set = entries and not isinstance(entries[0], Iterable)
    return [entries] if is_one_set else entries


def as_printed(history: History, setup: Setup, bias_last: bool) -> str:
    """Write a line for each entry. In a row of our own trace, the weights are found by name."""
    names = [ascii_heading(name) for name in weight_headings(setup) if name]
    lines = []
    for place, entry in enumerate(entries_of(history), 1):
        numbering = ""
        if isinstance(entry, Mapping) and all(name in entry for name in names):
            numbering = f"step {entry['step']}: " if "step" in entry else ""
            entry = [entry[name] for name in names]
        elif isinstance(entry, Mapping):
            entry = list(entry.values())
        try:
            weights = list(map(float, flattened(entry if bias_last else bias_first(entry))))
        except TypeError, ValueError:
            message = "Give a list of lists of numbers, one for each set of weights."
            raise InputError(message) from None
        if len(weights) not in (len(names), setup.layout.weight_count):
            raise InputError(
                f"Entry {place:,} has {len(weights):,} weights, but the run has {len(names):,}."
            )
        lines.append(f"{numbering}w = {weights}\n")
    return "".join(lines)
