"""A frame as a terminal or a browser takes it: only what has changed since the last."""

import json
from typing import Any

import numpy as np

from perceptron_lab.classroom.display import Buttons
from perceptron_lab.ui.cells.canvas import SPACE, Canvas
from perceptron_lab.ui.cells.terminal_style import Cells, TerminalStyle, pens
from perceptron_lab.ui.cells.wire import Wire, as_text


def change(old: Canvas | None, new: Canvas, style: TerminalStyle, is_browser: bool) -> str:
    if is_browser:
        return changed_rows(old, new, style)
    wire = Wire()
    wire.last = (style, *style.cells(old)) if old else None
    return wire.update(new, style)


def message(kind: str, **content: Any) -> str:
    """For a browser. page/page.js has a function for each kind."""
    return json.dumps({"kind": kind, **content}, ensure_ascii=False, separators=(",", ":"))


def buttons_message(buttons: Buttons) -> str:
    return message("buttons", **buttons._asdict())


def changed_rows(old: Canvas | None, new: Canvas, style: TerminalStyle) -> str:
    chars, numbers = style.cells(new)
    differs = np.ones(chars.shape, bool)
    if old and old.chars.shape == chars.shape:
        old_chars, old_numbers = style.cells(old)
        differs = (chars != old_chars) | (numbers != old_numbers)
    # A space needs only its ground, so it can go on with the pen before it.
    goes_on = (chars == SPACE) & (np.diff(new.grounds.astype(int), prepend=-1) == 0)
    firsts = np.maximum.accumulate(np.where(goes_on, 0, np.arange(new.width)), axis=1)
    numbers = np.take_along_axis(numbers, firsts, axis=1)
    rows = {y: runs(chars[y], numbers[y]) for y in np.flatnonzero(differs.any(axis=1)).tolist()}
    size = new.width, new.height
    return message("frame", size=size, light=style.light, rows=rows) if rows else ""


def runs(chars: Cells, numbers: Cells) -> list[tuple[int, str]]:
    """The number of a pen, and the text that is written with it."""
    text, starts = as_text(chars), [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist()]
    pieces = (text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
    return list(zip(numbers[starts].tolist(), pieces, strict=True))


def pens_as_css() -> str:
    """A browser gets the colours of a true-colour terminal."""
    rules = []
    for theme in "dark", "light":
        is_light = theme == "light"
        for number, pen in enumerate(pens(TerminalStyle(light=is_light))):
            colour, ground = pen.colour.get_truecolor().hex, pen.ground.get_truecolor().hex
            weight = "bold" if pen.bold else "normal"
            look = f"color:{colour};background:{ground};font-weight:{weight}"
            rules.append(f".{theme} .p{number}{{{look}}}\n")
    return "".join(rules)
