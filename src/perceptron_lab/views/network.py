"""A diagram of the units and the wires between them, lit by the stage of the step."""

from collections.abc import Iterator

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.stages import Kind
from perceptron_lab.explain.symbols import Span, unit_name
from perceptron_lab.rules.layout import Unit
from perceptron_lab.text import number
from perceptron_lab.views import unit_pictures
from perceptron_lab.views.history import sample
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.scene import Card, Label, Mark, Scene, diagram, saying
from perceptron_lab.views.subject import Subject
lazy from perceptron_lab.views.network_layout import NAME, NARROW, Column, arrange
lazy from perceptron_lab.views.signals import Signals, fitted
lazy from perceptron_lab.views.wires import Wiring

WIDE = 90  # columns in which a chosen unit can stand large beside a full diagram


def suits(setup: Setup) -> bool:
    return not setup.layout.is_single


def rows_wanted(setup: Setup) -> int:
    """Return the height that a figure needs, to show the largest layer."""
    return 3 * min(max(setup.layout.sizes[1:]), 16)


@remembered
def input_width(setup: Setup, digits: int) -> int:
    """Return the characters needed for an input's name and value."""
    X = setup.problem.X[sample(setup.problem.m, 50), 1:9]
    longest = max((len(number(value, digits)) for value in X.ravel().tolist()), default=1)
    name = unit_name(setup.layout.sizes, 0, setup.layout.sizes[0])
    return len(name) + 1 + (longest if setup.problem.m <= 50 else max(longest, 5))


def scene(subject: Subject) -> Scene:
    """Draw the diagram. A chosen unit also stands large beside it, if there is room."""
    setup, room = subject.setup, subject.room
    if setup.learner.is_surface:
        return saying("A surface has weights, but no units.")
    signals = Signals.of(subject)
    chosen = None if subject.unit is None else setup.layout.units[subject.unit]
    focus = signals.stage.unit if signals.stage else chosen
    enlarged = chosen if room.columns >= WIDE or not signals.stage else None
    width = room.columns
    if enlarged:
        width = width * 3 // 5 if width >= WIDE else width // 2
    numbers = {focus.layer: focus.number} if focus else {}
    inputs = input_width(setup, subject.digits)
    columns = arrange(setup.layout, (width, room.rows), subject.digits, inputs, numbers)
    wiring = Wiring(subject, signals, columns, focus)
    panels = [diagram(width, room.rows, [*wiring.marks(), *units(wiring), *outcome(wiring)])]
    if enlarged:
        rest = room._replace(columns=room.columns - width)
        panels.append(unit_pictures.large_picture(subject, enlarged, signals.w, rest))
    return Scene(panels, caption=signals.caption)


def units(wiring: Wiring) -> Iterator[Mark]:
    """Yield a card for each input and unit, and count those that have no room."""
    subject, step = wiring.subject, wiring.signals.step
    sizes = subject.setup.layout.sizes
    _, outputs = unit_pictures.unit_fields(subject, wiring.signals.w, 16)
    inputs = wiring.columns[0]
    for k, top in inputs.tops.items():
        yield Card((inputs.left, inputs.right), (top + inputs.height, top), "unit")
        value = float(step.x[k]) if step else None
        yield from named_value(
            inputs, top, (unit_name(sizes, 0, k), "strong"), value, subject.digits
        )
    for layer, column in enumerate(wiring.columns[1:], 1):
        width, height = column.picture
        for unit in wiring.units_in(layer):
            top = column.tops[unit.number]
            tint = "chosen" if unit == wiring.focus else "unit"
            yield Card((column.left, column.right), (top + column.height, top), tint, unit.index)
            if width:
                across, up = (column.left, column.left + width), (top + height, top)
                yield unit_pictures.small_picture(outputs[unit.index], across, up)
            yield from numbers_in(wiring, unit)
    for size, column in zip(sizes, wiring.columns, strict=True):
        if left_out := size - len(column.tops):
            words = f"+{left_out} more" if column.width > 7 else f"+{left_out}"
            yield Label((column.left, subject.room.rows - 0.5), [(words, "dim")])


def named_value(
    column: Column, top: int, name: Span, value: float | None, digits: int, ink: str = "text"
) -> Iterator[Label]:
    """Write a name, with its value beside it or beneath it."""
    is_padded = column.text_width > 9 and column.picture[0] and not column.is_stacked
    width = column.text_width - (1 if is_padded else 0)
    yield Label((column.right - width, top + 0.5), [name])
    if width == NARROW and column.lines == 2:
        yield Label((column.right, top + 1.5), [(fitted(value, digits, width), ink)], "right")
    elif width > NAME:
        text = fitted(value, digits, width - len(name[0]) - 1)
        yield Label((column.right, top + 0.5), [(text, ink)], "right")


def numbers_in(wiring: Wiring, unit: Unit) -> Iterator[Label]:
    """Write a unit's z, output and δ. If only some fit, the one of this stage is among them."""
    column, signals, subject = wiring.columns[unit.layer], wiring.signals, wiring.subject
    lit = signals.stage.kind if signals.stage and unit == wiring.focus else None
    kinds: list[Kind] = ["z", "h", "delta"]
    if column.text_width == NAME:
        kinds = ["h"]
    elif column.lines == 1 or column.text_width == NARROW:
        kinds = [lit if lit and lit in kinds else "h"]
    elif column.lines == 2:
        kinds = kinds[1:] if lit == "delta" or signals.knows("delta", unit) else kinds[:2]
    if subject.hides_curves and not signals.stage:
        kinds = [kind for kind in kinds if kind != "delta"]
    names = {"h": unit_name(subject.setup.layout.sizes, unit.layer, unit.number), "delta": "δ"}
    below = column.picture[1] if column.is_stacked else (column.height - column.lines) // 2
    for top, kind in enumerate(kinds, column.tops[unit.number] + below):
        name = (names.get(kind, kind), "strong" if kind == "h" else "dim")
        ink = "changed" if kind == lit else "text"
        yield from named_value(column, top, name, signals.value(kind, unit), subject.digits, ink)


def outcome(wiring: Wiring) -> Iterator[Label]:
    """Write the target and the loss beneath the last unit, if there is room."""
    column, signals, subject = wiring.columns[-1], wiring.signals, wiring.subject
    step = signals.step
    top = max(column.tops.values()) + column.height
    if not step or column.text_width <= NARROW or top + 2 > subject.room.rows:
        return
    if subject.setup.layout.outputs == 1:
        yield from named_value(column, top, ("f", "dim"), step.f, subject.digits)
    if not subject.setup.learner.counts_mistakes:
        loss = step.loss if signals.knows("loss", subject.setup.layout.units[-1]) else None
        ink = "changed" if signals.stage and signals.stage.kind == "loss" else "text"
        text = fitted(loss, subject.digits, column.text_width - 3).rjust(column.text_width - 5)
        yield Label((column.right, top + 1.5), [("loss ", "dim"), (text, ink)], "right")
