"""One stage on, or back, inside a step."""

from perceptron_lab.explain.stages import Moment
from perceptron_lab.ui.actions import moving
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work


def upcoming(lab: Lab) -> Moment | None:
    """The next stage. There is none if an edit comes first, or the step cannot be taken."""
    run, moment = lab.run, lab.moment
    if moment and moment.place is not None and not moment.is_complete:
        return Moment(moment.step, moment.place + 1)
    moving.check_can_step(lab)
    step = None if run.next_edit else run.step(run.state.step + 1)
    return Moment(step, 0) if step else None


def point_at(lab: Lab, moment: Moment) -> None:
    assert moment.place is not None
    viewing, is_network = lab.viewing, moment.step.setup.layout.is_network
    if is_network and viewing.view == "plot" and not (viewing.stage or lab.tutor):
        viewing.view = "network"
    viewing.stage, viewing.focus = (moment.step.number, moment.place), None


def show(lab: Lab, moment: Moment) -> Work[None]:
    """The run takes the step at its last stage, and gives it back before that."""
    step = moment.step.number if moment.is_complete else moment.step.number - 1
    if step != lab.run.state.step:
        yield from lab.run.go(step, lab.run.applied)
    point_at(lab, moment)


def forward(lab: Lab) -> None:
    def work() -> Work[None]:
        if moment := upcoming(lab):
            yield from show(lab, moment)
        else:
            yield from lab.run.forward()
            moving.check_can_step(lab)

    lab.start(work(), brief=True)


def back(lab: Lab) -> None:
    def work() -> Work[None]:
        run, stage = lab.run, lab.viewing.stage
        if stage and stage[1] == 0:
            lab.viewing.stage = None
        elif run.last_edit and not stage:
            yield from run.back()
        elif step := run.step(stage[0] if stage else run.state.step):
            place = stage[1] if stage else len(Moment(step).stages.order)
            yield from show(lab, Moment(step, place - 1))
        else:
            lab.say("This is the start: there is no stage to go back to.")

    lab.start(work(), brief=True)
