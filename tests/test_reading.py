"""Tables as people write them give the right values, or a message that names the cause."""

import locale
import math
import re

import pytest

from perceptron_lab import limits
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.errors import InputError


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, "t.csv", **options)


def values_of(column):
    assert column.fault is None
    labels = column.labels
    return [None if math.isnan(v) else labels[int(v)] if labels else v for v in column.values]


def contents(table):
    return [(column.name, values_of(column)) for column in table.columns]


PLAIN = "size,mass,kind\n1.5,-2,big cat\n3,4.25,dog\n"
TABS = PLAIN.replace(",", "\t")
VALUES = [[1.5, 3], [-2, 4.25], ["big cat", "dog"]]
NAMED = list(zip(["size", "mass", "kind"], VALUES, strict=True))
SAME_TABLE = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "aligned tabs": PLAIN.replace(",", "\t\t"),
    "aligned spaces": "size   mass  kind\n 1.5     -2  big cat\n   3   4.25  dog\n",
    "spaces and quotes": 'size mass kind\n1.5 -2\t"big cat"\n3   4.25\t"dog"\n',
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "decimal commas, tabs": PLAIN.replace(",", "\t").replace(".", ","),
    "decimal commas, spaces": 'size mass kind\n1,5 -2 "big cat"\n3 4,25 dog',
    "decimal commas, quoted": 'size,mass,kind\n"1,5",-2,big cat\n3,"4,25",dog',
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "blank rows": PLAIN.replace("\n", "\n\n ,,\n"),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "stray spaces": PLAIN.replace(",", " , "),
    "quotes": '"size","mass","kind"\n"1.5","-2","big\ncat"\n"3", "4.25", "dog"\n',
    "Unicode minus": PLAIN.replace("-", "−"),
    "title": "Pets of 2024\n\n" + PLAIN,
    "details above": "Pets,,\nRows,2,\n,,\n" + PLAIN,
    "group names": "Body,,Class\n" + PLAIN,
    "units": PLAIN.replace("kind\n", "kind\ncm,kg,\n"),
    "comments": '# a "note, with, commas\n' + PLAIN.replace("3,", "% 1,2,x\n3,"),
    "header in a comment": "# " + PLAIN,
    "footer": PLAIN + "\nSource: my notebook\n",
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "code fence": f"```csv\n{PLAIN}```\n",
    "Markdown": "|size|mass|kind|\n|---|---|---|\n| 1.5 | -2 | big cat |\n| 3 | 4.25 | dog |\n",
    "ARFF with comments and escapes": "@relation p % pets\n@attribute size real % cm\n"
    "@attribute \"mass\" real\n@attribute kind {'big cat',dog}\n@data % it's data\n"
    "1.5, -2, 'big\\tcat' % first, of two\n3,4.25,\"dog\"%\n",
    "Orange": "size\tmass\tkind\nc\tcontinuous\td\n\t\tclass\n" + TABS.partition("\n")[2],
    "Orange without flags": "size\tmass\tkind\nc\tc\td\n\t\t\n" + TABS.partition("\n")[2],
    "Orange in short": PLAIN.replace("size,mass,kind", "C#size,mass,cD#kind"),
    "ARFF": "% pets\n@RELATION p\n@attribute size real\n@attribute 'mass' real\n"
    "@attribute kind {'big cat',dog}\n@data\n1.5,-2,'big cat'\n%\n3,4.25,dog\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_in_many_forms(form):
    assert contents(read(SAME_TABLE[form])) == NAMED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    table = read("Größe,µ × 2\n1,é\n".encode(encoding))
    assert contents(table) == [("Größe", [1]), ("µ × 2", ["é"])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,yes", [[1], [2], ["yes"]]),
        ("1 2 a\n3 4 b", [[1, 3], [2, 4], ["a", "b"]]),
        ("1,-\n2,+\n3,-", [[1, 2, 3], ["-", "+", "-"]]),
        ("Group 1\t2.5\nGroup 2\t3", [["Group 1", "Group 2"], [2.5, 3]]),
        ("10\t39,5\n19\t4", [[10, 19], [39.5, 4]]),
        ("?,?,a\n1,2,b", [[None, 1], [None, 2], ["a", "b"]]),
        ("1.234,5;1\n2,5;0", [[1234.5, 2.5], [1, 0]]),
        ('"1,234.5",1\n2.5,0', [[1234.5, 2.5], [1, 0]]),
    ],
)
def test_small_tables_without_a_header(text, expected):
    table = read(text)
    assert not table.has_header
    assert contents(table) == [("", column) for column in expected]


@pytest.mark.parametrize("header", [",x,y", '"","x","y"', "Unnamed: 0,x,y", '"x","y"'])
def test_an_index_column_has_no_name(header):
    assert contents(read(header + "\n1,5,6\n2,7,8")) == [("", [1, 2]), ("x", [5, 7]), ("y", [6, 8])]


@pytest.mark.parametrize("gap", ["", "?", "NA", "n/a", "NaN", " NA ", "#N/A", "null"])
def test_missing_values(gap):
    table = read(f"x,y,c\n{gap},1,a\n2,3,{gap}\n")
    assert contents(table) == [("x", [None, 2]), ("y", [1, 3]), ("c", ["a", None])]


def test_labels_are_merged_across_case_and_spaces():
    assert read("1,Cat\n2, cat \n3,CAT\n4,dog").columns[1].labels == ("Cat", "dog")


def test_classes_may_mix_numbers_and_words():
    assert read("x,doors\n" + "1,2\n1,4\n1,more\n" * 5).columns[1].labels == ("2", "4", "more")


@pytest.mark.parametrize("title", ["Pets", "Pets,,", "Field trial, 2024", "Rows:,2"])
def test_a_title_above_a_table_without_a_header(title):
    assert contents(read(title + "\n1,2,0\n3,4,1")) == [("", [1, 3]), ("", [2, 4]), ("", [0, 1])]


def test_what_is_skipped_is_noted():
    table = read("Pets\nname,x\na,1\nb,2\nTotal,3\n")
    assert contents(table) == [("name", ["a", "b"]), ("x", [1, 2])]
    assert "line 1" in table.notes[0]
    assert "line 5" in table.notes[1]


@pytest.mark.parametrize("slip", ["1..5", "O.5", "3.2x", "abc", "1_0", "inf", "1e31", "5 123"])
@pytest.mark.parametrize("row", [0, 1, 2])
@pytest.mark.parametrize("header", ["", "x,y,c\n"])
def test_one_mistyped_number_is_a_fault_of_its_column(slip, row, header):
    rows = [f"{i}.5,{slip if i == row else 7},{'aba'[i]}\n" for i in range(3)]
    table = read(header + "".join(rows))
    x, y, _ = table.columns
    assert (table.has_header, values_of(x), y.labels) == (bool(header), [0.5, 1.5, 2.5], None)
    assert y.fault.startswith(f"t.csv: line {row + 1 + bool(header)}, column 2")
    assert slip in y.fault


def test_a_number_that_reads_two_ways_needs_the_option():
    text = "1,234;0\n2,500;1\n"
    assert "--decimal" in read(text).columns[0].fault
    assert values_of(read(text, decimal="comma").columns[0]) == [1.234, 2.5]
    assert values_of(read(text, decimal="point").columns[0]) == [1234, 2500]
    assert "--decimal" in read(text.replace(",", ".")).notes[0]


def test_a_first_row_that_reads_two_ways_needs_the_option():
    text = "0,1,2\n" + "0.5,0.25,1.5\n" * 5
    with pytest.raises(InputError, match="--header yes"):
        read(text)
    assert [column.name for column in read(text, header=True).columns] == ["0", "1", "2"]
    assert len(read(text, header=False)) == 6


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("1,2\n1,2,3\n4,5,6", "line 1 has 2 cells"),
        ("x,y\n1,2\n3,4,5\n6,7", "line 3 has 3 cells"),
        ("x,y\n1,2\nwords\n6,7", "line 3 has 1 cell"),
        ("x,y\n0,0,0\n0,1,1", "line 1 has 2 names"),
        ('x,c\n1,"a\n2,b\n3,c', "line 2 has a quote"),
        ("@relation r\n@attribute x real\n@data\n{0 1}", "sparse"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "web page"),
        (bytes(range(128)) * 4, "binary"),
        (bytes(range(256)) * 4, "binary"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"MATLAB 5.0 MAT-file, Platform: GLNXA64\x00\x01IM", "MATLAB.*dlmwrite"),
        ("1 1:2\n0 2=3", "line 2 is not in LIBSVM"),
        ("1 1:2\n0 2:3 2:4", "line 2 repeats a feature"),
        ("1 1:2\n0 999999999:1", "limit is 1,000 features"),
        pytest.param("1," * 400_000, "too long", id="one long line"),
        pytest.param("1," * 2_000 + "1", "2,001 columns", id="too wide"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(data)


@pytest.mark.parametrize("rows", [51, 500])
def test_too_many_rows(monkeypatch, rows):
    monkeypatch.setattr(limits, "CELLS", 50)
    assert len(read("1,2\n" * 50)) == 50
    with pytest.raises(InputError, match="more than 50 rows"):
        read("1,2\n" * rows)


def test_a_fault_far_down_names_its_line():
    table = read("x,y\n\n" + "1,2\n" * 40_000 + "3,4o\n" + "1,2\n" * 10)
    assert "line 40003, column 2 (y)" in table.columns[1].fault


def test_negatives_in_brackets_do_not_make_a_column_text():
    column = read("x,y\n(1.5),0\n(2),1\n(3),1\n4,0").columns[0]
    assert "“(1.5)” may or may not be negative" in column.fault


def test_a_long_file_with_gaps_and_trailing_separators():
    table = read("x;y;c\n" + "1,5;;a.b;\nNA;2;;\n" * 12_000)
    columns = [[1.5, None], [None, 2], ["a.b", None]]
    assert [values_of(column) for column in table.columns] == [pair * 12_000 for pair in columns]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1/2", "-3/4", "1 1/2", "2"], [0.5, -0.75, 1.5, 2]),
        (["46%", "7 %", "-0.5%", "0"], [0.46, 0.07, -0.005, 0]),
        (["$12.50", "-$3", "$1,200", "$ 7"], [12.5, -3, 1200, 7]),
        (["12,50 €", "1.200,00 €", "3 €"], [12.5, 1200, 3]),
    ],
)
def test_fractions_percentages_and_prices(cells, expected):
    column = read("x\ty\n" + "".join(f"{cell}\t1\n" for cell in cells)).columns[0]
    assert values_of(column) == expected
    assert column.reading == f"{cells[0]} as {expected[0]}"


@pytest.mark.parametrize(
    "cells", [["120/80", "135/90"], ["03/2024", "11/2024"], ["1/2/24", "3/4/24"]]
)
def test_dates_and_blood_pressures_are_not_fractions(cells):
    assert values_of(read(f"x,y\n{cells[0]},1\n{cells[1]},2").columns[0]) == cells


@pytest.mark.parametrize("cells", [("$1", "€2"), ("46%", "51")])
def test_two_units_in_a_column_are_a_fault(cells):
    fault = read("x,y\n{},1\n{},2".format(*cells)).columns[0].fault
    assert f"line 3, column 1 (x): “{cells[1]}” has another unit" in fault


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_a_space_groups_thousands(space, separator):
    table = read(f"1{space}200{separator}3\n2{space}850{separator}4\n")
    assert contents(table) == [("", [1200, 2850]), ("", [3, 4])]


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("names", [["# of rooms", "price"], ["# rooms", "# baths"]])
def test_a_name_may_begin_with_a_number_sign(names, header):
    table = read(",".join(names) + "\n3,4\n5,6", header=header)
    assert contents(table) == [(names[0], [3, 5]), (names[1], [4, 6])]


@pytest.mark.parametrize(
    "title",
    [
        "Weights of cats",
        "My pet table",
        "Iris flower data",
        "Cat survey results\n",
        "Homework 2 points\n",
    ],
)
@pytest.mark.parametrize("header", ["", "a b c\n"])
def test_a_title_with_as_many_words_as_columns(title, header):
    table = read(f"{title}\n{header}1 2 0\n3 4 1\n")
    names = header.split() or [""] * 3
    assert contents(table) == list(zip(names, [[1, 3], [2, 4], [0, 1]], strict=True))


@pytest.mark.parametrize("header", ["from to cost", "a and or", "Height weight class"])
def test_names_between_spaces_are_no_title(header):
    assert [column.name for column in read(f"{header}\n1 2 0\n3 4 1").columns] == header.split()


def test_libsvm_has_zeros_where_features_are_absent():
    table = read("# made up\n-1\n+1 1:0.5 3:1 # first\n-1 qid:2 2:-2e-1\n")
    expected = [[0, 0.5, 0], [0, 0, -0.2], [0, 1, 0], [-1, 1, -1]]
    assert [values_of(column) for column in table.columns] == expected
    assert table.lines.tolist() == [2, 3, 4]


def test_arff_quotes_hide_percent_signs_and_other_quotes():
    rows = "1,'5% \\'off\\''\n2,\"a, \\\"b\\\"\"\n3,it's % so it's said\n"
    table = read("@relation r\n@attribute '% fat' real\n@attribute c string\n@data\n" + rows)
    assert contents(table) == [("% fat", [1, 2, 3]), ("c", ["5% 'off'", 'a, "b"', "it's"])]


def test_numbers_that_are_declared_to_be_classes():
    table = read("@relation r\n@attribute x real\n@attribute c {1,2,3}\n@data\n5,3\n6,1\n7,2\n8,?")
    assert values_of(table.columns[1]) == ["3", "1", "2", None]


def test_a_table_of_letters_is_not_oranges():
    assert len(read("e,x,y\nc,d,s\nc,w,m\nc,x,y\ne,d,m", header=True)) == 4


def test_quoted_cells_of_several_lines_in_a_long_file():
    table = read("x,c\n" + '1,"a\nb,\nc"\n2,d\n' * 20_000)
    assert values_of(table.columns[1]) == ["a b, c", "d"] * 20_000
    assert table.lines[-1] == 80_001


@pytest.mark.parametrize(
    ("name", "encoding"), [("长度", "gbk"), ("рост", "cp1251"), ("気温", "shift_jis")]
)
def test_a_code_page_is_named_or_the_machines_own(monkeypatch, name, encoding):
    data = f"{name},y\n1,2\n".encode(encoding)
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    named = read(data, encoding=encoding)
    assert (named.columns[0].name, named.notes) == (name, ())
    assert re.search("read as .*--encoding", read(data).notes[0])
    monkeypatch.setattr(locale, "getencoding", lambda: encoding)
    assert read(data).columns[0].name == name
    assert read(f"{name},y\n1,2\n").columns[0].name == name


@pytest.mark.parametrize(
    ("encoding", "message"), [("utf-8", "not written in"), ("hex", "no encoding")]
)
def test_a_wrong_encoding(encoding, message):
    with pytest.raises(InputError, match=message):
        read(b"\xe9,y\n1,2", encoding=encoding)


def test_a_total_below_a_column_of_numbers():
    table = read("id,x,c\n1,5,a\n2,6,b\n3,7,a\nTotal,18,all\n")
    assert contents(table) == [("id", [1, 2, 3]), ("x", [5, 6, 7]), ("c", ["a", "b", "a"])]
    assert (table.columns[2].labels, table.lines.tolist()) == (("a", "b"), [2, 3, 4])


@pytest.mark.parametrize("above", ["Walks,,\n", "Weather,,Result\n", "Walks\n\n"])
def test_a_title_above_a_table_of_text(above):
    table = read(above + "rain,wind,walk\nno,no,yes\nno,yes,no\n")
    assert ([column.name for column in table.columns], len(table)) == (["rain", "wind", "walk"], 2)


def test_a_class_that_is_a_number_stays_one_class_in_a_long_sorted_file():
    table = read("x,doors\n" + "1,2.0\n" * 30_000 + "1,more\n" * 30_000)
    assert values_of(table.columns[1]) == ["2.0"] * 30_000 + ["more"] * 30_000
