"""Lays out the panes. The whole screen is a function of a lab and a size."""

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

SMALLEST = (60, 20)
PANES = {
    "data": data.draw,
    "plot": view.draw,
    "weights": weights.draw,
    "log": log.draw,
    "rule": rule.draw,
}


@dataclass(frozen=True)
class Audience:
    """Someone who only watches. They see the panes, and none of the dialogs or messages."""

    banner: Line
    hints: str


def frame_of(lab: Lab) -> Canvas:
    if lab.frame is None:
        lab.frame = compose(lab, *lab.size, lab.style.ascii)
    return lab.frame


def compose(
    lab: Lab,
    width: int,
    height: int,
    ascii: bool,
    audience: Audience | None = None,
    layout: Callable[[Canvas, Lab], None] | None = None,
) -> Canvas:
    """`layout` draws the body in place of the usual panes, and may do with less room."""
    screen = Canvas.blank(max(width, 1), max(height, 1), ascii)
    if not layout and (width < SMALLEST[0] or height < SMALLEST[1]):
        needs = "This window is {}×{}. Perceptron Lab needs {}×{}.".format(width, height, *SMALLEST)
        screen.write_centred([(f"{needs} Enlarge it, or press q to quit.", "changed")])
        return screen
    own = replace(lab, dialogs=[], message=[], banner=audience.banner) if audience else lab
    usual, below = draw_footer(screen, own, audience)
    body = screen.part(0, 2, height=height - 2 - below)
    if own.tutor and own.tutor.page.text:
        header.draw_title(screen.row(0), own.tutor.lesson.title)
        lesson.draw_text(body, own)
    else:
        header.draw(screen.part(0, 0, height=2), own)
        if layout:
            layout(body, own)
        else:
            draw_panes(body, own, height - 2 - usual)

    prompting = bool(own.dialogs) and isinstance(own.dialogs[-1], Prompt)
    boxed = next((d for d in reversed(own.dialogs) if not isinstance(d, Prompt)), None)
    above = screen.part(0, 1, height=height - 1 - (below if prompting else 0))
    if boxed and not prompting:
        screen.row(height - 1).clear("base")
    if isinstance(boxed, Menu):
        draw_menu(above, boxed)
    elif isinstance(boxed, Form):
        draw_form(above, boxed)
    elif isinstance(boxed, Notice):
        draw_notice(above, boxed)
    screen.mend()
    return screen


def draw_footer(screen: Canvas, lab: Lab, audience: Audience | None) -> tuple[int, int]:
    """Returns the lines that it usually takes, and those that it took."""
    prompt = lab.dialogs[-1] if lab.dialogs and isinstance(lab.dialogs[-1], Prompt) else None
    message = lab.message or ([] if audience else lesson.notes(lab)) or footer.narration(lab)
    if prompt:
        message = [(prompt.error, "wrong")] if prompt.error else prompt.about
    said = screen.wrap(message, 1)[:5] if message or not prompt else []
    text = screen.part(0, 0, min(screen.width, 140))
    task = footer.lesson_lines(text, lab.tutor)[: screen.height // 2 - 2] if lab.tutor else []
    reserved = (4 if screen.width < 110 else 3) if lab.tutor else 0
    said = said[: max(screen.height - 14 - len(task), 1)]
    task += [[]] * (reserved - len(task) - max(len(said) + bool(prompt) - 1, 0))
    taken = len(task) + len(said) + bool(prompt) + bool(lab.banner) + 1
    area = screen.part(0, screen.height - taken)
    area.part(0, 0, height=len(task)).tint("dialog")
    area.write_lines(1, 0, task + said)
    if prompt:
        footer.draw_prompt(area.row(len(task + said)), prompt)
    if lab.banner:
        area.row(taken - 2).tint("row")
        area.row(taken - 2).spot("banner")
        area.write(1, taken - 2, lab.banner)
    bar, label = area.row(taken - 1), ""
    if tutor := lab.tutor:
        name = "Lesson" if tutor.number is None else f"Lesson {tutor.number + 1}"
        name += f": {bar.cut(tutor.lesson.title, 40)}" if screen.width >= 120 else ""
        label = f"{name} · {tutor.at + 1}/{len(tutor.lesson.pages)}"
    if audience or prompt:
        footer.draw_hints(
            bar, audience.hints if audience else prompt.hints if prompt else "", "", label
        )
    else:
        hints = lab.hints.format(footer.hints(lab))
        footer.draw_hints(bar, hints, "" if lab.viewing.focus else footer.ALWAYS, label)
    return reserved + bool(lab.banner) + 2, taken


def draw_panes(body: Canvas, lab: Lab, usual_height: int) -> None:
    for name, area in areas(body, lab, usual_height).items():
        if area.height >= 3:
            PANES[name](area, lab)
            area.spot("pane", name)
