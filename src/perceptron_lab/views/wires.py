"""The wires of the network's diagram, with their weights."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.rules.layout import Unit
from perceptron_lab.views.network_layout import PORT, Column
from perceptron_lab.views.scene import Label, Lines, Mark, Place, Stroke
from perceptron_lab.views.signals import Signals, fitted, ink_of
from perceptron_lab.views.subject import Subject

ROOMY = 17  # characters between two layers, in which a weight can be shown with its new value
SPACIOUS = 21  # in which the arrow between them can have a space on each side
SHORTEST_WIRE = 3  # characters
WEAK, STRONG = 0.12, 0.55  # shares of the strongest weight: dotted below one, thick above the other
MOST_IN_FIGURE = 200  # wires between two layers
MEANINGS = {"positive": "w > 0", "negative": "w < 0"}
BIAS_NAME = "w₀ "


class WireStyle(NamedTuple):
    """How a wire is drawn. All those that look alike make one mark."""

    ink: str
    stroke: Stroke = "solid"
    width: int = 1


@dataclass(frozen=True, eq=False)
class Wiring:
    """The wires between the columns of a diagram.

    A wire is known by the unit that it enters, and by its source: the number of a unit in the
    layer below, or 0 for the bias. The bias has a weight to write, but no wire to draw.
    """

    subject: Subject
    signals: Signals
    columns: list[Column]
    focus: Unit | None  # the stage's unit, or else the chosen one

    def units_in(self, layer: int) -> list[Unit]:
        """Return the layer's units that are shown."""
        layout = self.subject.setup.layout
        first = layout.layers[layer - 1].first_unit
        return [layout.units[first + number - 1] for number in self.columns[layer].tops]

    def is_lit(self, unit: Unit, source: int) -> bool:
        """Whether the wire feeds the stage, or else touches the chosen unit."""
        focus, stage = self.focus, self.signals.stage
        enters = unit == focus
        leaves = focus is not None and (unit.layer - 1, source) == (focus.layer, focus.number)
        if not stage:
            return enters or leaves
        if stage.kind == "delta":  # a δ is fed from the layer above, and all else from below
            return leaves
        return enters and stage.kind != "loss"

    def wires_shown(self) -> Iterator[tuple[Unit, list[int]]]:
        """Yield each unit with its sources.

        Where the wires are too many, only the focus keeps its own, or else a layer's first unit.
        """
        room, setup = self.subject.room, self.subject.setup
        sizes = setup.layout.sizes
        most = MOST_IN_FIGURE if room.is_figure and not self.focus else max(room.rows, 8)
        bias = [0] if setup.settings.x0 else []
        for layer in range(1, len(sizes)):
            sources = [*bias, *self.columns[layer - 1].tops]
            units = self.units_in(layer)
            if sizes[layer - 1] * sizes[layer] <= most:
                yield from ((unit, sources) for unit in units)
            elif self.focus:
                for unit in units:
                    yield unit, [source for source in sources if self.is_lit(unit, source)]
            else:
                yield units[0], sources

    def marks(self) -> Iterator[Mark]:
        """Yield the wires, and then the weights that are written over them."""
        w = self.signals.w
        strongest = float(np.abs(np.delete(w, self.subject.setup.layout.biases)).max()) or 1.0
        paths: dict[WireStyle, list[Place]] = defaultdict(list)
        labels: list[Label] = []
        for unit, sources in self.wires_shown():
            lay = self.to_ports if self.columns[unit.layer].has_ports else self.to_middle
            for source, corners, label in lay(unit, sources):
                if label:
                    labels.append(label)
                if source:
                    paths[self.style_of(unit, source, strongest)] += [*corners, (np.nan, np.nan)]
        for (ink, stroke, width), path in sorted(paths.items()):
            meaning = MEANINGS.get(ink, "") if stroke == "solid" else ""
            yield Lines(np.array(path), ink, stroke, meaning, width)
        yield from labels

    def style_of(self, unit: Unit, source: int, strongest: float) -> WireStyle:
        weight = float(self.signals.w[unit.weights.start + source])
        if not weight or (self.focus and not self.is_lit(unit, source)):
            return WireStyle("faint")
        share = abs(weight) / strongest
        if share < WEAK:
            return WireStyle(ink_of(weight), "dotted")
        return WireStyle(ink_of(weight), width=2 if share > STRONG else 1)

    def to_ports(
        self, unit: Unit, sources: list[int]
    ) -> Iterator[tuple[int, list[Place], Label | None]]:
        """Yield each source, the corners of its wire, and its weight, on a line of its own."""
        before, column = self.columns[unit.layer - 1], self.columns[unit.layer]
        space = column.left - before.right
        count = unit.weights.stop - unit.weights.start
        top = max(column.middle(unit.number) - count // 2, 0.5)
        top = min(top, self.subject.room.rows - count + 0.5)
        words = {source: self.weight_in_words(unit, source, space - 1) for source in sources}

        def clear_of(lines: list[Line]) -> float:
            """Return where wires must stop: a dot that touched a number would look like a sign."""
            longest = max((len(plain(line)) for line in lines), default=0)
            return max(column.left - longest - 2.25, before.right + SHORTEST_WIRE - 0.25)

        # A wire bends before the longest of the numbers that it passes, and runs level to its own.
        clear_of_weights = clear_of([words[source] for source in sources if source])
        clear_of_all = clear_of(list(words.values()))
        for source in sources:
            y = top + source
            corners: list[Place] = []
            if source:
                start_y = before.middle(source)
                bend = clear_of_all if start_y <= top else clear_of_weights
                corners = [(before.right, start_y), (bend, y)]
                end = clear_of([words[source]])
                if end > bend:
                    corners.append((end, y))
            yield source, corners, Label((column.left - 1, y), words[source], "right")

    def to_middle(
        self, unit: Unit, sources: list[int]
    ) -> Iterator[tuple[int, list[Place], Label | None]]:
        """Yield the same for wires that meet at the unit's middle. Only a lit one has a label."""
        before, column = self.columns[unit.layer - 1], self.columns[unit.layer]
        space = column.left - before.right
        for source in filter(None, sources):
            start_x, start_y = float(before.right), before.middle(source)
            end_x, end_y = column.left - 0.25, column.middle(unit.number)
            label = None
            if self.is_lit(unit, source) and space >= PORT + SHORTEST_WIRE:
                words = self.weight_in_words(unit, source, space - 4)
                width = len(plain(words)) + 2
                if unit == self.focus:  # the weight goes at the end that no other wire shares
                    label = Label((start_x + 1, start_y), words)
                    start_x += width
                else:
                    label = Label((column.left - 1, end_y), words, "right")
                    end_x -= width
            yield source, [(start_x, start_y), (end_x, end_y)], label

    def weight_in_words(self, unit: Unit, source: int, space: int) -> Line:
        """Write a weight, and what the update makes of it.

        If there is no room for both, a stage shows the new weight alone, in the ink of a change.
        """
        signals, digits = self.signals, self.subject.digits
        j = unit.weights.start + source
        arrow = " → " if space >= SPACIOUS else "→"
        width = (space - 8 - len(arrow)) // 2 if space >= ROOMY else space - 10
        width = min(max(width, PORT - 1), digits + 3)
        old, new = float(signals.w[j]), signals.new_weight(unit, j)
        is_dim = not old or (self.focus and not self.is_lit(unit, source))
        old_text = fitted(old, digits, width)
        line = [(old_text, "dim" if is_dim else ink_of(old))]
        if new is not None:
            new_text = fitted(new, digits, width)
            if space >= ROOMY and new_text != old_text:
                line += [(arrow, "text"), (new_text, "changed")]
            elif signals.stage:
                line = [(new_text, "changed")]
        if source == 0 and len(BIAS_NAME + plain(line)) <= space:
            line.insert(0, (BIAS_NAME, "dim"))
        return line
