"""A form for typing the weights, with a line for each unit."""

from collections.abc import Callable, Iterable, Sequence

from perceptron_lab.arrays import Floats
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Line, unit_name
from perceptron_lab.rules.layout import Unit
from perceptron_lab.text import brief_names, count, listing
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Field, Form


def as_typed(numbers: Iterable[float]) -> str:
    """Write numbers as a prompt offers them."""
    return ", ".join(f"{value + 0.0:.12g}" for value in numbers)


def label_of(setup: Setup, unit: Unit) -> str:
    """Return the label of a unit's line, such as a₁.w."""
    layout, classes = setup.layout, setup.settings.classes
    if layout.is_single:
        return "weights"
    is_class = classes is not None and unit.layer == len(layout.layers)
    whose = f" ({brief_names(classes)[unit.number - 1][:12]})" if classes and is_class else ""
    return f"{unit_name(layout.sizes, unit.layer, unit.number)}{whose}.w"


def inputs_of(setup: Setup, unit: Unit) -> list[str]:
    """Return what each of the unit's weights is for."""
    sizes, below = setup.layout.sizes, unit.layer - 1
    numbers = range(1, sizes[below] + 1)
    names = [f"row {j}" if setup.learner.kernel else unit_name(sizes, below, j) for j in numbers]
    return ["the bias", *names] if setup.settings.x0 else names


def wanted(setup: Setup, unit: Unit) -> str:
    """Say how many numbers the unit needs, and what they are for."""
    names = inputs_of(setup, unit)
    return f"{count(len(names), 'number')}, for {listing(names, 6)}"


def own_weights(setup: Setup, unit: Unit, w: Floats) -> Floats:
    """Return the unit's weights, without its bias if the learner has none."""
    return w[unit.weights][0 if setup.settings.x0 else 1 :]


def read_units(setup: Setup, w: Floats, texts: Sequence[str]) -> list[float]:
    """Read a line for each unit. One that is left as it was offered keeps every digit of `w`."""
    found: list[float] = []
    for unit, text in zip(setup.layout.units, texts, strict=True):
        old = own_weights(setup, unit, w)
        try:
            numbers = old.tolist() if text in ("", as_typed(old)) else values.reals(text)
            if len(numbers) != len(old):
                raise InputError(f"give {wanted(setup, unit)}, not {len(numbers)}.")
        except InputError as error:
            raise InputError(f"{label_of(setup, unit)}: {error}") from None
        found += numbers
    return found


class WeightsForm(Form):
    """The form that the key w opens, when there is more than one unit."""

    def __init__(self, setup: Setup, w: Floats, use: Callable[[Sequence[float]], None]) -> None:
        self.setup, self.w, self.use = setup, w, use
        fields = [
            Field(label_of(setup, unit), as_typed(own_weights(setup, unit, w)))
            for unit in setup.layout.units
        ]
        super().__init__("The weights, from this step on", fields)

    def has_all_on_first_line(self) -> bool:
        """Whether the first line holds every weight, as it does when a whole list is pasted."""
        return len(values.items(self.fields[0].text)) == len(self.setup.problem.shown_weights)

    def is_finished(self) -> bool:
        return self.has_all_on_first_line() or super().is_finished()

    def accept(self) -> None:
        if self.has_all_on_first_line():
            self.use(values.reals(self.fields[0].text))
        else:
            self.use(read_units(self.setup, self.w, [field.text for field in self.fields]))

    def notes(self, area: Canvas) -> list[Line]:
        return area.wrap([(f"Give {wanted(self.setup, self.setup.layout.units[self.at])}.", "dim")])
