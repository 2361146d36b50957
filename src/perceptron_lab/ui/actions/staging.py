"""Moving one stage on or back, inside a step."""

from perceptron_lab.explain.stages import Moment
from perceptron_lab.ui.actions import moving
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work


def upcoming(lab: Lab) -> Moment | None:
    """Return the next stage. There is none if an edit comes first, or the step cannot be taken."""
    run, moment = lab.run, lab.moment
    if moment and moment.place is not None and not moment.is_complete:
        return Moment(moment.step, moment.place + 1)
    moving.check_can_step(lab)
    step = None if run.next_edit else run.step(run.state.step + 1)
    return Moment(step, 0) if step else None


def point_at(lab: Lab, moment: Moment) -> None:
    """Choose a stage. A network's first stage also brings its diagram, unless in a lesson."""
    assert moment.place is not None
    viewing = lab.viewing
    is_network = moment.step.setup.layout.is_network
    if is_network and viewing.view == "plot" and not (viewing.stage or lab.tutor):
        viewing.view = "network"
    viewing.stage = moment.step.number, moment.place
    viewing.focus = None


def show(lab: Lab, moment: Moment) -> Work[None]:
    """Go to a stage. The run has taken the step only if that is its last stage."""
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
        run = lab.run
        number, place = lab.viewing.stage or (run.state.step, None)
        if place == 0:
            lab.viewing.stage = None
        elif place is None and run.last_edit:
            yield from run.back()
        elif step := run.step(number):
            if place is None:
                place = len(Moment(step).stages.order)
            yield from show(lab, Moment(step, place - 1))
        else:
            lab.say("This is the start: there is no stage to go back to.")

    lab.start(work(), brief=True)
