"""The experiment that a lesson's page starts from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import Asked, read_settings
from perceptron_lab.saved import documents
from perceptron_lab.saved.loading import as_in_format_1, load, read_table

OpenTable = Callable[[str], Table]  # given the name of a file in the lesson's folder


@dataclass(frozen=True)
class Start:
    """Data and settings, or else a whole saved experiment."""

    source: Source | None = None
    settings: Asked = field(default_factory=dict)
    saved: dict[str, Any] | None = None
    file: str = ""  # that the data came from. It may have columns that students must not get
    version: int = 2  # of the lesson's format

    def experiment(self) -> Experiment:
        if not self.source:
            return load(self.saved or {}).experiment
        source = self.source
        if self.version == 1:
            source = with_format_1_defaults(source, self.settings)
        return prepare(source, dict(self.settings))

    @property
    def cells(self) -> int:
        """The size of the data, which says whether the experiment is slow to set up."""
        if not self.source:
            data = (self.saved or {})["data"]
            return len(data.get("rows", ())) * len(data.get("columns", ()))
        table = self.source.table
        return int(max(len(table), self.settings.get("size", 0)) * len(table.columns))


def with_format_1_defaults(source: Source, settings: Asked) -> Source:
    """Format 1 never standardised the inputs unasked, and never had a unit for each class."""
    defaults = {"scale": False}
    is_own_table = not source.suggested and not source.recipe and len(source.table) > 0
    if is_own_table:
        defaults |= as_in_format_1(dict(settings), source.table).items() - settings.items()
    return replace(source, suggested=defaults | dict(source.suggested))


def read_start(
    page: dict[str, Any], last: Start | None, version: int, open_table: OpenTable
) -> Start | None:
    """What a page starts from, or None if it goes on with whatever is on the screen.

    `last` is the start of the last page that had one.
    """
    settings = read_settings(documents.field(page, "settings", dict, {}))
    if "experiment" in page:
        if page.keys() & {"data", "settings"}:
            raise InputError("“experiment” has its own “data” and “settings”.")
        saved = documents.field(page, "experiment", dict)
        load(saved)  # so that any fault shows now
        return Start(saved=saved)
    if "data" in page:
        data = page["data"]
        if isinstance(data, str) and "." in data and version > 1:
            return Start(Source(open_table(data)), settings, file=data)
        return Start(read_source(data), settings, version=version)
    sets_something = page.keys() & {"settings", "step", "stage"}
    if not sets_something and (last or "text" in page):
        return None
    if last is None:
        raise InputError("the first page must name its “data”.")
    if "settings" not in page:
        return last
    return replace(last, source=last.source or last.experiment().source, settings=settings)


def read_source(data: object) -> Source:
    """The data that a page holds as a table, or names as a built-in set."""
    if isinstance(data, dict):
        documents.only(data, "name", "columns", "classes", "rows")
        return Source(read_table({"name": "lesson data"} | data))
    if not isinstance(data, str) or data.lower() not in ABOUT:
        raise InputError(
            f"“data” must be a table of rows, or one of: {', '.join(ABOUT)}. "
            "With format = 2 it may also name a file beside the lesson, such as marks.csv."
        )
    return built_in(data.lower())


def refuse_table(name: str) -> Table:
    """The OpenTable of a lesson that did not come from a file."""
    raise InputError("this lesson is in no folder, so its “data” cannot name a file.")
