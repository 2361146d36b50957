"""Going back to the drafts that were left unsaved."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from perceptron_lab.desktop.drafts import WITH_POINTS, Drafts, drafts_folder
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import open_data
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import clean
from perceptron_lab.ui.actions.switching import show_other_data, unless_unsaved
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Item, Menu, confirmation
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

LAST_OFFER = "last-offer"  # an empty file, touched whenever drafts are offered


def kept_drafts() -> dict[Path, float]:
    """Return each draft's path with the time that it was written, the newest first."""
    times = {}
    with suppress(OSError):
        for path in drafts_folder().glob("*.toml"):
            with suppress(OSError):  # another app may have just removed it
                times[path] = path.stat().st_mtime
    return dict(sorted(times.items(), key=lambda each: -each[1]))


def name_of(path: Path) -> str:
    """Return the name of the data in a draft."""
    return clean(path.name.partition(".")[0])


def offer_drafts(lab: Lab) -> None:
    """Mention a draft as the app starts. Edited points are offered every time, other work once."""
    marker = drafts_folder() / LAST_OFFER
    last_offer = 0.0
    with suppress(OSError):
        last_offer = marker.stat().st_mtime
    for path, written in kept_drafts().items():
        if written > last_offer or path.name.endswith(WITH_POINTS):
            offer = f"You left unsaved work on “{name_of(path)}”. `L` carries on from there. "
            lab.message = with_keys(offer, "changed") + lab.message
            with suppress(OSError):
                marker.touch()
            return


def list_drafts(lab: Lab, drafts: Drafts) -> None:
    """Open a menu of the drafts, other than that of the work on the screen."""

    def item(path: Path, written: float) -> Item:
        what = "edited points" if path.name.endswith(WITH_POINTS) else "weights or settings"
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(written))
        choose = partial(unless_unsaved, lab, "Open", partial(carry_on, lab, drafts, path))
        others = dict.fromkeys(("x", "delete"), partial(ask_to_delete, path))
        return Item(name_of(path), choose, [(f"{when}, {what}", "dim")], others=others)

    def ask_to_delete(path: Path) -> None:
        text = f"The unsaved work on “{name_of(path)}” would be gone for good."
        delete_it = partial(delete, path)
        lab.dialogs.append(confirmation("Delete it?", text, "Delete it", delete_it, "Keep it"))

    def delete(path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"It cannot be deleted: {error.strerror}.") from None
        lab.dialogs.clear()
        list_drafts(lab, drafts)

    on_screen = drafts.paths.get(lab.saving.visit)
    items = [item(path, written) for path, written in kept_drafts().items() if path != on_screen]
    if items:
        hints = "`↑↓` move  `enter` carry on  `x` delete  `esc` close"
        lab.ask(Menu("Unsaved work", lambda: items, hints=hints))
    else:
        lab.say("There is no earlier unsaved work.")


def carry_on(lab: Lab, drafts: Drafts, path: Path) -> None:
    """Open a draft. Its work still counts as unsaved."""

    def work() -> Work[None]:
        found = yield from lab.jobs.in_background(
            "Reading the draft", partial(open_data, str(path))
        )
        if not isinstance(found, Opened):
            raise InputError(f"{clean(path.name)} is not a saved experiment.")
        going = show_other_data(lab, found)
        lab.saving.as_saved = None
        lab.saving.has_unsaved_points = path.name.endswith(WITH_POINTS)
        drafts.adopt(lab.saving.visit, path)
        yield from going

    lab.start(work(), "reading")
