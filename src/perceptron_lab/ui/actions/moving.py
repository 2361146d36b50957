"""Along the time line."""

from time import perf_counter

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.job import SPEEDS
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes.header import speed_text
from perceptron_lab.work import Work


def check_can_step(lab: Lab) -> None:
    run = lab.run
    if run.state.step == run.segment.last and not run.next_edit:
        if not len(run.setup.data):
            raise InputError("There are no rows to learn from. Press c, and place some points.")
        raise InputError("The weights have diverged: one more step would overflow. Change α (s).")


def step(lab: Lab) -> None:
    def work() -> Work[None]:
        check_can_step(lab)
        yield from lab.run.forward()

    lab.start(work(), brief=True)


def back(lab: Lab) -> None:
    def work() -> Work[None]:
        if (moment := lab.moment) and moment.stage and not moment.is_complete:
            lab.viewing.stage = None  # back to before this step, which has not been taken
            return
        if not lab.run.state.step and not lab.run.last_edit:
            lab.say("This is the start: there is no step to go back over.")
        yield from lab.run.back()

    lab.start(work(), brief=True)


def to_update(lab: Lab) -> None:
    def work() -> Work[None]:
        check_can_step(lab)
        if not (yield from lab.run.to_update()):
            lab.say("No update will come: a whole epoch changes no weight.")

    lab.start(work(), "seeking", brief=lab.run.setup.problem.m < 1000)


def to_epoch(lab: Lab) -> None:
    def work() -> Work[None]:
        check_can_step(lab)
        yield from lab.run.to_epoch(lab.run.state.epochs_done + 1)

    lab.start(work(), "seeking", brief=lab.run.setup.problem.m < 1000)


def finish(lab: Lab) -> None:
    check_can_step(lab)
    run = lab.run
    if run.ending and run.applied == len(run.edits):
        lab.stop()
        lab.message = [(f"It has ended. {run.ending.reason}", "text")]
    else:
        lab.start(run.finish(), "finishing")


def go(lab: Lab, number: int) -> None:
    def work() -> Work[None]:
        lab.viewing.stage = None
        yield from lab.run.go(number)
        if lab.run.state.step < number:
            check_can_step(lab)

    lab.start(work(), "seeking", brief=lab.run.is_near(number))


def ask_step(lab: Lab) -> None:
    lab.stop()
    read = values.whole(0, limits.STEPS)
    lab.dialogs.append(Prompt("Go to step", lambda text: go(lab, read(text))))


def reset(lab: Lab) -> None:
    go(lab, 0)
    if lab.run.applied < len(lab.run.edits):
        lab.say("Back at the start. Your later edits will be made again as their steps come.")
    else:
        lab.say("Back at the start, with the same start weights.")


def play_or_pause(lab: Lab) -> None:
    if lab.jobs.current and not lab.jobs.current.brief:
        lab.stop()
    else:
        check_can_step(lab)
        lab.start(playing(lab, 1), "running")


def playing(lab: Lab, owed: float) -> Work[None]:
    """Until the run ends. After that, until the user pauses."""
    run, speed, clock = lab.run, SPEEDS[lab.jobs.speed], perf_counter()
    if speed is None:
        return (yield from run.finish())
    while True:
        steps = int(owed)
        goal = run.state.step + steps
        yield from run.go(goal, to_end=True) if steps else ()
        if run.state.step < goal or (steps and run.ending and run.ending.step == goal):
            return None
        assert lab.jobs.current
        lab.jobs.current.rest_until = clock + max((1 - owed + steps) / speed, 1 / 60)
        yield
        now = perf_counter()
        owed, clock = min(owed - steps + (now - clock) * speed + 1e-6, max(speed / 4, 1)), now


def change_speed(lab: Lab, by: int) -> None:
    before, lab.jobs.speed = lab.jobs.speed, min(max(lab.jobs.speed + by, 0), len(SPEEDS) - 1)
    limit = f", the {'fastest' if by > 0 else 'slowest'}" if lab.jobs.speed == before else ""
    if lab.jobs.is_playing:
        lab.start(playing(lab, 0), "running")
    how = "" if lab.jobs.is_playing else " `p` runs."
    lab.say(f"Speed: {speed_text(lab)}{limit}.{how}")
