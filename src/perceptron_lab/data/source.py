"""A table, with what it suggests and where it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from perceptron_lab.data.generators import Recipe
from perceptron_lab.data.table import Table


@dataclass(frozen=True, eq=False)
class Source:
    table: Table
    suggested: Mapping[str, Any] = field(default_factory=dict)  # settings, unless others are asked
    recipe: Recipe | None = None
    credit: str = ""
