"""A student's own copy of the app, in a process of its own. None of its keys opens a file."""

import asyncio
import os
import pickle
import socket
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from textual import events
from textual.message import Message

from perceptron_lab.classroom import messages, taking_home, terminal
from perceptron_lab.classroom.confinement import ThrottledPacer, confine
from perceptron_lab.classroom.handout import Handout, position_in
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.messages import FromCopy, ToCopy
from perceptron_lab.errors import InputError
from perceptron_lab.ui import controls
from perceptron_lab.ui.actions.switching import show_other_data
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Item, Menu, confirmation
from perceptron_lab.ui.events import deliver
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.ui.lettering import with_keys
from perceptron_lab.ui.look import TerminalStyle
from perceptron_lab.ui.wire import Wire

FAULT, NO_MEMORY = 70, 71  # exit statuses
BANNER = "Your own copy. `t` returns to the teacher; `S` takes it home."
BACKING_UP = 0.3  # seconds from a change until the server has it
FLOODED = "That was too much input at once, so it was ignored."


class OwnCopy:
    def __init__(self, stream: asyncio.StreamWriter, limits: Limits, first: Handout) -> None:
        self.stream, self.lab = stream, controls.new_lab(first.opened.experiment, TerminalStyle())
        self.lab.keys += [
            Key(("t",), "Class", "Return to the teacher", self.go_back),
            Key(("S",), "Class", "Take the experiment home", self.take_home),
            Key(("U",), "Class", "Unicode or ASCII", switch_letters),
        ]
        self.pacer, self.wire = ThrottledPacer(self.lab, self.show, limits), Wire()
        self.keyboard = terminal.Keyboard(self.handle)
        self.resting = self.held = self.printing = False
        self.backed_up: object = None  # the changed experiment that the server holds
        self.backing_up: asyncio.TimerHandle | None = None
        self.adopt(first)
        self.lab.watchers.append(self.watch)

    @property
    def changed_experiment(self) -> object:
        lab = self.lab
        is_changed = lab.saving.unsaved or lab.run.experiment is not lab.saving.as_saved
        return lab.run.experiment if is_changed else None

    def watch(self, lab: Lab) -> None:
        if self.changed_experiment is not self.backed_up and not self.backing_up:
            self.backing_up = asyncio.get_running_loop().call_later(BACKING_UP, self.back_up)

    def back_up(self) -> None:
        """The server holds the work too, so that it outlives this process and the link."""
        self.backed_up, self.backing_up = self.changed_experiment, None
        try:
            self.tell(FromCopy.WORK, taking_home.text_of(self.lab) if self.backed_up else "")
        except InputError as error:
            self.lab.refuse(error)

    def restore(self, text: str) -> None:
        self.lab.stop()
        going = show_other_data(self.lab, position_in(text))
        self.lab.saving.as_saved = None
        self.lab.start(going, "seeking")
        self.lab.say("Your changes are back.")

    def adopt(self, handout: Handout) -> None:
        handout.open_in(self.lab)
        self.handed = self.work_so_far()

    def work_so_far(self) -> tuple[object, ...]:
        """Whatever a fresh copy would lose, other than the position."""
        lab, tutor = self.lab, self.lab.tutor
        page = tutor and (tutor.lesson.title, tutor.at)
        return lab.run.experiment, page, lab.quiz.score.asked, len(lab.progress.finished)

    def tell(self, kind: FromCopy, text: str = "") -> int:
        messages.write(self.stream, kind, body := text.encode())
        return len(body)

    def show(self, frame: Canvas) -> int:
        if self.resting or self.held or self.printing:
            return 0
        return self.tell(FromCopy.OUTPUT, self.wire.update(frame, self.lab.style))

    def hear(self, kind: int, body: bytes) -> None:
        lab = self.lab
        match kind:
            case ToCopy.KEYS:
                return self.keyboard.feed(body.decode())
            case ToCopy.SHOW:
                self.resume(*pickle.loads(body))
            case ToCopy.RESTORE:
                self.restore(body.decode())
            case ToCopy.FLOODED:
                self.keyboard.forget()
                lab.message = [(FLOODED, "wrong")]
            case ToCopy.SIZE:
                controls.resize(lab, *map(int, body.split()))
                self.wire.last = None
            case ToCopy.NEWS:
                lab.banner = with_keys(body.decode(), "changed") if body else with_keys(BANNER)
            case ToCopy.HOLD:
                self.held = True
                return None
            case ToCopy.GO_ON:  # not a sign that anyone is watching
                self.held, lab.frame = False, None
                return self.pacer.schedule(0)
            case ToCopy.REST:
                return self.rest()
            case ToCopy.PART:
                return self.leave()
        lab.changed()
        return self.pacer.wake()

    def resume(self, look: TerminalStyle, handout: Handout | None) -> None:
        lab = self.lab
        self.resting = self.held = self.printing = False
        lab.style, self.wire.last = look, None
        self.keyboard.forget()
        if handout and self.work_so_far() == self.handed:
            self.adopt(handout)
        elif handout:
            # No single key loses the copy: any of them may have been meant for the app.
            items = [
                Item("Go on with the copy that you left", lambda: None),
                Item("Lose it, and copy the teacher's afresh", lambda: self.ask_to_adopt(handout)),
            ]
            lab.dialogs = [Menu("Your copy was kept", lambda: items, width=50)]

    def ask_to_adopt(self, handout: Handout) -> None:
        text = "Your changes would be gone for good. To take them home, go back and press S."
        adopt = partial(self.adopt, handout)
        self.lab.dialogs.append(confirmation("Lose your copy?", text, "Lose it", adopt, "Go back"))

    def rest(self) -> None:
        lab = self.lab
        self.resting, lab.dialogs, lab.quiz.question, lab.message = True, [], None, []
        lab.stop()
        self.pacer.stop()
        if self.work_so_far() == self.handed:
            self.back_up()
            self.tell(FromCopy.SPARE)

    def leave(self) -> None:
        self.resting = True
        self.back_up()
        self.tell(FromCopy.LEAVE)

    def handle(self, event: Message) -> None:
        lab, look = self.lab, self.lab.style
        if self.resting:
            return
        if self.printing:
            self.printing = not (isinstance(event, events.Key) and event.key == "enter")
            if not self.printing:
                self.tell(FromCopy.OUTPUT, terminal.ENTER + terminal.MOUSE_ON)
                self.wire.last = lab.frame = None
        elif isinstance(event, events.Key) and event.key == "ctrl+l":
            self.wire.last = lab.frame = None
        else:
            deliver(lab, event)
        if lab.style != look:
            self.tell(FromCopy.LOOK, f"{lab.style.light:d}{lab.style.ascii:d}")
        if lab.closed:
            self.leave()
        elif lab.frame is None and not self.resting:
            self.pacer.wake()

    def go_back(self, lab: Lab) -> None:
        self.resting = True
        self.tell(FromCopy.BACK)

    def take_home(self, lab: Lab) -> None:
        taking_home.offer(lab, lambda text: self.tell(FromCopy.OUTPUT, text), self.print_out)

    def print_out(self, text: str) -> None:
        self.printing = True
        words = terminal.printed(f"{text}Press enter to go back to the app.\n")
        self.tell(FromCopy.OUTPUT, terminal.LEAVE + words)


def switch_letters(lab: Lab) -> None:
    lab.style = replace(lab.style, ascii=not lab.style.ascii)


async def serve(connection: socket.socket, limits: Limits) -> None:
    asyncio.get_running_loop().set_exception_handler(give_up)
    reader, writer = await asyncio.open_connection(sock=connection)
    copy = None
    async for kind, body in messages.read(reader):
        if copy:
            copy.hear(kind, body)
        else:
            look, handout = pickle.loads(body)
            copy = OwnCopy(writer, limits, handout)
            copy.resume(look, None)


def give_up(_: object, context: dict[str, Any]) -> NoReturn:
    """The server puts it in words. No traceback goes anywhere, since it would hold paths."""
    os._exit(NO_MEMORY if isinstance(context.get("exception"), MemoryError) else FAULT)


def main(connection: socket.socket, limits: Limits) -> None:
    try:
        confine(limits)
        asyncio.run(serve(connection, limits))
    except Exception as error:
        give_up(None, {"exception": error})
    os._exit(0)
