"""A lab's frame for a student's window, however small, with the class's own lines under it."""

from collections.abc import Callable
from dataclasses import dataclass

from perceptron_lab.classroom.display import Size, fits
from perceptron_lab.explain.symbols import Line, Span
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import PANES, SMALLEST, Audience, compose

NARROWEST = (32, 14)  # the least window that gets any panes
PHRASE_MARK = "~" * 17  # stands for a student's phrase, so that their frame can be shared
LEAST_PLOT, LEAST_LOG = 7, 6  # rows


@dataclass(frozen=True)
class Panel:
    """What the class says to one person: a notice, or a question."""

    lines: tuple[tuple[Span, ...], ...]
    is_question: bool = False  # it then hides a lesson's words, which may hold another

    @classmethod
    def of(cls, *lines: Line, is_question: bool = False) -> "Panel":
        return cls(tuple(map(tuple, lines)), is_question)

    def with_phrase(self, phrase: str) -> "Panel":
        filled = ([(t.replace(PHRASE_MARK, phrase), ink) for t, ink in line] for line in self.lines)
        return Panel.of(*filled, is_question=self.is_question)


def is_narrow(size: Size) -> bool:
    return fits(NARROWEST, size) and not fits(SMALLEST, size)


def draw(lab: Lab, size: Size, ascii: bool, audience: Audience | None = None) -> Canvas:
    return compose(lab, *size, ascii, audience, draw_stacked if is_narrow(size) else None)


def draw_for_audience(lab: Lab, size: Size, ascii: bool, hints: str) -> Canvas:
    """With no dialog, message or notes, and with a blank banner for a panel to take."""
    return draw(lab, size, ascii, Audience([(" ", "text")], hints))


def draw_stacked(body: Canvas, lab: Lab) -> None:
    """The plot over the step's working, or over whichever pane has the keys."""
    lower = lab.viewing.focus if lab.viewing.focus in ("data", "weights") else "log"
    top = min(body.height - LEAST_LOG, round(body.height * 0.55))
    areas = {"plot": body.part(0, 0, height=top), lower: body.part(0, top)}
    if lab.viewing.zoomed and not lab.quiz.question:
        areas = {lab.viewing.focus or "plot": body}
    elif top < LEAST_PLOT:
        areas = {lower if lab.quiz.question or lower != "log" else "plot": body}
    for name, area in areas.items():
        if area.height >= 3:
            PANES[name](area, lab)
            area.spot("pane", name)


def with_panel(panes_at: Callable[[Size], Canvas], size: Size, panel: Panel) -> Canvas:
    """The panes are drawn smaller to make room, and are covered only when they cannot be."""
    (width, height), panes = size, panes_at(size)
    frame = Canvas.blank(width, height, panes.ascii)
    lines = [part for line in panel.lines for part in frame.wrap(list(line), 1)]
    if not panes.find("banner"):  # the window is too small for any pane
        frame.write_lines(1, 0, lines[-height:])
        return frame if panel.is_question else panes

    least = SMALLEST[1] if fits(SMALLEST, size) else NARROWEST[1]
    lacking = len(lines) - (height - 1 - first_free_row(panes, panel))
    if lacking > 0 and height > least:
        panes = panes_at((width, max(height - lacking, least)))
    top = max(min(first_free_row(panes, panel), height - 1 - len(lines)), 0)
    for name in "chars", "inks", "grounds":
        cells, drawn = getattr(frame, name), getattr(panes, name)
        cells[:top], cells[-1] = drawn[:top], drawn[-1]
    area = frame.part(0, top, height=height - 1 - top)
    area.tint("row")
    area.write_lines(1, 0, lines[-area.height :])
    return frame


def first_free_row(panes: Canvas, panel: Panel) -> int:
    if not panel.is_question:
        return panes.height - 2
    return max((spot.y + spot.height for spot in panes.spots if spot.kind == "pane"), default=2)
