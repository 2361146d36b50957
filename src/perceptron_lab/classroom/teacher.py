"""The teacher's keys and banner, added to their lab."""

from functools import partial

from perceptron_lab.classroom import frames, overview
from perceptron_lab.classroom.asking import Asking
from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.room import Room
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import count
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Notice
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.ui.panes import lesson
from perceptron_lab.ui.screen import compose

ASK, OTHERS = "`P` `Q` ask", "`W` who  `C` call back"


class Teacher:
    def __init__(self, room: Room, invitation: Invitation) -> None:
        self.room, self.invitation, lab = room, invitation, room.lab
        self.asking = asking = Asking(room)
        lab.keys += [
            Key(("J",), "Class", "Show how to join, large", self.show_poster),
            Key(("P",), "Class", "Ask about this page or step", asking.ask),
            Key(("Q",), "Class", "Ask a question of your own", asking.ask_own),
            Key(
                ("W",), "Class", "See how the class is doing", partial(overview.open_overview, room)
            ),
            Key(("C",), "Class", "Call everyone back", self.call_back),
        ]
        lab.watchers.append(self.watch)
        lab.quit_warning = self.quit_warning
        welcome = invitation.caution or "`J` shows how to join, and this machine's fingerprint."
        if room.seats:
            welcome = f"The class goes on, with its code and {count(len(room.seats), 'seat')} kept."
        lab.message = with_keys(f"{welcome} ") + (lab.message or lesson.notes(lab))
        self.watch(lab)

    def quit_warning(self) -> str:
        if not (present := len(self.room.present)):
            return ""
        return f"That ends the class for {count(present, 'student')}."

    def banner(self) -> Line:
        room, dot = self.room, (" · ", "faint")
        own = room.on_their_own
        line = [(f"{len(room.present) - len(own)} following", "text"), dot]
        line += [(f"{len(own)} on their own", "text"), dot]
        if stuck := sum(map(overview.is_stuck, own)):
            line += [(f"{stuck} stuck", "wrong"), dot]
        if room.record and room.record.fault:
            return [*line, (room.record.fault, "wrong")]
        if room.store.fault:
            return [*line, (f"A crash would lose the copies: {room.store.fault}", "wrong")]
        return [*line, (self.invitation.command, "key")]

    def watch(self, lab: Lab) -> None:
        self.room.note_lesson()
        self.asking.watch(lab)
        self.stop_looking_if_over(lab)
        lab.banner = self.banner()
        usual = f"{ASK}  {{}}  {OTHERS}" if lab.tutor else f"`J` join  {ASK}  {OTHERS}  {{}}"
        usual = "{}" if lab.viewing.focus else usual
        lab.hints = self.asking.hints or usual

    def stop_looking_if_over(self, lab: Lab) -> None:
        """The teacher may have closed the copy, or its student may have given it up."""
        looking = [dialog for dialog in lab.dialogs if isinstance(dialog, overview.Looking)]
        if self.room.watched and not looking:
            self.room.watch(None)
        elif looking and not self.room.watched:
            lab.dialogs.remove(looking[0])

    def frame_in_place_of(self, usual: Canvas) -> Canvas:
        """With a question under the panes, or a student's copy instead of them."""
        lab = self.room.lab
        if watched := overview.watched_frame(self.room, lab):
            return watched
        if lab.dialogs or not (panel := self.asking.panel()):
            return usual

        def panes_at(size: tuple[int, int]) -> Canvas:
            return usual if size == lab.size else compose(lab, *size, lab.style.ascii)

        return frames.with_panel(panes_at, lab.size, panel)

    def show_poster(self, lab: Lab) -> None:
        poster = partial(self.invitation.poster, is_light=lab.style.light)
        lab.dialogs.append(Notice("Join the class", poster, width=10**6))

    def call_back(self, lab: Lab) -> None:
        away = len(self.room.on_their_own)
        self.room.call_back()
        lab.say(f"{count(away, 'student')} called back." if away else "Everyone is following.")
