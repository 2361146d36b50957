"""Changes made in mid-run. They are part of the experiment, so a replay repeats them."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["alpha", "weights", "add", "change", "delete"]


@dataclass(frozen=True)
class Edit:
    """A new α, new weights, or a row that is added, changed or deleted."""

    step: int  # it is made after this step
    kind: Kind
    values: tuple[float, ...] = ()  # α; or all the weights; or a row's inputs and targets
    row: int = 0  # the one changed or deleted

    @property
    def touches_data(self) -> bool:
        return self.kind not in ("alpha", "weights")
