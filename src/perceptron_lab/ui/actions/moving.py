"""Moving along the time line."""

from time import perf_counter

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.job import SPEEDS, speed_text
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

QUICK_EPOCH = 1000  # rows. An epoch of fewer is too short to be worth stopping.
SHORTEST_REST = 1 / 60  # seconds between moves of a run at a set speed
LONGEST_DEBT = 0.25  # seconds: a run that falls further behind than this does not catch up


def check_can_step(lab: Lab) -> None:
    """Raise an InputError that says why, if no step can follow this one."""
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
        moment = lab.moment
        if moment and moment.stage and not moment.is_complete:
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

    lab.start(work(), "seeking", brief=lab.run.setup.problem.m < QUICK_EPOCH)


def to_epoch(lab: Lab) -> None:
    def work() -> Work[None]:
        check_can_step(lab)
        yield from lab.run.to_epoch(lab.run.state.epochs_done + 1)

    lab.start(work(), "seeking", brief=lab.run.setup.problem.m < QUICK_EPOCH)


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
    read = values.whole(0, limits.STEPS)
    lab.ask(Prompt("Go to step", lambda text: go(lab, read(text))))


def reset(lab: Lab) -> None:
    go(lab, 0)
    if lab.run.applied < len(lab.run.edits):
        lab.say("Back at the start. Your later edits will be made again as their steps come.")
    else:
        lab.say("Back at the start, with the same start weights.")


def play_or_pause(lab: Lab) -> None:
    if lab.jobs.long_job:
        lab.stop()
    else:
        check_can_step(lab)
        lab.start(playing(lab, owed=1), "running")


def playing(lab: Lab, owed: float) -> Work[None]:
    """Run at the chosen speed until the run ends. If it has already ended, run until stopped.

    `owed` counts the steps that are due. It grows with time, and its whole part is then taken.
    """
    run = lab.run
    speed = SPEEDS[lab.jobs.speed]
    if speed is None:
        yield from run.finish()
        return
    counted_at = perf_counter()
    while True:
        if steps := int(owed):
            goal = run.state.step + steps
            yield from run.go(goal, to_end=True)
            if run.state.step < goal or (run.ending and run.ending.step == goal):
                return
            owed -= steps
        assert lab.jobs.current
        lab.jobs.current.rest_until = counted_at + max((1 - owed) / speed, SHORTEST_REST)
        yield
        now = perf_counter()
        owed += (now - counted_at) * speed + 1e-6  # so that rounding cannot lose a step
        owed = min(owed, max(speed * LONGEST_DEBT, 1))
        counted_at = now


def change_speed(lab: Lab, by: int) -> None:
    jobs = lab.jobs
    if 0 <= jobs.speed + by < len(SPEEDS):
        jobs.speed += by
        limit = ""
    else:
        limit = ", the fastest" if by > 0 else ", the slowest"
    if jobs.is_playing:
        lab.start(playing(lab, owed=0), "running")
    how = "" if jobs.is_playing else " `p` runs."
    lab.say(f"Speed: {speed_text(jobs.speed)}{limit}.{how}")
