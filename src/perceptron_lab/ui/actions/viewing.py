"""Choosing the view in the plot's place, and how the screen looks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import feature_name, unit_name, weight_name
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.state import Viewpoint
from perceptron_lab.ui.views.graph import PLOTEXT
from perceptron_lab.views.catalogue import VIEWS
from perceptron_lab.views.subject import Pair

FULL_DIGITS = 12  # more would show the rounding of floating point, which paper does not have


def suitable(lab: Lab) -> list[str]:
    """Return the names of the views that suit the experiment, with the one that is on show."""
    PLOTEXT.start()  # someone who is choosing views will soon want a curve
    setup = lab.run.setup
    return [name for name, view in VIEWS.items() if view.suits(setup) or name == lab.viewing.view]


def set_view(lab: Lab, name: str) -> None:
    """Show a view. The cursor goes, and so does any zoomed pane that would hide the view."""
    viewing = lab.viewing
    viewing.view = name
    lab.set_focus(None if viewing.focus == "plot" or viewing.zoomed else viewing.focus)


def next_view(lab: Lab) -> None:
    names = suitable(lab)
    set_view(lab, names[(names.index(lab.viewing.view) + 1) % len(names)])
    place = f"{names.index(lab.viewing.view) + 1} of {len(names)}"
    lab.say(f"View {place}. {VIEWS[lab.viewing.view].about}. `V` lists them.")


def list_views(lab: Lab) -> None:
    names = suitable(lab)
    items = [
        Item(VIEWS[name].title, partial(set_view, lab, name), [(VIEWS[name].about, "dim")], str(k))
        for k, name in enumerate(names, 1)
    ]
    lab.dialogs.append(Menu("Views", lambda: items, names.index(lab.viewing.view), width=66))


def choose_axes(lab: Lab) -> None:
    """Ask which two weights, or which two features, the view is to show."""
    setup, viewing = lab.run.setup, lab.viewing
    shows_features = viewing.view in ("plot", "separability", "network")

    def show_weights(pair: Pair) -> None:
        viewing.weights_shown = pair

    def show_features(pair: Pair | None) -> None:
        viewing.features_shown = pair

    if viewing.view == "weights" or setup.learner.is_surface:
        names = [weight_name(setup.problem, j) for j in range(len(lab.run.state.w))]
        if len(names) < 2:
            raise InputError("There is only one weight, so there is nothing to choose.")
        items = pair_items(lab, names, show_weights)
    elif shows_features and setup.data.classes and len(setup.data.inputs) > 2:
        usual = "Distance to the boundary" if setup.has_two_classes else "All the features at once"
        items = [Item(usual, partial(show_features, None))]
        items += pair_items(lab, [feature_name(name) for name in setup.data.inputs], show_features)
    else:
        raise InputError(
            "Axes can be chosen in weight space, or for classes with over two features."
        )
    lab.dialogs.append(Menu("What goes across?", lambda: items, width=50))


def pair_items(lab: Lab, names: list[str], choose: Callable[[Pair], None]) -> list[Item]:
    """Return an item for each name that may go across. Each then asks for the one that goes up."""

    def ask_second(i: int) -> None:
        items = [Item(name, partial(choose, (i, j))) for j, name in enumerate(names) if j != i]
        lab.dialogs.append(Menu(f"{names[i]} across. And up?", lambda: items, width=50))

    return [Item(name, partial(ask_second, i)) for i, name in enumerate(names)]


def pin(lab: Lab) -> None:
    """Keep the run as it is now, to compare with the next. If one is kept already, let it go."""
    if lab.viewing.pinned:
        lab.viewing.pinned = None
        lab.say("Unpinned.")
    else:
        lab.viewing.pinned = lab.run.copy()
        lab.say("Pinned. Change a setting, and the views will show both runs.")


def choose_unit(lab: Lab, by: int) -> None:
    """Choose the next unit or the one before. Between the last and the first, none is chosen."""
    viewing, layout = lab.viewing, lab.run.setup.layout
    if layout.is_single:
        raise InputError("This learner has a single unit. Press 5 for a network.")
    count = len(layout.units)
    place = count if viewing.unit is None else min(viewing.unit, count)
    place = (place + by) % (count + 1)
    viewing.unit = None if place == count else place
    if viewing.view not in ("network", "neuron", "weight-pictures"):
        set_view(lab, "network")
    if viewing.unit is None:
        lab.say("No unit is chosen.")
    else:
        unit = layout.units[place]
        name = unit_name(layout.sizes, unit.layer, unit.number)
        lab.say(
            f"Unit {name}, {place + 1} of {count}. `y` chooses the next, and `Y` the one before."
        )


def next_drawing(lab: Lab) -> None:
    """Change from fine lines to blocks, then to ASCII, and then back."""
    style = lab.style
    if style.ascii and not style.ascii_by_choice:
        raise InputError("This terminal is sent only ASCII, because of --ascii or its locale.")
    if style.ascii:
        lab.style = replace(style, ascii=False, ascii_by_choice=False, braille=True)
        lab.say("Fine lines. If they show as boxes, this font has no braille: press `D` again.")
    elif style.braille:
        lab.style = replace(style, braille=False)
        lab.say("Lines of blocks, which every font has. `D` again gives ASCII.")
    else:
        lab.style = replace(style, ascii=True, ascii_by_choice=True)
        lab.say("ASCII only. `D` again gives fine lines.")


def zoom(lab: Lab) -> None:
    lab.viewing.zoomed = not lab.viewing.zoomed
    if lab.viewing.zoomed:
        lab.say("`z` brings the other panes back; `tab` goes to the next.")


def switch_theme(lab: Lab) -> None:
    if lab.style.colours == "none":
        raise InputError("This terminal has asked for no colour, so there are no themes.")
    lab.style = replace(lab.style, light=not lab.style.light)


def switch_digits(lab: Lab) -> None:
    is_usual = lab.viewing.digits == Viewpoint.digits
    lab.viewing.digits = FULL_DIGITS if is_usual else Viewpoint.digits
    lab.say(f"Numbers are shown to {lab.viewing.digits} digits. `#` switches back.")
