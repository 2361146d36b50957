"""Menus, forms and notices, drawn over the panes."""

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.dialogs.dialog import Form, Menu, Notice, Typing
from perceptron_lab.ui.lettering import FILLER, spelt, with_keys
from perceptron_lab.ui.palette import INK


def text_area(screen: Canvas, width: int) -> Canvas:
    """As wide as a dialog's text will be."""
    return screen.part(0, 0, min(width, screen.width) - 4)


def opened(screen: Canvas, title: str, width: int, lines: int, hints: str) -> Box:
    width, height = min(width, screen.width), min(lines + 2, screen.height)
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


def draw_typing(area: Canvas, typing: Typing, ink: str = "strong") -> None:
    """The part of the text that holds the caret. An offer is shown as selected."""
    shown = typing.text.replace("\t", " ")
    text, at = spelt(shown, area.ascii), len(spelt(shown[: typing.caret], area.ascii))
    first = max(at - area.width + 2, 0)
    area.write(0, 0, [(text[first : first + area.width - 1].replace(FILLER, ""), ink)])
    start = 0 if typing.caret is None else at - first
    area.part(start, 0, max(at - first - start, 1)).tint("chosen")


def draw_form(screen: Canvas, form: Form) -> None:
    fields, area = form.fields, text_area(screen, form.width)
    notes = area.wrap([(form.error, "wrong")]) if form.error else form.notes(area)
    beneath = max(len(notes), form.note_lines)
    box = opened(screen, form.title, form.width, len(fields) + 1 + beneath, form.hints)
    inner = box.inner
    rows = min(len(fields), max(inner.height - 1 - beneath, inner.height // 2))
    top = max(min(form.at - rows // 2, len(fields) - rows), 0)
    labels = max(inner.length(field.label) for field in fields)
    for k, field in enumerate(fields[top : top + rows], top):
        row, is_current = inner.row(k - top), k == form.at
        row.tint("row" if is_current else "dialog")
        row.part(0, 0, labels + 2).write_right(
            0, [(field.label, "key" if is_current else "dim")], 1
        )
        row.spot("field", k)
        text = row.part(labels + 2, 0, row.width - labels - 3)
        if field.choices:
            arrows = "   ←→ changes it" if is_current else ""
            text.write(0, 0, [(field.text, field.ink), (arrows, "dim")])
        elif is_current:
            draw_typing(text, field, field.ink)
        else:
            text.write(0, 0, [(field.text.replace("\t", " "), field.ink)])
        if not field.text:
            text.write(0, 0, [(field.blank, "faint")])
    inner.write_lines(1, rows + 1, notes)
    if rows < len(fields):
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
