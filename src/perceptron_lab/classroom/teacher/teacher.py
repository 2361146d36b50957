"""The teacher's keys and banner, added to their lab."""

from functools import partial

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.display import Size
from perceptron_lab.classroom.room import Room
from perceptron_lab.classroom.teacher import overview
from perceptron_lab.classroom.teacher.asking import Asking
from perceptron_lab.classroom.teacher.invitation import Invitation
from perceptron_lab.classroom.teacher.own_questions import open_question_menu
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import count
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Notice
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.ui.panes import lesson
from perceptron_lab.ui.screen import frame_for_window

# The bar of keys. The lab's own keys go at the {}, and what does not fit is cut from the end.
HINTS = "`J` join  `P` `Q` ask  `W` who  `C` call back  {}"
HINTS_IN_LESSON = "`P` `Q` ask  {}  `W` who  `C` call back"
HINTS_IN_PANE = "{}"
FULL_WIDTH = 10**6  # of a dialog, which is cut to fit the window


class Teacher:
    """Turns a lab into the teacher's. It needs no terminal."""

    def __init__(self, room: Room, invitation: Invitation) -> None:
        self.room = room
        self.lecture = room.lecture
        self.invitation = invitation
        self.asking = Asking(room)
        lab = self.lecture.lab
        ask_own = partial(open_question_menu, self.asking)
        lab.keys += [
            Key(("J",), "Class", "Show how to join, large", self.show_poster),
            Key(("P",), "Class", "Ask about this page or step", self.asking.ask),
            Key(("Q",), "Class", "Ask a question of your own", ask_own),
            Key(("W",), "Class", "See how the class is doing", partial(overview.show, room)),
            Key(("C",), "Class", "Call everyone back", self.call_back),
        ]
        if self.lecture.poll:
            self.asking.resume_after_crash(lab)
        lab.watchers.append(self.lab_changed)
        lab.quit_warning = self.quit_warning
        lab.message = with_keys(f"{self.welcome()} ") + (lab.message or lesson.notes(lab))
        self.lab_changed(lab)

    def welcome(self) -> str:
        if poll := self.lecture.poll:
            answers = count(len(poll.votes), "answer")
            return f"The class goes on. The vote has been closed, with {answers} kept."
        if seats := len(self.room.seats):
            return f"The class goes on, with its code and {count(seats, 'seat')} kept."
        return self.invitation.caution or "`J` shows how to join, and this machine's fingerprint."

    def quit_warning(self) -> str:
        present = len(self.room.present)
        return f"That ends the class for {count(present, 'student')}." if present else ""

    def banner(self) -> Line:
        """The counts of students, and then the command to join or a fault."""
        record, store = self.lecture.record, self.lecture.store
        on_their_own = self.room.on_their_own
        following = len(self.room.present) - len(on_their_own)
        dot = (" · ", "faint")
        line = [(f"{following} following", "text"), dot]
        line += [(f"{len(on_their_own)} on their own", "text"), dot]
        if stuck := sum(seat.is_stuck for seat in on_their_own):
            line += [(f"{stuck} stuck", "wrong"), dot]
        if record and record.fault:
            return [*line, (record.fault, "wrong")]
        if store.fault:
            return [*line, (f"A crash would lose the copies: {store.fault}", "wrong")]
        return [*line, (self.invitation.command, "key")]

    def lab_changed(self, lab: Lab) -> None:
        self.lecture.handouts.remember_lesson()
        self.asking.lab_changed(lab)
        self.stop_watching_if_over(lab)
        lab.banner = self.banner()
        if self.asking.hints:
            lab.hints = self.asking.hints
        elif lab.viewing.focus:
            lab.hints = HINTS_IN_PANE
        else:
            lab.hints = HINTS_IN_LESSON if lab.tutor else HINTS

    def stop_watching_if_over(self, lab: Lab) -> None:
        """The teacher may have closed a student's copy, or its student may have given it up."""
        dialog = overview.watching_dialog(lab)
        if self.lecture.watched_copy and not dialog:
            self.lecture.watch(None)
        elif dialog and not self.lecture.watched_copy:
            lab.dialogs.remove(dialog)

    def frame_in_place_of(self, usual: Canvas) -> Canvas:
        """What the teacher sees: a student's copy, or the usual frame with any poll under it."""
        lab = self.lecture.lab
        if watched := overview.watched_frame(self.room, lab):
            return watched
        panel = None if lab.dialogs else self.asking.panel()
        if not panel:
            return usual

        def draw_panes(size: Size) -> Canvas:
            return usual if size == lab.size else frame_for_window(lab, *size, lab.style.ascii)

        return frames.with_panel(draw_panes, lab.size, panel)

    def show_poster(self, lab: Lab) -> None:
        poster = partial(self.invitation.poster, is_light=lab.style.light)
        lab.dialogs.append(Notice("Join the class", poster, width=FULL_WIDTH))

    def call_back(self, lab: Lab) -> None:
        away = len(self.room.on_their_own)
        self.room.call_back()
        lab.say(f"{count(away, 'student')} called back." if away else "Everyone is following.")
