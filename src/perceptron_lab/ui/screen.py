"""The whole screen, as a function of a lab and a size."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Form, Menu, Notice, Prompt
from perceptron_lab.ui.dialogs.drawing import draw_form, draw_menu, draw_notice
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.layout import areas
from perceptron_lab.ui.panes import data, footer, header, lesson, log, rule, weights
from perceptron_lab.ui.views import pane as view
from perceptron_lab.ui.waiting import awaited_by, has_step

SMALLEST = (60, 20)
LEAST_PANE = 3  # lines: two borders, and one between them
PANES = {
    "data": data.draw,
    "plot": view.draw,
    "weights": weights.draw,
    "log": log.draw,
    "rule": rule.draw,
}
Layout = Callable[[Canvas, Lab], None]  # draws the body, in place of the usual panes


@dataclass(frozen=True)
class Audience:
    """People who only watch. They see the panes, and none of the dialogs or messages."""

    banner: Line
    hints: str


def frame_of(lab: Lab) -> Canvas:
    """Return the lab's own frame, which is kept until something changes."""
    if lab.frame is None:
        lab.frame = draw_screen(lab, *lab.size, lab.style.ascii)
    return lab.frame


def frame_for_window(
    lab: Lab,
    width: int,
    height: int,
    ascii: bool,
    audience: Audience | None = None,
    layout: Layout | None = None,
) -> Canvas:
    """Draw a frame for another window, and have the lab fetch what that frame waits for."""
    frame = draw_screen(lab, width, height, ascii, audience, layout)
    lab.jobs.fetch(awaited_by(frame))
    return frame


def draw_screen(
    lab: Lab,
    width: int,
    height: int,
    ascii: bool,
    audience: Audience | None = None,
    layout: Layout | None = None,
) -> Canvas:
    """Return a frame, and leave the lab as it is. A `layout` may do with a smaller window."""
    screen = Canvas.blank(max(width, 1), max(height, 1), ascii)
    if not layout and (width < SMALLEST[0] or height < SMALLEST[1]):
        needs = "This window is {}×{}. Perceptron Lab needs {}×{}.".format(width, height, *SMALLEST)
        screen.write_centred([(f"{needs} Enlarge it, or press q to quit.", "changed")])
        return screen
    if audience:
        lab = replace(lab, dialogs=[], message=[], banner=audience.banner)
    if not lab.run.last_edit:
        has_step(screen, lab.run, lab.run.state.step)  # most panes show the step just taken

    footer_height = footer.draw(screen, lab, audience.hints if audience else None)
    body = screen.part(0, header.HEIGHT, height=height - header.HEIGHT - footer_height)
    if lab.tutor and lab.tutor.page.text:
        header.draw_title(screen.row(0), lab.tutor.lesson.title)
        lesson.draw_text(body, lab.tutor.page.text)
    else:
        header.draw(screen, lab)
        if layout:
            layout(body, lab)
        else:
            draw_panes(body, lab, height - header.HEIGHT - footer.usual_height(screen, lab))
    draw_dialog(screen, lab, footer_height)
    screen.mend()
    return screen


def draw_panes(body: Canvas, lab: Lab, usual_height: int) -> None:
    for name, area in areas(body, lab, usual_height).items():
        if area.height >= LEAST_PANE:
            PANES[name](area, lab)
            area.spot("pane", name)


def draw_dialog(screen: Canvas, lab: Lab, footer_height: int) -> None:
    """Draw the topmost dialog that has a box. A prompt has none, since it is in the footer."""
    boxed = [dialog for dialog in lab.dialogs if not isinstance(dialog, Prompt)]
    if not boxed:
        return
    if lab.prompt:
        area = screen.part(0, 1, height=screen.height - 1 - footer_height)
    else:
        area = screen.part(0, 1)
        screen.row(screen.height - 1).clear("base")  # the dialog has its own hints
    match boxed[-1]:
        case Menu() as menu:
            draw_menu(area, menu)
        case Form() as form:
            draw_form(area, form)
        case Notice() as notice:
            draw_notice(area, notice)
