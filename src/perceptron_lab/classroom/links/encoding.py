"""A frame as a terminal or a browser takes it: only what has changed since the last."""

import json
from itertools import pairwise
from typing import Any

import numpy as np

from perceptron_lab.classroom.display import Buttons
from perceptron_lab.ui.cells.canvas import SPACE, Canvas
from perceptron_lab.ui.cells.terminal_style import Cells, TerminalStyle, pens
from perceptron_lab.ui.cells.wire import Wire, as_text


def encode_change(old: Canvas | None, new: Canvas, style: TerminalStyle, is_browser: bool) -> str:
    """The text that turns the old frame into the new one. With no old frame, it draws all."""
    if is_browser:
        return changed_rows(old, new, style)
    wire = Wire()
    wire.last = (style, *style.cells(old)) if old else None
    return wire.update(new, style)


def browser_message(kind: str, **content: Any) -> str:
    """A message as JSON. page/page.js has a function for each kind."""
    return json.dumps({"kind": kind, **content}, ensure_ascii=False, separators=(",", ":"))


def buttons_message(buttons: Buttons) -> str:
    return browser_message("buttons", **buttons._asdict())


def changed_rows(old: Canvas | None, new: Canvas, style: TerminalStyle) -> str:
    """A browser's message with each row that differs, or "" if none does."""
    chars, pen_numbers = style.cells(new)
    differs = np.ones(chars.shape, bool)
    if old and old.chars.shape == chars.shape:
        old_chars, old_pen_numbers = style.cells(old)
        differs = (chars != old_chars) | (pen_numbers != old_pen_numbers)

    # A space shows only its ground, so it can keep the pen before it. That makes for fewer runs.
    has_same_ground = np.diff(new.grounds.astype(int), prepend=-1) == 0
    keeps_pen = (chars == SPACE) & has_same_ground
    pen_columns = np.maximum.accumulate(np.where(keeps_pen, 0, np.arange(new.width)), axis=1)
    pen_numbers = np.take_along_axis(pen_numbers, pen_columns, axis=1)

    changed = np.flatnonzero(differs.any(axis=1)).tolist()
    if not changed:
        return ""
    rows = {y: runs(chars[y], pen_numbers[y]) for y in changed}
    return browser_message("frame", size=(new.width, new.height), light=style.light, rows=rows)


def runs(chars: Cells, pen_numbers: Cells) -> list[tuple[int, str]]:
    """A row as runs, each of which is the number of a pen and the text written with it."""
    text = as_text(chars)
    starts = [0, *(np.flatnonzero(np.diff(pen_numbers)) + 1).tolist()]
    pieces = (text[start:end] for start, end in pairwise([*starts, len(chars)]))
    return list(zip(pen_numbers[starts].tolist(), pieces, strict=True))


def pens_as_css() -> str:
    """A CSS class for each pen in each theme, with the colours of a true-colour terminal."""
    rules = []
    for theme in "dark", "light":
        is_light = theme == "light"
        for number, pen in enumerate(pens(TerminalStyle(light=is_light))):
            colour, ground = pen.colour.get_truecolor().hex, pen.ground.get_truecolor().hex
            weight = "bold" if pen.bold else "normal"
            look = f"color:{colour};background:{ground};font-weight:{weight}"
            rules.append(f".{theme} .p{number}{{{look}}}\n")
    return "".join(rules)
