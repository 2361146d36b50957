"""A lab's frame for a student's window, however small, with the class's own lines under it."""

from collections.abc import Callable
from dataclasses import dataclass

from perceptron_lab.classroom.display import Size, fits
from perceptron_lab.explain.symbols import Line, Span
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import PANES, SMALLEST, Audience, frame_for_window

NARROWEST = (32, 14)  # the smallest window that gets any panes
PHRASE_PLACEHOLDER = "~" * 17  # stands for a student's phrase, so that their frame can be shared

# The layout of a narrow window, in rows.
LEAST_PLOT, LEAST_LOG = 7, 6
LEAST_PANE = 3  # its two borders and one line
PLOT_SHARE = 0.55
HEADER_ROWS = 2
FOOTER_ROWS = 2  # the banner and the keys


@dataclass(frozen=True)
class Panel:
    """The lines that the class shows one person under the panes: a notice, or a question."""

    lines: tuple[tuple[Span, ...], ...]
    is_question: bool = False  # it then covers a lesson's words, which may ask another question

    @classmethod
    def of(cls, *lines: Line, is_question: bool = False) -> Panel:
        return cls(tuple(map(tuple, lines)), is_question)

    def with_phrase(self, phrase: str) -> Panel:
        """This panel with a student's own phrase in place of the placeholder."""
        lines = (
            [(text.replace(PHRASE_PLACEHOLDER, phrase), ink) for text, ink in line]
            for line in self.lines
        )
        return Panel.of(*lines, is_question=self.is_question)


def is_narrow(size: Size) -> bool:
    """Whether a window has room for some panes, but not for the usual four."""
    return fits(NARROWEST, size) and not fits(SMALLEST, size)


def draw(lab: Lab, size: Size, ascii: bool, audience: Audience | None = None) -> Canvas:
    return frame_for_window(lab, *size, ascii, audience, draw_stacked if is_narrow(size) else None)


def draw_for_audience(lab: Lab, size: Size, ascii: bool, hints: str) -> Canvas:
    """A frame with no dialog, message or notes. Its banner is blank, for a panel to take."""
    return draw(lab, size, ascii, Audience([(" ", "text")], hints))


def draw_stacked(body: Canvas, lab: Lab) -> None:
    """Draw the plot above the log, or above whichever pane has the keys."""
    lower = lab.viewing.focus if lab.viewing.focus in ("data", "weights") else "log"
    plot_rows = min(body.height - LEAST_LOG, round(body.height * PLOT_SHARE))
    if lab.viewing.zoomed and not lab.quiz.question:
        areas = {lab.viewing.focus or "plot": body}
    elif plot_rows >= LEAST_PLOT:
        areas = {"plot": body.part(0, 0, height=plot_rows), lower: body.part(0, plot_rows)}
    elif lab.quiz.question or lower != "log":
        areas = {lower: body}
    else:
        areas = {"plot": body}
    for name, area in areas.items():
        if area.height >= LEAST_PANE:
            PANES[name](area, lab)
            area.spot("pane", name)


def with_panel(draw_panes: Callable[[Size], Canvas], size: Size, panel: Panel) -> Canvas:
    """A frame with the panel just above its last row, which holds the keys.

    The panes are drawn smaller to make room, and are covered only when they cannot be.
    """
    width, height = size
    panes = draw_panes(size)
    frame = Canvas.blank(width, height, panes.ascii)
    lines = [part for line in panel.lines for part in frame.wrap(list(line), 1)]
    if not panes.find("banner"):  # the window is too small for any pane
        frame.write_lines(1, 0, lines[-height:])
        return frame if panel.is_question else panes

    keys_row = height - 1
    least_height = SMALLEST[1] if fits(SMALLEST, size) else NARROWEST[1]
    rows_lacking = len(lines) - (keys_row - first_free_row(panes, panel))
    if rows_lacking > 0 and height > least_height:
        panes = draw_panes((width, max(height - rows_lacking, least_height)))
    top = max(min(first_free_row(panes, panel), keys_row - len(lines)), 0)
    for layer in "chars", "inks", "grounds":
        cells, drawn = getattr(frame, layer), getattr(panes, layer)
        cells[:top] = drawn[:top]
        cells[-1] = drawn[-1]
    area = frame.part(0, top, height=keys_row - top)
    area.tint("row")
    area.write_lines(1, 0, lines[-area.height :])
    return frame


def first_free_row(panes: Canvas, panel: Panel) -> int:
    """The highest row at which the panel may start: a question may cover all under the panes."""
    if not panel.is_question:
        return panes.height - FOOTER_ROWS
    bottoms = (spot.y + spot.height for spot in panes.spots if spot.kind == "pane")
    return max(bottoms, default=HEADER_ROWS)
