"""Menus, forms and notices, drawn over the panes."""

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import FILLER, spelt, with_keys
from perceptron_lab.ui.cells.palette import INK
from perceptron_lab.ui.dialogs.dialog import Field, Form, Menu, Notice, Typing

TALLEST_FIELD = 3  # lines


def box_width(screen: Canvas, wanted: int) -> int:
    """A box that would stand right beside the panes' own borders covers them instead."""
    return wanted if wanted < screen.width - 2 else screen.width


def text_area(screen: Canvas, width: int) -> Canvas:
    """Return an area as wide as the text of a dialog will be."""
    return screen.part(0, 0, box_width(screen, width) - 4)


def opened(screen: Canvas, title: str, width: int, lines: int, hints: str) -> Box:
    width = box_width(screen, width)
    height = min(lines + 2, screen.height)
    screen.inks[:] = INK["faint"]
    area = screen.part((screen.width - width) // 2, (screen.height - height) // 2, width, height)
    area.clear("dialog")
    box = Box(area, area.cut(title, width - 8), focused=True)
    box.label(box.bottom, with_keys(hints, "dim"))
    return box


def draw_notice(screen: Canvas, notice: Notice) -> None:
    lines = notice.text(text_area(screen, notice.width))
    hidden = max(len(lines) + 2 - screen.height, 0)
    top = min(notice.top, hidden)
    hints = "`↑↓` scroll  `esc` close" if hidden else "`esc` close"
    box = opened(screen, notice.title, notice.width, len(lines), hints)
    box.inner.write_lines(1, 0, lines[top:])
    box.inner.spot("hidden lines", hidden)
    if top < hidden:
        box.label(box.top, [(f"↓ {hidden - top} more lines", "dim")])


def draw_typing(area: Canvas, typing: Typing, ink: str, has_caret: bool = True) -> None:
    """The part of the text that holds the caret. An offer is shown as selected."""
    shown, width = typing.text.replace("\t", " "), max(area.width - 1, 1)
    text = spelt(shown, area.ascii)
    at = len(spelt(shown[: typing.caret], area.ascii)) if has_caret else 0
    first = max(at - width * area.height + 1, 0)
    start = 0 if typing.caret is None else at - first
    end = max(at - first, start + 1) if has_caret else 0
    for y in range(area.height):
        area.write(0, y, [(text[first + y * width :][:width].replace(FILLER, ""), ink)])
        left, right = (min(max(place - y * width, 0), width) for place in (start, end))
        area.part(left, y, right - left, 1).tint("chosen")


def draw_field(area: Canvas, field: Field, label_width: int, is_current: bool) -> None:
    area.tint("row" if is_current else "dialog")
    area.part(0, 0, label_width).write_right(0, [(field.label, "key" if is_current else "dim")], 1)
    text = area.part(label_width, 0)
    if field.choices:
        text.write(
            0, 0, [(field.text, field.ink), ("   ←→ changes it" if is_current else "", "dim")]
        )
    else:
        draw_typing(text, field, field.ink, is_current)
    if not field.text:
        text.write(0, 0, [(field.blank, "faint")])


def draw_form(screen: Canvas, form: Form) -> None:
    fields, area = form.fields, text_area(screen, form.width)
    notes = area.wrap([(form.error, "wrong")]) if form.error else form.notes(area)
    beneath = max(len(notes), form.note_lines) + 1
    labels = max(area.length(field.label) for field in fields) + 2
    heights = [
        min(area.length(f.text) // max(area.width - labels + 1, 1) + 1, TALLEST_FIELD)
        for f in fields
    ]
    box = opened(screen, form.title, form.width, sum(heights) + beneath, form.hints)
    inner = box.inner
    room = min(
        sum(heights), max(inner.height - beneath, inner.height // 2, min(inner.height - 4, 9))
    )
    top, y = form.at, 0
    while top and (
        sum(heights[top - 1 : form.at + 1]) <= room * 2 // 3 or sum(heights[top - 1 :]) <= room
    ):
        top -= 1
    for k in range(top, len(fields)):
        if y >= room:
            break
        line = inner.part(0, y, height=min(heights[k], room - y))
        draw_field(line, fields[k], labels, k == form.at)
        line.spot("field", k)
        y += heights[k]
    if len(notes) > (left := inner.height - room - 1):
        notes = [*notes[: left - 1], [("…", "dim")]]
    inner.write_lines(1, room + 1, notes)
    if room < sum(heights):
        box.label(box.top, [(f"line {form.at + 1} of {len(fields)}", "dim")])


def draw_menu(screen: Canvas, menu: Menu) -> None:
    items, area = menu.items(), text_area(screen, menu.width)
    at = min(menu.at, len(items) - 1)
    above: list[Line] = [*menu.above(area), []] if menu.above else []
    below = area.wrap([(menu.error, "wrong") if menu.error else (items[at].about, "dim")])
    longest = max(area.length(item.about) for item in items)
    spare = max(len(below), 1 + (longest > area.width)) + 1 if menu.error or longest else 0
    box = opened(screen, menu.title, menu.width, len(above) + len(items) + spare, menu.hints)
    inner = box.inner
    above = above[: max(inner.height - spare - min(len(items), 5), 0)]
    rows = max(inner.height - len(above) - spare, 1)
    top = max(min(at - rows // 2, len(items) - rows), 0)
    shown = items[top : top + rows]
    labels = max(inner.length(item.label) for item in (shown if len(items) > 99 else items))
    details = max(inner.length(item.detail) for item in shown)
    labels = min(labels, max(inner.width - details - 7, inner.width // 2))
    keyed = any(item.key for item in items)
    inner.write_lines(1, 0, above)
    for k, item in enumerate(shown, top):
        row = inner.row(len(above) + k - top)
        x = row.write(
            0, 0, [(" ▶ " if k == at else "   ", "key"), (f"{item.key:2}" if keyed else "", "key")]
        )
        row.write(x, 0, [(row.cut(item.label, labels), "strong" if k == at else "text")])
        row.write(x + labels + 2, 0, item.detail)
        row.spot("item", k)
        if k == at:
            row.tint("chosen")
    if spare:
        inner.write_lines(1, len(above) + rows + 1, below)
    if rows < len(items):
        box.label(
            box.top,
            [
                (f"{at + 1} of {len(items)}", "dim"),
                (" ↓" if top + rows < len(items) else "", "key"),
            ],
        )
