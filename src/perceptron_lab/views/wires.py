"""The wires of the network's diagram, with their weights."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.rules.layout import Unit
from perceptron_lab.views.network_layout import PORT, Column
from perceptron_lab.views.scene import Label, Lines, Mark, Place, Stroke, segments
from perceptron_lab.views.signals import Signals, fitted
from perceptron_lab.views.subject import Subject

ROOMY = 17  # characters between two layers, in which a weight can be shown with its new value
WEAK, STRONG = 0.12, 0.55  # shares of the strongest weight
MOST_IN_FIGURE = 200  # wires between two layers
MEANINGS = {"positive": "w > 0", "negative": "w < 0"}


@dataclass(frozen=True, eq=False)
class Wiring:
    """A wire is known by the unit that it enters, and its source. Source 0 is the bias."""

    subject: Subject
    signals: Signals
    columns: list[Column]
    focus: Unit | None  # the stage's unit, or else the chosen one

    def units_in(self, layer: int) -> list[Unit]:
        """Those that are shown."""
        layout = self.subject.setup.layout
        first = layout.layers[layer - 1].first_unit
        return [layout.units[first + number - 1] for number in self.columns[layer].tops]

    def is_lit(self, unit: Unit, source: int) -> bool:
        """A δ is fed from the layer above, and all else from below."""
        focus, stage = self.focus, self.signals.stage
        leaves = focus is not None and (unit.layer - 1, source) == (focus.layer, focus.number)
        if stage:
            return leaves if stage.kind == "delta" else unit == focus and stage.kind != "loss"
        return leaves or unit == focus

    def drawn(self) -> Iterator[tuple[Unit, int]]:
        """Where all would make a thicket, only the focus's wires, or else the first unit's."""
        room, setup = self.subject.room, self.subject.setup
        sizes = setup.layout.sizes
        most = MOST_IN_FIGURE if room.is_figure and not self.focus else max(room.rows, 8)
        for layer in range(1, len(sizes)):
            is_thicket = sizes[layer - 1] * sizes[layer] > most
            sources = [*([0] if setup.settings.x0 else []), *self.columns[layer - 1].tops]
            for k, unit in enumerate(self.units_in(layer)):
                for source in sources:
                    if not is_thicket or (self.is_lit(unit, source) if self.focus else k == 0):
                        yield unit, source

    def marks(self) -> Iterator[Mark]:
        bundles: dict[tuple[str, Stroke, int], list[tuple[Place, Place]]] = defaultdict(list)
        labels: list[Label] = []
        w = self.signals.w
        strongest = float(np.abs(np.delete(w, self.subject.setup.layout.biases)).max()) or 1.0
        for unit, source in self.drawn():
            start, end, label = self.course(unit, source)
            labels += [label] if label else []
            weight = float(w[unit.weights.start + source])
            if source and weight and (self.is_lit(unit, source) or not self.focus):
                share, ink = abs(weight) / strongest, "negative" if weight < 0 else "positive"
                stroke: Stroke = "dotted" if share < WEAK else "solid"
                bundles[ink, stroke, 2 if share > STRONG else 1].append((start, end))
            elif source:
                bundles["faint", "solid", 1].append((start, end))
        for (ink, stroke, width), ends in sorted(bundles.items()):
            meaning = MEANINGS.get(ink, "") if stroke == "solid" else ""
            yield Lines(segments(*zip(*ends, strict=True)), ink, stroke, meaning, width)
        yield from labels

    def course(self, unit: Unit, source: int) -> tuple[Place, Place, Label | None]:
        """A wire's ends, and its weight in writing if there is a place for that."""
        before, column = self.columns[unit.layer - 1], self.columns[unit.layer]
        start = before.right, before.middle(source) if source else 0.0
        end = column.left - 0.25, column.middle(unit.number)
        space = column.left - before.right
        if column.has_ports:
            count = unit.weights.stop - unit.weights.start
            y = min(max(end[1] - count // 2, 0.5), self.subject.room.rows - count + 0.5) + source
            words = self.weight_in_words(unit, source, space - 1)
            # A dot that touched the number could be read as its sign.
            port = column.left - 1.25 - min(len(plain(words)) + 1, space - 4)
            return start, (port, y), Label((column.left - 1, y), words, "right")
        if not (source and self.is_lit(unit, source) and space >= PORT + 3):
            return start, end, None
        words = self.weight_in_words(unit, source, space - 4)
        width = len(plain(words)) + 2
        if unit != self.focus:  # it leaves the focus, so it stands alone where it ends
            return start, (end[0] - width, end[1]), Label((column.left - 1, end[1]), words, "right")
        return (start[0] + width, start[1]), end, Label((start[0] + 1, start[1]), words)

    def weight_in_words(self, unit: Unit, source: int, space: int) -> Line:
        """The weight, and what the update makes of it."""
        signals, digits, j = self.signals, self.subject.digits, unit.weights.start + source
        width = min(digits + 3, max((space - 9) // 2 if space >= ROOMY else space - 10, PORT - 1))
        old, new = float(signals.w[j]), signals.new_weight(unit, j)
        is_dim = not old or (self.focus and not self.is_lit(unit, source))
        line = [
            (fitted(old, digits, width), "dim" if is_dim else "negative" if old < 0 else "positive")
        ]
        if new is not None:
            is_now = signals.stage is not None and unit == self.focus
            text = fitted(new, digits, width + 1 if is_now and space < ROOMY else width)
            change = [("→", "dim"), (text, "changed")]
            if space >= ROOMY and text != line[0][0]:
                line += change
            elif signals.stage:
                line = change
        return line if source or len(plain(line)) + 3 > space else [("w₀ ", "dim"), *line]
