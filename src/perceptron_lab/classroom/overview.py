"""How the class is doing on its copies: who is where, who is stuck, and on what."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from time import monotonic

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.copying.copy import NotDrawnYet
from perceptron_lab.classroom.frames import Panel
from perceptron_lab.classroom.poll import in_one_form
from perceptron_lab.classroom.room import Room
from perceptron_lab.classroom.seat import Seat
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import count
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Notice
from perceptron_lab.ui.lab import Lab

STUCK_ANSWERS, STUCK_SECONDS = 2, 180  # wrong answers or time, on a page that is not done
BAR, COMMONEST = 10, 2
TITLE = "How the class is doing"


def wrong_answers(seat: Seat) -> int:
    return len(seat.wrong.get((seat.place.title, seat.place.at), ())) if seat.place else 0


def is_stuck(seat: Seat) -> bool:
    if not (seat.link and seat.is_on_own and seat.place) or seat.place.done:
        return False
    return wrong_answers(seat) >= STUCK_ANSWERS or monotonic() - seat.on_page_since > STUCK_SECONDS


def status(seat: Seat) -> Line:
    place, step = seat.place, seat.snapshot.position[1] if seat.snapshot else 0
    line: Line = [(f"page {place.at + 1}" if place else f"step {step:,}", "text")]
    if seat.snapshot and seat.snapshot.finished and not place:
        line.append(("  lesson finished", "right"))
    if is_stuck(seat):
        minutes = int(monotonic() - seat.on_page_since) // 60
        line.append((f"  stuck: {wrong_answers(seat)} wrong, {minutes} min", "wrong"))
    if not (seat.link and seat.is_on_own):
        line.append(("  following" if seat.link else "  away", "dim"))
    return line


def summary(room: Room, area: Canvas) -> list[Line]:
    """Of the lesson that most are on."""
    seats = [seat for seat in room.seats.values() if seat.snapshot]
    titles = Counter(seat.place.title for seat in seats if seat.place)
    titles.update(title for seat in seats if seat.snapshot for title in seat.snapshot.finished)
    if not titles:
        return [[("Nobody is doing a lesson on a copy.", "dim")]]
    title = titles.most_common(1)[0][0]
    places = [
        (s.place.at, is_stuck(s)) for s in seats if s.link and s.place and s.place.title == title
    ]
    on_page, stuck = Counter(at for at, _ in places), Counter(at for at, flag in places if flag)
    wrong = common_wrong_answers(room, title)
    finished = sum(title in seat.snapshot.finished for seat in seats if seat.snapshot)
    lines: list[Line] = [[(area.cut(title, 50), "strong"), (f"  {finished} finished", "right")]]
    for at in sorted({*on_page, *wrong}):
        bar = "█" * ceil(BAR * on_page[at] / max(len(places), 1))
        line: Line = [(f"page {at + 1:<3}", "dim"), (f"{bar:{BAR}} {on_page[at]:>3}", "changed")]
        line.append((f"{f'{stuck[at]} stuck' if stuck[at] else '':>10}", "wrong"))
        commonest = wrong.get(at, Counter()).most_common(COMMONEST)
        said = ", ".join(f"“{area.cut(answer, 16)}” by {n}" for answer, n in commonest)
        lines.append([*line, (f"  wrong: {said}" if said else "", "text")])
    return lines


def common_wrong_answers(room: Room, title: str) -> dict[int, Counter[str]]:
    """For each page, how many students gave each."""
    found: dict[int, Counter[str]] = {}
    for seat in room.seats.values():
        for (lesson, at), attempts in seat.wrong.items():
            if lesson == title:
                found.setdefault(at, Counter()).update({in_one_form(a.typed) for a in attempts})
    return found


def open_overview(room: Room, lab: Lab) -> None:
    """Those who are stuck come first. Rows then stay where they are, under the teacher's eye."""
    order = dict.fromkeys(sorted(room.seats.values(), key=lambda s: (not is_stuck(s), s.number)))

    def items() -> list[Item]:
        order.update(dict.fromkeys(room.seats.values()))
        return [
            Item(seat.label, partial(look_at, room, lab, seat), status(seat), stays=True)
            for seat in order
            if seat.snapshot
        ] or [Item("Nobody has a copy now.", lambda: None)]

    hints = "`↑↓` move  `enter` look at this copy  `esc` close"
    lab.stop()
    lab.dialogs.append(Menu(TITLE, items, 0, partial(summary, room), hints, width=100))


@dataclass(eq=False)
class Looking(Notice):
    """A student's copy, in place of the teacher's whole screen."""

    room: Room | None = None

    def press(self, key: str) -> Callable[[], None] | None:
        assert self.room
        if key == "s":
            self.room.watch(self.room.watched, is_public=not self.room.broadcast.shown_copy)
        return (lambda: None) if key in ("escape", "q", "enter") else None


def look_at(room: Room, lab: Lab, seat: Seat) -> None:
    if not seat.copy:
        raise InputError("That copy has gone.")
    if room.poll:
        raise InputError("Put the tally away first: close this, and press esc.")
    lab.dialogs.append(Looking(seat.label, lambda _: [[("Opening…", "dim")]], 40, room=room))
    room.watch(seat)


def watched_frame(room: Room, lab: Lab) -> Canvas | None:
    if not (seat := room.watched) or not (copy := seat.copy):
        return None
    if room.broadcast.shown_copy:
        followers = count(len(room.present) - len(room.on_their_own), "follower")
        text, keys = f"Showing this copy to {followers}.", "`s` stop showing it  `esc` back"
    else:
        text, keys = f"{seat.label}: you alone see this copy.", "`s` show it to all  `esc` back"
    panel = Panel.of([(text, "changed")])
    try:
        return frames.with_panel(
            lambda size: copy.mirror(size, lab.style.ascii, keys), lab.size, panel
        )
    except NotDrawnYet:
        return None
