"""What a running copy sends to its student: frames, buttons, and the experiment to take home."""

from collections.abc import Callable

from perceptron_lab.classroom.display import Button, Buttons, Display
from perceptron_lab.classroom.links import terminal
from perceptron_lab.classroom.links.encoding import browser_message, buttons_message, encode_change
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui import controls
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.dialogs.dialog import Form, Item, Menu, Prompt
from perceptron_lab.ui.lab import Lab

CLIPBOARD_BYTES = 74_000  # many terminals silently drop more than this

STEPPING = (Button("b", "Back"), Button("space", "Step"), Button("e", "Epoch"))
ARROWS = (Button("up", "↑"), Button("down", "↓"))
CLOSE, VIEW, TEACHER = Button("escape", "Close"), Button("v", "View"), Button("t", "Teacher")


class Output:
    """The student's screen, as their copy knows it."""

    def __init__(self, lab: Lab, send: Callable[[str], None]) -> None:
        self.lab = lab
        self.send = send
        self.display: Display | None = None  # None while the student is not looking
        self.is_held = False  # while the link is behind
        self.is_printing = False  # while the terminal shows plain text in place of the app
        self.last_frame: Canvas | None = None
        self.last_style: TerminalStyle | None = None
        self.last_buttons: Buttons | None = None

    @property
    def wants_frames(self) -> bool:
        return bool(self.display) and not self.is_held and not self.is_printing

    def use_display(self, display: Display | None) -> None:
        self.display = display
        self.is_held = False
        self.last_frame = self.last_buttons = None
        if display:
            self.lab.style = display.style
            controls.resize(self.lab, *display.size)
        else:
            self.lab.dialogs = []
            self.lab.closed = False
            self.is_printing = False

    def redraw(self) -> None:
        """Make the next frame a whole one."""
        self.last_frame = self.lab.frame = None

    def send_frame(self, frame: Canvas) -> int:
        """Send what has changed since the last frame, and return its size in bytes."""
        assert self.display
        style = self.lab.style
        old = self.last_frame if self.last_style == style else None
        self.last_frame, self.last_style = frame, style
        if text := encode_change(old, frame, style, self.display.is_browser):
            self.send(text)
        if self.display.has_buttons:
            buttons = buttons_for(self.lab)
            if buttons != self.last_buttons:
                self.last_buttons = buttons
                self.send(buttons_message(buttons))
        return len(text.encode())

    # A copy can write no file, so an experiment leaves through the student's own screen.

    def take_home(self, lab: Lab) -> None:
        text = "".join(saved_text(lab.run.experiment, lab.run.state.step, lab.run.applied))
        if self.display and self.display.is_browser:
            self.download(text)
            return
        items = []
        if len(text.encode()) <= CLIPBOARD_BYTES:
            about = "Some terminals ignore this, among them PuTTY and macOS's Terminal."
            label = "Send it to my clipboard"
            items.append(Item(label, lambda: self.copy_to_clipboard(text), key="c", about=about))
        label, about = "Print it, to select and copy", "Any terminal will do."
        items.append(Item(label, lambda: self.print_out(text), key="p", about=about))
        lab.stop()
        lab.dialogs.append(Menu("Take this experiment home", lambda: items, width=56))

    def download(self, text: str) -> None:
        self.send(browser_message("download", text=text))
        self.lab.saving.has_unsaved_points = False
        self.lab.say("Downloaded as my-experiment.toml. Open it with perceptron-lab.")

    def copy_to_clipboard(self, text: str) -> None:
        self.send(terminal.to_clipboard(text))
        self.lab.saving.has_unsaved_points = False
        otherwise = "If nothing came, press `S` and print it."
        self.lab.say(f"Sent to your clipboard. {terminal.HOW_TO_OPEN} {otherwise}")

    def print_out(self, text: str) -> None:
        words = f"{terminal.for_selecting(text)}Press enter to go back to the app.\n"
        self.send(terminal.LEAVE_APP + terminal.with_returns(words))
        self.lab.saving.has_unsaved_points = False
        self.is_printing = True

    def stop_printing(self) -> None:
        self.is_printing = False
        self.send(terminal.ENTER_APP + terminal.MOUSE_ON)
        self.redraw()


def buttons_for(lab: Lab) -> Buttons:
    """The buttons that a touch screen needs for what the lab is doing now."""
    match lab.dialogs:
        case [*_, Prompt(label=label)]:
            return Buttons((Button("escape", "Cancel"),), entry=label)
        case [*_, Form()]:
            return Buttons((*ARROWS, CLOSE), entry="This line:")
        case [*_, _]:
            return Buttons((*ARROWS, Button("enter", "Choose"), CLOSE))

    is_running = lab.jobs.current and not lab.jobs.current.brief
    moving = (*STEPPING, Button("p", "Pause" if is_running else "Run"))
    if not (tutor := lab.tutor):
        return Buttons((*moving, VIEW, Button("l", "Lessons"), Button("S", "Save"), TEACHER))

    page = tutor.page
    choices = () if tutor.done else page.choices
    if tutor.lesson.is_talk:
        going_on = Button("pagedown", "Next")
    elif tutor.done:
        going_on = Button("enter", "Next")
    elif (page.answer or page.predict) and not choices:
        going_on = Button("enter", "Answer")
    else:
        going_on = Button("h", "Hint")
    return Buttons((*moving, going_on, Button(">", "Skip"), VIEW, TEACHER), choices)
