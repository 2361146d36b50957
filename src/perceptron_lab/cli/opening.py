"""From a command line to the app."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from functools import partial

from perceptron_lab.cli.destinations import input_files, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.running import find_data, run_as_asked, with_asked_settings
from perceptron_lab.data.builtin import built_in
from perceptron_lab.data.classes import WhichClass
from perceptron_lab.data.guessing import WhichTarget
from perceptron_lab.data.source import Source
from perceptron_lab.desktop.carrying_on import offer_drafts
from perceptron_lab.desktop.desk import Desk
from perceptron_lab.desktop.progress import KeptProgress
from perceptron_lab.desktop.save_on_exit import SaveOnExit
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.saved.loading import Opened
from perceptron_lab.terminal.app import LabApp
from perceptron_lab.text import clean
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.cells.terminal_style import TerminalStyle, colours_of, has_braille
from perceptron_lab.ui.controls import new_lab
from perceptron_lab.ui.first_problem import first_problem
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work, complete

GREETING = "`space` takes the first step. New here? `l` begins with lesson 1."


def lab_for(request: Request) -> tuple[Lab, Desk]:
    if "-" in (request.data, request.targets) or not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(
            "The app needs a terminal to itself. For pipes, use trace, fit or inspect."
        )
    found = find_data(request)
    style = TerminalStyle(
        colours_of(os.environ), request.light, request.ascii, braille=has_braille(os.environ)
    )
    saved = isinstance(found, Opened) and request.data
    try:
        opened = None if isinstance(found, Lesson) else with_asked_settings(request, found)
    except WhichClass, WhichTarget:
        opened = None
    if opened and not (request.data or request.asked or request.is_bounded):
        opened = Opened(first_problem())
    shown = opened or Opened(prepare(built_in("and"), {}))
    path, lab = save_path(request, found, shown), new_lab(shown, style)
    on_exit = SaveOnExit(path, 0 if opened else 1) if path else None
    inputs = [] if isinstance(found, Opened) else input_files(request)
    desk = Desk(inputs, request.save or saved or "", on_exit)
    lab.keys += desk.keys()
    lab.watchers.append(desk.drafts.watch)
    if on_exit:
        lab.saving.visit_saved_on_exit = on_exit.visit
        lab.watchers.append(on_exit.watch)
        lab.changed()
    lab.progress = KeptProgress()
    if isinstance(found, Lesson):
        tutoring.begin(lab, found)
    elif not opened:
        source = found if isinstance(found, Source) else found.experiment.source
        preview = desk.preview(lab, source, request.asked, request.data or "and", request.layout)
        lab.start(preview, "reading")
    elif request.is_bounded:
        lab.start(run_as_asked(lab.run, request), "seeking")
    offer_drafts(lab)
    return lab, desk


def keep_work(lab: Lab, desk: Desk) -> None:
    """As the app ends. The drafts come first, so that they hold whatever --save cannot."""
    drafts = desk.drafts
    drafts.finish(lab)
    if on_exit := desk.on_exit:
        try:
            path = on_exit.finish()
        except InputError as error:
            if drafts.holds(on_exit.visit):
                raise InputError(f"{error} Your work is kept: start the app and press L.") from None
            raise
        drafts.discard(on_exit.visit)
        if path and path != on_exit.path:
            tell(f"{on_exit.path.name} has changed meanwhile, so this is in {path.name}.")
    if drafts.fault:
        tell(f"Your unsaved work could not be kept. {drafts.fault}")


def tell(text: str) -> None:
    with suppress(OSError):  # the terminal may have gone
        print(clean(text), file=sys.stderr)


def run_app(app: LabApp, desk: Desk) -> None:
    sys.setswitchinterval(0.0005)  # so that a compiler or a solver cannot hold up a frame
    gc.freeze()  # what start-up has made need never be searched for garbage
    gc.set_threshold(50_000)  # so that no search holds up a frame for long

    app.keep_work = partial(keep_work, app.lab, desk)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, lambda *_: app.hang_up())
        signal.signal(
            signal.SIGTERM, lambda *_: asyncio.get_running_loop().call_soon_threadsafe(app.exit)
        )
    app.run()
    app.keep_work()
    if app.return_code:
        sys.exit(app.return_code)


def open_app(request: Request, message: str = "") -> None:
    """The message is said once the step that was asked for is reached."""
    lab, desk = lab_for(request)
    is_busy = lab.message or lab.jobs.current or lab.tutor or lab.dialogs or lab.run.state.step

    def say() -> Work[None]:
        lab.message = [(message, "changed")]
        yield

    if message and lab.jobs.current:
        lab.jobs.current.queue.append(say())
    elif message:
        complete(say())
    elif not is_busy and not lab.progress.finished:
        lab.say(GREETING)
    run_app(LabApp(lab), desk)
