"""The commands `worksheet` and `mark`."""

import secrets
from dataclasses import replace
from functools import cache
from pathlib import Path

from perceptron_lab.cli.destinations import agreed, input_files, out_path, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.output import as_json, show
from perceptron_lab.cli.running import find, going, open_experiment, require_rows, save, unscaled
from perceptron_lab.cli.waiting import spinner
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.revising import final_setup
from perceptron_lab.explain.flags import as_argument, as_flags
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.files.opening import open_data
from perceptron_lab.files.text_tables import read_as_text
from perceptron_lab.files.writing import destination, write
from perceptron_lab.homework import folder, gradebook, problems, roster, sheet
from perceptron_lab.homework.answers import submissions
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.homework.folder import Record
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import clean, count
from perceptron_lab.work import complete

MOST_BLANKS = 2000  # on one student's sheet


def open_for_paper(request: Request) -> tuple[object, Opened, int]:
    """What DATA names, the experiment, and how many steps the sheet is to have."""
    found = find(request)
    if isinstance(found, Source):
        request = replace(request, asked=problems.for_paper(found, request.asked))
    opened = open_experiment(unscaled(request, found), found)
    require_rows(opened)
    steps = request.steps or (request.epochs or 0) * opened.experiment.setup.problem.m
    problems.check_length(steps)
    return (
        found,
        opened,
        steps if request.is_bounded else problems.length(final_setup(opened.experiment)),
    )


def trace_command(request: Request, experiment: Experiment, steps: int) -> str:
    """The command that traces this very problem."""
    settings = experiment.setup.settings
    options = {**request.layout, **experiment.asked, "alpha": settings.alpha}
    if "decay" in options and not options["decay"]:  # with α given, nothing decays unasked
        del options["decay"]
    if not options.get("scale", True):  # nor is anything standardised
        del options["scale"]
    if settings.decay:
        options["decay"] = settings.decay
    data = as_argument(clean(Path(request.data or "").name))
    options = dict(request.asked) if data.lower().endswith(".toml") else options
    return f"perceptron-lab trace {data} {as_flags(options | {'steps': steps})}"


def worksheet(request: Request, key_file: str | None) -> None:
    found, opened, steps = open_for_paper(request)
    experiment = opened.experiment
    if isinstance(found, Source):
        experiment = problems.worth_doing(experiment, steps)
    out, path = out_path(request, found), save_path(request, found, opened)
    if out and not key_file and request.format != "json":  # a file to hand out never holds the key
        key_file = str(out.with_stem(f"{out.stem}-key"))
        request.note(f"The answer key goes to {clean(Path(key_file).name)}.")
    key_path = key_file and destination(key_file, input_files(request))
    if key_path and (key_path in (out, path) or request.format == "json"):
        raise InputError("--key needs a file of its own, and a format other than json.")
    key_path = key_path and agreed(request, found, "--key", key_path)
    run = Run(experiment)
    complete(going(run, request) if request.is_bounded else run.go(steps, to_end=True))
    problems.check_length(run.state.step)  # edits may have added rows to an epoch
    if steps and not run.state.step:
        raise InputError("This run diverges at its first step. Use a smaller --alpha.")
    save(path, run)
    exercise = Exercise(run)
    if request.format == "json":
        return show(request, out, [as_json(sheet.fields(exercise))])
    style = FORMATS[request.format]
    name = "" if experiment.source.recipe else f": {experiment.name}"
    command, begin = (
        trace_command(request, experiment, run.state.step),
        sheet.begin(exercise, style),
    )
    pages = [*sheet.sheet(exercise, style, f"Worksheet{name}")]
    key = [*sheet.key(exercise, style, f"Answer key{name}", command)]
    if key_path:
        show(request, key_path, [begin, *key, style.end()])
    else:
        pages += [style.page_break, *key]
    return show(request, out, [begin, *pages, style.end()])


def exercise_at(experiment: Experiment, steps: int) -> Exercise:
    run = Run(experiment)
    complete(run.go(steps, judged=False))
    if run.state.step < steps:
        raise InputError(f"The run diverges before step {steps:,}. Use a smaller --alpha.")
    return Exercise(run)


def read_record(home: Path) -> Record:
    if not (home / folder.RECORD).is_file():
        raise InputError(
            f"{clean(str(home))} has no {folder.RECORD}. "
            "Name the folder that worksheet --roster made."
        )
    return Record.read(read_as_text(str(home / folder.RECORD), "utf-8", roster.MOST_BYTES)[1])


def earlier_homework(request: Request, home: Path) -> Record | None:
    """The one that is in the folder already, if the user lets it be replaced."""
    if home.exists() and not home.is_dir():
        raise InputError(f"--out: {clean(home.name)} is a file. With --roster, name a folder.")
    names = [
        "sheets",
        "keys",
        folder.ANSWERS,
        *(folder.ALL_SHEETS + s for s in folder.SUFFIXES.values()),
    ]
    if (there := [name for name in names if (home / name).exists()]) and not request.force:
        raise InputError(
            f"--out: {clean(str(home / there[0]))} exists. "
            "Use another folder, or --force to replace it."
        )
    return read_record(home) if (home / folder.RECORD).exists() else None


def has_answers(path: Path) -> bool:
    if not path.is_file():
        return False
    name, text = read_as_text(str(path), None, roster.MOST_BYTES)
    return any(any(row.cells[1:]) for row in roster.text_rows(text, name)[1:])


def write_folder(
    request: Request, home: Path, files: dict[str, str], earlier: Record | None
) -> None:
    try:
        for part in "sheets", "keys":
            (home / part).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{clean(str(home))} cannot be written: {error.strerror}.") from None
    if has_answers(home / folder.ANSWERS):
        del files[folder.ANSWERS]
        request.note(f"{folder.ANSWERS} has answers in it, so it was left as it is.")
    paths = {name: destination(str(home / name), input_files(request)) for name in files}
    for name, text in files.items():
        text = in_ascii(text) if request.ascii_asked and name.endswith(".txt") else text
        complete(write(paths[name], [text], for_spreadsheet=name.endswith(".csv")))
    current = {name.casefold() for name in files}  # some systems take no notice of case
    for name in earlier.students_files() if earlier else ():
        if name.casefold() not in current:
            (home / name).unlink(missing_ok=True)


def homework(request: Request, roster_file: str) -> None:
    """A sheet for each student."""
    if request.out is None or request.format == "json" or request.save:
        raise InputError(
            "--roster needs --out FOLDER, and a format other than json. It saves every problem "
            "there, so it takes no --save."
        )
    request = replace(request, other_inputs=(roster_file,))
    home = Path(request.out or "").expanduser()
    earlier = earlier_homework(request, home)
    name, text = read_as_text(roster_file, request.encoding, roster.MOST_BYTES)
    students = roster.names_in_roster(text, name)
    _, opened, steps = open_for_paper(request)
    model = opened.experiment
    if not steps:
        raise InputError("A sheet for a class needs at least one step.")
    if model.edits:
        raise InputError("This experiment has edits, so it cannot be varied for each student.")
    if (blanks := len(exercise_at(model, steps).blanks)) > MOST_BLANKS:
        raise InputError(
            f"Each sheet would have {blanks:,} blanks, past the limit of {MOST_BLANKS:,}. "
            "Use fewer --steps, --features or units."
        )
    secret = earlier.secret if earlier else secrets.token_hex(16)
    record = Record.of(students, str(request.asked.get("seed", secret)), steps)
    with spinner("Making the sheets"):
        chosen = problems.problems_for(students, model, steps, record.secret)
        exercises = [exercise_at(problem, steps) for problem in chosen.problems]
        files = folder.files(record, dict(zip(students, exercises, strict=True)), request.format)
    write_folder(request, home, files, earlier)
    level = chosen.difficulty
    ties = (
        ", and a tie" if level.has_tie else ", and no tie" if model.setup.learner.has_ties else ""
    )
    request.note(
        f"Wrote {count(len(students), 'sheet')} to {clean(str(home / 'sheets'))}, from "
        f"{students[0]} to {students[-1]}.\n"
        f"Each has {count(steps, 'step')}, {count(level.updates, 'update')}{ties}.\n"
        f"To print them all, use {folder.ALL_SHEETS}{folder.SUFFIXES[request.format]}. "
        "Keep the folder keys to yourself."
    )
    if chosen.repeats:
        request.note(
            f"There are too few different problems: {count(chosen.repeats, 'sheet')} will be like "
            "another. Leave out --weights or --order, or use generated data."
        )
    if level.is_trivial:
        request.note("With these options every problem is trivial or diverges. Look at a key.")


def mark(request: Request, folder_name: str, answers_file: str) -> None:
    home = Path(folder_name).expanduser()
    record = read_record(home)
    students = list(record.stems)
    kept = [folder.RECORD, folder.ANSWERS, f"keys/{folder.ANSWERS}"]
    request = replace(request, other_inputs=(answers_file, *(str(home / name) for name in kept)))
    out = out_path(request, None)

    @cache
    def exercise_of(student: str) -> Exercise:
        opened = open_data(str(home / record.experiment_of(student)))
        if not isinstance(opened, Opened):
            raise InputError(f"{record.experiment_of(student)} is no saved experiment.")
        return exercise_at(opened.experiment, record.steps)

    name, text = read_as_text(answers_file, request.encoding, roster.MOST_BYTES)
    with spinner("Marking"):
        rows, notes = submissions(text, name, students, exercise_of(students[0]).blanks)
        entries = gradebook.entries(students, rows, exercise_of)
    for note in notes:
        request.note(note)
    if request.format == "json":
        show(request, out, [as_json([entry.fields for entry in entries])])
    else:
        style = FORMATS[request.format]
        summary = () if request.format == "csv" else gradebook.summary(entries, style)
        show(request, out, [style.begin(3), gradebook.table(entries, style), *summary, style.end()])
    if request.format in ("json", "csv"):
        request.note("".join(gradebook.summary(entries, FORMATS["text"])).rstrip())
    elif request.format == "text" and not out:
        request.note("For a gradebook, add --out marks.csv.")
