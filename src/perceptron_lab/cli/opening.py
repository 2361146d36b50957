"""From a command line to the app."""

import asyncio
import gc
import os
import signal
import sys

from perceptron_lab.cli.options import Request
from perceptron_lab.cli.running import data_file, find, going, save_target
from perceptron_lab.data.builtin import built_in
from perceptron_lab.data.classes import WhichClass
from perceptron_lab.data.source import Source
from perceptron_lab.desktop.desk import Desk
from perceptron_lab.desktop.progress import KeptProgress
from perceptron_lab.desktop.rescue import rescue, tell_of_rescue
from perceptron_lab.desktop.save_on_exit import SaveOnExit
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import with_options
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run.experiment import prepare
from perceptron_lab.run.loading import Opened
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.app import LabApp
from perceptron_lab.ui.controls import new_lab
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.look import Look, colours_of

LARGE = 10_000_000  # bytes, which take long enough to read that it should be said
GREETING = "`space` takes the first step. New here? `l` begins with lesson 1."


def lab_for(request: Request) -> tuple[Lab, SaveOnExit | None]:
    if request.data == "-" or not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(
            "The app needs a terminal to itself. For pipes, use trace, fit or inspect."
        )
    if request.data and os.path.isfile(request.data) and os.path.getsize(request.data) > LARGE:
        request.note("Reading the file… (ctrl+c stops)")
    found = find(request)
    look = Look(colours_of(os.environ), request.light, request.ascii)
    saved = isinstance(found, Opened) and request.data
    try:
        opened = None if isinstance(found, Lesson) else with_options(found, request.asked)
    except WhichClass:
        opened = None
    shown = opened or Opened(prepare(built_in("and"), {}))
    path, lab = save_target(request, found, shown), new_lab(shown, look)
    on_exit = SaveOnExit(path, 0 if opened else 1) if path else None
    desk = Desk(filter(None, [data_file(request, found)]), request.save or saved or "", on_exit)
    lab.keys += desk.keys()
    if on_exit:
        lab.watchers.append(on_exit.watch)
        lab.changed()
    lab.progress = KeptProgress()
    if isinstance(found, Lesson):
        tutoring.begin(lab, found)
    elif not opened:
        source = found if isinstance(found, Source) else found.experiment.source
        lab.start(desk.preview(lab, source, request.asked), "reading")
    elif request.is_bounded:
        lab.start(going(lab.run, request), "seeking")
    tell_of_rescue(lab)
    return lab, on_exit


def run_app(app: LabApp, on_exit: SaveOnExit | None) -> None:
    sys.setswitchinterval(0.0005)  # so that a compiler or a solver cannot hold up a frame
    gc.freeze()

    def keep_work() -> None:
        rescue(app.lab)
        if on_exit and (path := on_exit.finish(app.lab)) and path != on_exit.path:
            print(
                f"{on_exit.path.name} has changed meanwhile, so this is in {path.name}.",
                file=sys.stderr,
            )

    app.keep_work = keep_work
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, lambda *_: app.hang_up())
        signal.signal(
            signal.SIGTERM, lambda *_: asyncio.get_running_loop().call_soon_threadsafe(app.exit)
        )
    app.run()
    keep_work()
    if app.return_code:
        sys.exit(app.return_code)


def open_app(request: Request) -> None:
    lab, on_exit = lab_for(request)
    at_rest = not (lab.message or lab.job or lab.tutor or lab.dialogs or lab.run.state.step)
    if at_rest and not lab.progress.finished:
        lab.say(GREETING)
    run_app(LabApp(lab), on_exit)
