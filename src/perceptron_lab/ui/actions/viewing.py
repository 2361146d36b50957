"""What stands in the plot's place, and how the screen looks."""

from copy import copy
from dataclasses import replace
from functools import partial

from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import feature_name, unit_name, weight_name
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.views.graph import PLOTEXT
from perceptron_lab.views.catalogue import VIEWS


def suitable(lab: Lab) -> list[str]:
    PLOTEXT.peek()  # someone who is choosing views will soon want a curve
    return [
        name
        for name, view in VIEWS.items()
        if view.suits(lab.run.setup) or name == lab.viewing.view
    ]


def set_view(lab: Lab, name: str) -> None:
    lab.viewing.view, lab.editor.carried = name, None
    lab.viewing.focus = (
        None if lab.viewing.focus == "plot" or lab.viewing.zoomed else lab.viewing.focus
    )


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
    setup = lab.run.setup
    if lab.viewing.view == "weights" or setup.learner.is_surface:
        field = "weights_shown"
        names = [weight_name(setup.problem, j) for j in range(len(lab.run.state.w))]
    elif (
        lab.viewing.view in ("plot", "separability", "network")
        and setup.data.classes
        and len(setup.data.inputs) > 2
    ):
        field, names = "features_shown", list(map(feature_name, setup.data.inputs))
    else:
        raise InputError(
            "Axes can be chosen in weight space, or for classes with over two features."
        )

    def choose_second(i: int) -> None:
        others = [j for j in range(len(names)) if j != i]
        items = [Item(names[j], partial(setattr, lab.viewing, field, (i, j))) for j in others]
        lab.dialogs.append(Menu(f"{names[i]} across. And up?", lambda: items, width=50))

    if len(names) < 2:
        raise InputError("There is only one weight, so there is nothing to choose.")
    first = [Item(name, partial(choose_second, i)) for i, name in enumerate(names)]
    if field == "features_shown":
        first.insert(
            0,
            Item(
                "Distance to the boundary" if setup.has_two_classes else "All the features at once",
                partial(setattr, lab.viewing, field, None),
            ),
        )
    lab.dialogs.append(Menu("What goes across?", lambda: first, width=50))


def pin(lab: Lab) -> None:
    if lab.viewing.pinned:
        lab.viewing.pinned = None
        return lab.say("Unpinned.")
    lab.viewing.pinned = copy(lab.run)
    lab.viewing.pinned.judges = list(lab.run.judges)
    return lab.say("Pinned. Change a setting, and the views will show both runs.")


def choose_unit(lab: Lab, by: int) -> None:
    """The next or the one before. Between the last and the first, none is chosen."""
    viewing, layout = lab.viewing, lab.run.setup.layout
    if layout.is_single:
        raise InputError("This learner has a single unit. Press 5 for a network.")
    count = len(layout.units)
    place = (min(count if viewing.unit is None else viewing.unit, count) + by) % (count + 1)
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
    """From fine lines to blocks, to ASCII, and round again."""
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
