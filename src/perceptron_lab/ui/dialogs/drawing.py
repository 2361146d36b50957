"""Menus, forms and notices, drawn over the panes."""

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import FILLER, in_cells, width_of, with_keys
from perceptron_lab.ui.cells.palette import INK
from perceptron_lab.ui.dialogs.dialog import Field, Form, Item, Menu, Notice, Typing

TALLEST_FIELD = 3  # lines
LONG_MENU = 100  # items, from which only those on show are measured


def box_width(screen: Canvas, wanted: int) -> int:
    """Return a box's width. One that would stand right beside the panes' borders covers them."""
    return wanted if wanted < screen.width - 2 else screen.width


def text_area(screen: Canvas, width: int) -> Canvas:
    """Return an area as wide as the text of a dialog will be."""
    return screen.part(0, 0, box_width(screen, width) - 4)


def open_box(screen: Canvas, title: str, width: int, lines: int, hints: str) -> Box:
    """Dim the screen, and draw an empty box in its middle with room for so many lines."""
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
    box = open_box(screen, notice.title, notice.width, len(lines), hints)
    box.inner.write_lines(1, 0, lines[top:])
    box.inner.spot("hidden lines", hidden)
    if top < hidden:
        box.label(box.top, [(f"↓ {hidden - top} more lines", "dim")])


def draw_typing(area: Canvas, typing: Typing, ink: str, has_caret: bool = True) -> None:
    """Draw the part of the text that holds the caret. An offer is shown as selected."""
    width = max(area.width - 1, 1)
    shown = typing.text.replace("\t", " ")
    cells = in_cells(shown, area.ascii)
    caret = width_of(shown[: typing.caret], area.ascii) if has_caret else 0
    first = max(caret - width * area.height + 1, 0)  # the cells before this are scrolled away
    selection_start = 0 if typing.caret is None else caret - first
    selection_end = max(caret - first, selection_start + 1) if has_caret else 0
    for y in range(area.height):
        offset = y * width
        area.write(0, y, [(cells[first + offset :][:width].replace(FILLER, ""), ink)])
        left = min(max(selection_start - offset, 0), width)
        right = min(max(selection_end - offset, 0), width)
        area.part(left, y, right - left, 1).tint("chosen")


def draw_field(area: Canvas, field: Field, label_width: int, is_current: bool) -> None:
    area.tint("row" if is_current else "dialog")
    area.part(0, 0, label_width).write_right(0, [(field.label, "key" if is_current else "dim")], 1)
    text = area.part(label_width, 0)
    if field.choices:
        hint = "   ←→ changes it" if is_current else ""
        text.write(0, 0, [(field.text, field.ink), (hint, "dim")])
    else:
        draw_typing(text, field, field.ink, is_current)
    if not field.text:
        text.write(0, 0, [(field.blank, "faint")])


def first_field_shown(heights: list[int], current: int, room: int) -> int:
    """Scroll so that the current field is in the top two thirds, unless the form ends sooner."""
    top = current
    while top > 0:
        keeps_current_high = sum(heights[top - 1 : current + 1]) <= room * 2 // 3
        shows_the_rest = sum(heights[top - 1 :]) <= room
        if not (keeps_current_high or shows_the_rest):
            break
        top -= 1
    return top


def draw_form(screen: Canvas, form: Form) -> None:
    fields = form.fields
    area = text_area(screen, form.width)
    notes = area.wrap([(form.error, "wrong")]) if form.error else form.notes(area)
    notes_height = max(len(notes), form.note_lines) + 1
    label_width = max(area.length(field.label) for field in fields) + 2
    text_width = max(area.width - label_width + 1, 1)
    heights = [min(area.length(field.text) // text_width + 1, TALLEST_FIELD) for field in fields]
    box = open_box(screen, form.title, form.width, sum(heights) + notes_height, form.hints)
    inner = box.inner

    # On a short screen the notes give way, so that the fields keep half of it or nine lines.
    least_room = max(inner.height // 2, min(inner.height - 4, 9))
    room = min(sum(heights), max(inner.height - notes_height, least_room))
    y = 0
    for k in range(first_field_shown(heights, form.at, room), len(fields)):
        if y >= room:
            break
        line = inner.part(0, y, height=min(heights[k], room - y))
        draw_field(line, fields[k], label_width, k == form.at)
        line.spot("field", k)
        y += heights[k]
    lines_left = inner.height - room - 1
    if len(notes) > lines_left:
        notes = [*notes[: lines_left - 1], [("…", "dim")]]
    inner.write_lines(1, room + 1, notes)
    if room < sum(heights):
        box.label(box.top, [(f"line {form.at + 1} of {len(fields)}", "dim")])


def draw_menu(screen: Canvas, menu: Menu) -> None:
    """Draw the text above, as many items as fit, and then what the selected one is about."""
    items = menu.items()
    area = text_area(screen, menu.width)
    at = min(menu.at, len(items) - 1)
    above: list[Line] = [*menu.above(area), []] if menu.above else []
    below = area.wrap([(menu.error, "wrong") if menu.error else (items[at].about, "dim")])
    longest_about = max(area.length(item.about) for item in items)
    below_height = 0  # the same for every item, so that the menu holds still
    if menu.error or longest_about:
        below_height = 1 + max(len(below), 2 if longest_about > area.width else 1)
    height = len(above) + len(items) + below_height
    box = open_box(screen, menu.title, menu.width, height, menu.hints)
    inner = box.inner

    above = above[: max(inner.height - below_height - min(len(items), 5), 0)]
    rows = max(inner.height - len(above) - below_height, 1)
    top = max(min(at - rows // 2, len(items) - rows), 0)
    inner.write_lines(1, 0, above)
    draw_items(inner.part(0, len(above), height=rows), items, top, at)
    if below_height:
        inner.write_lines(1, len(above) + rows + 1, below)
    if rows < len(items):
        more = " ↓" if top + rows < len(items) else ""
        box.label(box.top, [(f"{at + 1} of {len(items)}", "dim"), (more, "key")])


def draw_items(area: Canvas, items: list[Item], top: int, selected: int) -> None:
    shown = items[top : top + area.height]
    if not shown:
        return
    measured = shown if len(items) >= LONG_MENU else items
    label_width = max(area.length(item.label) for item in measured)
    detail_width = max(area.length(item.detail) for item in shown)
    label_width = min(label_width, max(area.width - detail_width - 7, area.width // 2))
    has_keys = any(item.key for item in items)
    for k, item in enumerate(shown, top):
        row = area.row(k - top)
        pointer = " ▶ " if k == selected else "   "
        x = row.write(0, 0, [(pointer + (f"{item.key:2}" if has_keys else ""), "key")])
        row.write(x, 0, [(row.cut(item.label, label_width), "strong" if k == selected else "text")])
        row.write(x + label_width + 2, 0, item.detail)
        row.spot("item", k)
        if k == selected:
            row.tint("chosen")
