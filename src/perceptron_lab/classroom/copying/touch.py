"""The buttons under a copy on a touch screen. Each stands for a key."""

from perceptron_lab.classroom.display import Buttons
from perceptron_lab.ui.dialogs.dialog import Form, Prompt
from perceptron_lab.ui.lab import Lab

STEPPING = (("b", "Back"), ("space", "Step"), ("e", "Epoch"))
IN_A_MENU = (("up", "↑"), ("down", "↓"), ("enter", "Choose"), ("escape", "Close"))
LEAVING = (("S", "Save"), ("t", "Teacher"))


def buttons_for(lab: Lab) -> Buttons:
    if lab.dialogs and isinstance(prompt := lab.dialogs[-1], Prompt):
        return Buttons((("escape", "Cancel"),), entry=prompt.label)
    if lab.dialogs and isinstance(lab.dialogs[-1], Form):
        return Buttons(tuple(each for each in IN_A_MENU if each[0] != "enter"), entry="This line:")
    if lab.dialogs:
        return Buttons(IN_A_MENU)
    running = ("p", "Pause" if lab.jobs.current and not lab.jobs.current.brief else "Run")
    if not (tutor := lab.tutor):
        return Buttons((*STEPPING, running, ("v", "View"), ("l", "Lessons"), *LEAVING))
    page = tutor.page
    choices = () if tutor.done else page.choices
    task = ("enter", "Answer") if (page.answer or page.predict) and not choices else ("h", "Hint")
    first = ("pagedown" if tutor.lesson.is_talk else "enter", "Next")
    keys = (*STEPPING, running, first if tutor.done or tutor.lesson.is_talk else task)
    return Buttons((*keys, (">", "Skip"), ("v", "View"), LEAVING[1]), choices)
