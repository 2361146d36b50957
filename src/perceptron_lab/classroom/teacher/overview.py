"""How the class is doing on its copies: who is where, who is stuck, and on what."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from math import ceil

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.copies.copy import NotDrawnYet
from perceptron_lab.classroom.frames import Panel
from perceptron_lab.classroom.lecture import Lecture
from perceptron_lab.classroom.polls.poll import normalised
from perceptron_lab.classroom.room import Room
from perceptron_lab.classroom.seat import Seat
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import count
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Notice
from perceptron_lab.ui.lab import Lab

BAR_CELLS = 10  # for a page that everyone is on
WRONG_ANSWERS_SHOWN = 2  # for each page
LONGEST_TITLE, LONGEST_ANSWER = 50, 16  # characters


def show(room: Room, lab: Lab) -> None:
    """List the students, with those who are stuck first. The rows then stay where they are."""
    listed = dict.fromkeys(sorted(room.seats.values(), key=lambda s: (not s.is_stuck, s.number)))

    def items() -> list[Item]:
        listed.update(dict.fromkeys(room.seats.values()))  # newcomers go at the end
        found = [
            Item(seat.label, partial(watch, room.lecture, lab, seat), status(seat), stays=True)
            for seat in listed
            if seat.snapshot
        ]
        return found or [Item("Nobody has a copy now.", lambda: None)]

    title, hints = "How the class is doing", "`↑↓` move  `enter` look at this copy  `esc` close"
    lab.stop()
    lab.dialogs.append(Menu(title, items, 0, partial(summary, room), hints, width=100))


def status(seat: Seat) -> Line:
    """What the list says of a student who has a copy."""
    snapshot, progress = seat.snapshot, seat.progress
    assert snapshot
    if progress.place:
        line = [(f"page {progress.place.page + 1}", "text")]
    else:
        line = [(f"step {snapshot.position.step:,}", "text")]
        if snapshot.finished:
            line.append(("  lesson finished", "right"))
    if seat.is_stuck:
        minutes = int(progress.seconds_on_page) // 60
        line.append((f"  stuck: {progress.wrong_on_page} wrong, {minutes} min", "wrong"))
    if not seat.link:
        line.append(("  away", "dim"))
    elif not seat.is_on_own:
        line.append(("  following", "dim"))
    return line


def summary(room: Room, area: Canvas) -> list[Line]:
    """The lesson that most students are on, with a line for each page that matters."""
    snapshots = [seat.snapshot for seat in room.seats.values() if seat.snapshot]
    started = Counter(snapshot.place.title for snapshot in snapshots if snapshot.place)
    finished = Counter(title for snapshot in snapshots for title in snapshot.finished)
    if not (started or finished):
        return [[("Nobody is doing a lesson on a copy.", "dim")]]
    ((title, _),) = (started + finished).most_common(1)

    on_page, stuck = Counter[int](), Counter[int]()
    for seat in room.present:
        place = seat.progress.place
        if place and place.title == title:
            on_page[place.page] += 1
            stuck[place.page] += seat.is_stuck
    wrong = wrong_answers_by_page(room.seats.values(), title)

    heading = area.cut(title, LONGEST_TITLE)
    lines: list[Line] = [[(heading, "strong"), (f"  {finished[title]} finished", "right")]]
    for page in sorted({*on_page, *wrong}):
        bar = "█" * ceil(BAR_CELLS * on_page[page] / max(on_page.total(), 1))
        stuck_words = f"{stuck[page]} stuck" if stuck[page] else ""
        said = ", ".join(
            f"“{area.cut(answer, LONGEST_ANSWER)}” by {students}"
            for answer, students in wrong[page].most_common(WRONG_ANSWERS_SHOWN)
        )
        lines.append(
            [
                (f"page {page + 1:<3}", "dim"),
                (f"{bar:{BAR_CELLS}} {on_page[page]:>3}", "changed"),
                (f"{stuck_words:>10}", "wrong"),
                (f"  wrong: {said}" if said else "", "text"),
            ]
        )
    return lines


def wrong_answers_by_page(seats: Iterable[Seat], title: str) -> defaultdict[int, Counter[str]]:
    """For each page of a lesson, how many students gave each wrong answer."""
    by_page: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for seat in seats:
        in_lesson = (wrong for wrong in seat.progress.wrong_answers if wrong.title == title)
        for page, answer in {(wrong.page, normalised(wrong.typed)) for wrong in in_lesson}:
            by_page[page][answer] += 1
    return by_page


# Looking at one student's copy.


@dataclass(eq=False)
class Watching(Notice):
    """Takes the teacher's keys while a copy fills their screen. It shows only while that opens."""

    lecture: Lecture | None = None

    def press(self, key: str) -> Callable[[], None] | None:
        lecture = self.lecture
        assert lecture
        if key == "s":
            lecture.watch(lecture.watched_copy, is_public=not lecture.broadcast.shown_copy)
        closes = key in ("escape", "q", "enter")
        return (lambda: None) if closes else None


def watching_dialog(lab: Lab) -> Watching | None:
    return next((dialog for dialog in lab.dialogs if isinstance(dialog, Watching)), None)


def watch(lecture: Lecture, lab: Lab, seat: Seat) -> None:
    if not seat.copy:
        raise InputError("That copy has gone.")
    if lecture.poll:
        raise InputError("Put the tally away first: close this, and press esc.")
    lab.dialogs.append(Watching(seat.label, lambda _: [[("Opening…", "dim")]], 40, lecture=lecture))
    lecture.watch(seat.copy)


def watched_frame(room: Room, lab: Lab) -> Canvas | None:
    """The copy that the teacher is looking at, once it has been drawn."""
    copy = room.lecture.watched_copy
    if not copy:
        return None
    if room.lecture.broadcast.shown_copy:
        followers = count(len(room.present) - len(room.on_their_own), "follower")
        text, hints = f"Showing this copy to {followers}.", "`s` stop showing it  `esc` back"
    else:
        label = next(seat.label for seat in room.seats.values() if seat.copy is copy)
        text, hints = f"{label}: you alone see this copy.", "`s` show it to all  `esc` back"
    draw_panes = partial(copy.mirror, ascii=lab.style.ascii, hints=hints)
    try:
        return frames.with_panel(draw_panes, lab.size, Panel.of([(text, "changed")]))
    except NotDrawnYet:
        return None
