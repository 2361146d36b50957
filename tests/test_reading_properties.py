"""Whatever the input, the reader gives a sound table or an InputError."""

import csv
import io
from contextvars import copy_context
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from test_reading import SAME_TABLE, contents, read, values_of
from test_reading_workbook import ROWS, workbook

from perceptron_lab import limits
from perceptron_lab.data.reading import delimited
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.errors import InputError
from perceptron_lab.work import on_progress

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

CELLS = ["0", "1", "2", "-2.5", "1,5", "1,234", "1e99", "−3", "²", "", " ", "?", "NA", "-", "inf"]
CELLS += ["a", "B", "a b", '"a,,b"', '"a\nb"', '"', '""', "# c", "#c", "Total", "x:", "\0", "1_0"]
SEPARATORS = [",", ";", "\t", " ", "  ", "|", ", "]
cells = st.sampled_from(CELLS)
options = st.fixed_dictionaries(
    {
        "header": st.sampled_from([None, True, False]),
        "decimal": st.sampled_from([None, "point", "comma"]),
    }
)


def outcome(data, **options):
    try:
        table = read(data, **options)
    except InputError as error:
        assert str(error).startswith("t.csv")
        return None
    assert len(table) > 0
    for column in table.columns:
        values = column.values[~np.isnan(column.values)]
        assert len(column.values) == len(table)
        assert (np.abs(values) <= limits.MAGNITUDE).all()
        if column.labels is not None:
            assert set(values) == set(range(len(column.labels)))
    return table.notes, [(c.name, c.fault or values_of(c)) for c in table.columns]


@seeded
@given(st.binary() | st.text(), options)
def test_any_bytes(data, options):
    outcome(data, **options)


@seeded
@given(st.lists(st.lists(cells, max_size=4), max_size=6), st.sampled_from(SEPARATORS), options)
def test_any_cells(rows, separator, options):
    outcome("\n".join(map(separator.join, rows)), **options)


@seeded
@given(
    st.sampled_from([text.encode() for text in SAME_TABLE.values()])
    | st.just(workbook(ROWS)).map(bytes),
    st.floats(0, 1),
    st.integers(0, 5),
    st.binary(max_size=3) | cells.map(str.encode),
)
def test_any_damage(data, where, lost, added):
    at = int(where * len(data))
    outcome(data[:at] + added + data[at + lost :])


@seeded
@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2, st.sampled_from(["a", "b, c"])), min_size=1),
    st.sampled_from(",;\t "),
)
def test_what_is_written_is_read(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("x", "y", "c"), *rows])
    columns = map(list, zip(*rows, strict=True))
    assert contents(read(file.getvalue())) == list(zip("xyc", columns, strict=True))


@seeded
@given(
    st.lists(st.tuples(*[st.sampled_from(["1", "2", "NA"]) | cells] * 3), max_size=6),
    st.sampled_from(SEPARATORS),
    st.sampled_from(["1.5", "1,5"]),
)
def test_the_quick_way_agrees_with_the_careful_one(rows, separator, number):
    top = [("x", "y", "c"), ("NA", "", "a")][: 1 + (separator.strip(" ") != "")]
    text = "\n".join(map(separator.join, [*top, *[(number, "2", "a")] * 9, *rows]))
    with patch.object(delimited, "BLOCK", 12), patch.object(delimited, "BLOCK_PER_COLUMN", 1):
        quick = outcome(text)
        with patch.object(delimited, "load_block", return_value=None):
            assert outcome(text) == quick


def test_a_long_table_tells_how_much_of_it_has_been_read():
    shares, context = [], copy_context()
    context.run(on_progress.set, shares.append)
    context.run(read_table, b"x,y\n" + b"0.125,1\n0.375,0\n" * 50_000, "long.csv")
    assert shares == sorted(shares) and shares[0] < 0.1 and 0.9 < shares[-1] < 1
