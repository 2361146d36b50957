"""The teacher's keys and banner, added to their lab."""

from dataclasses import replace

from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.question import question_on
from perceptron_lab.classroom.room import Room
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import count
from perceptron_lab.ui.actions import moving
from perceptron_lab.ui.dialogs.dialog import Notice
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.ui.lettering import with_keys

HINTS = "`J` join  `P` ask  `C` call back"
ASKING = "`space` reveal the step  `esc` withdraw the question  `C` call back  `J` join"
HARMLESS = {"J", "C", "T", "?", "q"}  # keys that leave a question as it is


class Teacher:
    def __init__(self, room: Room, invitation: Invitation) -> None:
        self.room, self.invitation, lab = room, invitation, room.lab
        lab.keys += [
            Key(("J",), "Class", "Show how to join, large", self.show_poster),
            Key(("P",), "Class", "Put the next step to the class", self.ask),
            Key(("C",), "Class", "Call everyone back", self.call_back),
        ]
        self.usual_keys = lab.keys
        lab.watchers.append(self.watch)
        lab.quit_warning = self.quit_warning
        welcome = "`J` shows how to join, and this machine's fingerprint."
        lab.message = with_keys(f"{invitation.caution or welcome} ") + lab.message
        self.watch(lab)

    def quit_warning(self) -> str:
        if not (present := len(self.room.students)):
            return ""
        return f"That ends the class for {count(present, 'student')}."

    def banner(self) -> Line:
        room, dot = self.room, (" · ", "faint")
        if room.question:
            return room.question.tally(max(len(room.students), len(room.question.answers)))
        own = len(room.on_their_own)
        counts = [(f"{len(room.students) - own} following", "text"), dot]
        return [*counts, (f"{own} on their own", "text"), dot, (self.invitation.command, "key")]

    def watch(self, lab: Lab) -> None:
        """A question lasts for as long as its step is the one in view."""
        if question := self.room.question:
            step, run = question.step, lab.run
            same = run.segment_of(step.number).setup is step.setup
            if not question.revealed and same and run.state.step == step.number - 1:
                lab.quiz.question = step  # a lesson or a dialog may have uncovered it
            elif not question.revealed:
                self.withdraw(lab)
            elif not (lab.jobs.current and lab.jobs.current.brief) and not (
                same and run.state.step == step.number
            ):
                self.room.put(None)
        lab.banner = self.banner()
        usual = f"{{}}  {HINTS}" if lab.tutor or lab.viewing.focus else f"{HINTS}  {{}}"
        lab.hints = ASKING if self.room.open_question else usual

    def show_poster(self, lab: Lab) -> None:
        lab.dialogs.append(Notice("Join the class", self.invitation.poster, width=10**6))

    def call_back(self, lab: Lab) -> None:
        away = len(self.room.on_their_own)
        self.room.call_back()
        lab.say(f"{count(away, 'student')} called back." if away else "Everyone is following.")

    def ask(self, lab: Lab) -> None:
        lab.stop()
        moving.check_can_step(lab)
        if lab.run.next_edit:
            raise InputError("An edit comes before the next step. Press space to make it.")
        if not (step := lab.run.step(lab.run.state.step + 1)):
            raise InputError("The next step would overflow, so there is nothing to ask.")
        lab.quiz.question, lab.viewing.focus, lab.editor.carried = step, None, None
        lab.keys = [
            Key(("space", "pagedown", "enter", "P"), "Class", "Reveal the step", self.reveal),
            Key(("escape",), "Class", "Withdraw the question", self.withdraw),
            *(
                key if key.names[0] in HARMLESS else replace(key, help="", action=not_now)
                for key in self.usual_keys
            ),
        ]
        self.room.put(question_on(step))

    def reveal(self, lab: Lab) -> None:
        question = self.room.question
        assert question
        self.withdraw(lab)
        moving.step(lab)
        self.room.put(replace(question, revealed=True))

    def withdraw(self, lab: Lab) -> None:
        lab.quiz.question, lab.keys = None, self.usual_keys
        self.room.put(None)


def not_now(lab: Lab) -> None:
    lab.say("The class is answering. `space` reveals the step; `esc` withdraws the question.")
