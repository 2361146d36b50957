"""A student's experiment leaves by their terminal, since a copy can write no file."""

from collections.abc import Callable

from perceptron_lab.classroom.links import terminal
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab

CLIPBOARD = 74_000  # bytes: many terminals drop more without a word


def text_of(lab: Lab) -> str:
    return "".join(saved_text(lab.run.experiment, lab.run.state.step, lab.run.applied))


def offer(lab: Lab, send: Callable[[str], object], print_out: Callable[[str], None]) -> None:
    lab.stop()
    text = text_of(lab)

    def by_clipboard() -> None:
        send(terminal.to_clipboard(text))
        lab.saving.unsaved = False
        lab.say(f"Sent to your clipboard. {terminal.HOW} If nothing came, press `S` and print it.")

    def by_hand() -> None:
        print_out(terminal.to_select(text))
        lab.saving.unsaved = False

    items = [Item("Print it, to select and copy", by_hand, key="p", about="Any terminal will do.")]
    if len(text.encode()) <= CLIPBOARD:
        about = "Some terminals ignore this, among them PuTTY and macOS's Terminal."
        items.insert(0, Item("Send it to my clipboard", by_clipboard, key="c", about=about))
    lab.dialogs.append(Menu("Take this experiment home", lambda: items, width=56))
