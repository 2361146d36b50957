"""With no options, the target and the features are the columns that a course means."""

import pytest
from command_line import fit, inspect, printed, quoted, refusal
from test_reading import read

from perceptron_lab.data.selection import select
from perceptron_lab.data.table import numeric_table
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import open_data


def chosen(text, target=None, features=None, **options):
    """The examples and their notes, from a table with a space between its rows."""
    data, notes = select(read(text.replace(" ", "\n")), target, features, **options)
    return data, " ".join(notes)


TITANIC = (
    "PassengerId,Survived,Pclass,Name,Sex,Age,Embarked 1,0,3,Al,male,22,S 2,1,1,Bea,female,38,C "
    "3,1,3,Cy,female,26,S 4,1,1,Di,female,35,Q 5,0,3,Ed,male,35,S"
)
WEATHER = "sky,wind,play sun,no,no sun,yes,no cloud,no,yes rain,no,yes rain,yes,no"


@pytest.mark.parametrize(
    ("text", "target", "features"),
    [
        ("y,a,b 1,0.9,0.8 -1,0.1,0.3 1,0.7,0.6 -1,0.2,0.15", "y", "a b"),
        ("y,x 1.5,1 2.5,2 4.5,3", "y", "x"),
        ("label,pixel0,pixel1 3,0,0 7,8,1 3,0,1 1,5,0", "label", "pixel0 pixel1"),
        ("Class,tax,war,aid d,y,n,y r,n,y,y d,y,y,n", "Class", "tax=y war=y aid=y"),
        ("id,diagnosis,r,s, 842,M,1.5,2, 517,B,2.5,3, 903,B,1,4,", "diagnosis", "r s"),
        (TITANIC, "Survived", "Pclass Age"),
        ("x,y,colour 0,0,red 0,1,blue 1,0,red 1,1,green", "colour", "x y"),
        ("x,y,z 0,0,1.5 0,1,2.5 1,0,3.5 1,1,4", "z", "x y"),
        ("class,hours,passed 1,2.5,no 2,9,yes 1,7,yes 3,1,no", "passed", "class hours"),
        ("class,age,survived 1,22,0 2,38,1 1,26,1", "survived", "class age"),
        ("label,a,b p,1,2.5 q,2,3.5 r,4,1.5", "b", "a"),
        ("Survived,Age,Sex 0,22,0 1,38,1 1,26,0", "Survived", "Age Sex"),
        ("Day,sky,wind,play 1,sun,no,no 2,rain,no,yes 3,sun,yes,no", "play", "sky=sun wind=yes"),
        ("e,f,g 1,0,2.5 2,1,3.5 4,1,1.5", "g", "e f"),
        ("a,b,id 1.5,0,11 2.5,1,12 0.5,1,13", "b", "a"),
    ],
)
def test_the_target_and_features(text, target, features):
    data, _ = chosen(text)
    assert (data.targets, data.features) == ((target,), tuple(features.split()))


def test_a_column_that_is_named_as_a_feature_is_not_the_target():
    assert chosen("y,a,b 1,0.9,0.8 -1,0.1,0.3", features=["y", "a"])[0].targets == ("b",)


def test_a_table_that_is_not_from_a_file_is_taken_as_it_stands():
    table = numeric_table("saved", ["id", "y", "b"], [[1, 0, 0], [2, 1, 0], [3, 1, 0]])
    data, notes = select(table, None, None)
    assert (data.features, data.targets, data.lines, notes) == (("id", "y"), ("b",), None, [])


def test_a_guessed_target_must_vary():
    digits = "3,0,9,0 7,8,0,0 1,5,5,0 3,0,7,0"
    with pytest.raises(InputError, match=r"column 4, but it is always 0.*--target 1"):
        chosen(digits)
    assert len(chosen(digits, exercise=True)[0]) == len(chosen(digits, ["4"])[0]) == 4
    assert len(chosen("3,0,9,0")[0]) == 1


def test_an_empty_target_is_not_replaced_by_another_column():
    with pytest.raises(InputError, match="every row lacks a value in label"):
        chosen("a,b,label 1,2, 3,5,")


def test_names_are_not_classes():
    with pytest.raises(InputError, match=r"\(model\) looks like names.*--target speed"):
        chosen("speed,mass,model 12,3.1,aa 15,2.7,bb 11,3.6,cc 18,2.2,dd")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("ill,hours,pay no,2.5,310 yes,9.1,120 no,1.5,450 yes,8.2,275", "--target ill"),
        ("1,14.2,1065 1,13.2,1050 2,12.3,520 2,12.4,680 3,12.8,630 3,12.9,530", "--target 1"),
        ("842302,M,17.9,0.11 842517,B,20.5,0.08 843009,M,19.6,0.09", "--target 2"),
        (" ".join(f"{i % 3}{',0' * 63},{9 * (i == 0)}" for i in range(12)), "--target 1"),
        ("admit,gre,rank 0,380,3 1,660,3 1,800,1 0,520,4", "--target admit"),
    ],
)
def test_a_class_in_front_gets_a_note(text, advice):
    assert advice in chosen(text)[1]


@pytest.mark.parametrize(
    "name", ["RowId", "id", "PassengerId", "User ID", "userid", "编号", "Patient no.", "No", "#"]
)
def test_an_identifier_is_left_out_unless_it_is_asked_for(name):
    table = read(f"{name},size,ripe\n1,0.5,yes\n2,0.9,yes\n3,0.4,no\n")
    data, notes = select(table, None, None)
    assert data.features == ("size",)
    assert name in notes[0]
    assert select(table, None, [name, "size"])[0].features == (name, "size")


@pytest.mark.parametrize("name", ["x", "year", "paid", "acid", "visit"])
def test_a_measurement_that_counts_is_kept(name):
    first = 2 if name in ("paid", "acid") else 1
    data, notes = chosen(
        f"{name},b,f " + " ".join(f"{i + first},{i % 3},{i % 2}" for i in range(10))
    )
    assert data.features == (name, "b")
    assert ("may be a row number" in notes) == (name == "visit")


@pytest.mark.parametrize("first", [lambda i: i + 1, lambda i: 1_000_025 + i * 7919 % 5000])
def test_an_unnamed_identifier(first):
    rows = [f"{first(i)},{i % 3},{i % 4},{i % 5},{2 + i % 2 * 2}" for i in range(12)]
    assert chosen(" ".join(rows))[0].features == ("x2", "x3", "x4")
    few, notes = chosen(" ".join(rows[:4]))
    assert "x1" in few.features
    assert "column 1 may be" in notes


def test_a_column_that_is_mostly_empty_does_not_cost_its_rows():
    data, notes = chosen("a,b,y 1,5,0 " + " ".join(f"{i % 4},,{i % 2}" for i in range(11)))
    assert (len(data), data.features, notes) == (12, ("a",), "Left out as mostly empty: b.")


def test_orange_says_what_its_columns_are_for():
    table = read("kind\tn\tlen\nd\tc\tc\nclass\tmeta\t\ncat\t7\t1.5\ndog\t3\t4\n")
    data, _ = select(table, None, None)
    assert (data.targets, data.features, data.lines.tolist()) == (("kind",), ("len",), [4, 5])


def test_text_becomes_features_of_0_and_1():
    data, _ = chosen(WEATHER)
    assert data.features == ("sky=cloud", "sky=rain", "sky=sun", "wind=yes")
    expected = [[0, 0, 1, 0], [0, 0, 1, 1], [1, 0, 0, 0], [0, 1, 0, 0], [0, 1, 0, 1]]
    assert data.values.tolist() == expected
    assert chosen(WEATHER, features=data.choice)[0].values.tolist() == expected


def test_text_that_is_named_may_be_part_of_a_product():
    data, _ = chosen(TITANIC, features=["sex", "Sex*Age", "embarked=q"])
    assert data.features == ("Sex=male", "Sex=male*Age", "Embarked=Q")
    assert data.expand(data.values).T.tolist() == [
        [1, 0, 0, 0, 1],
        [22, 0, 0, 0, 35],
        [0, 0, 0, 1, 0],
    ]
    with pytest.raises(InputError, match="too many different values"):
        chosen(TITANIC, features=["name"])


def test_text_features_are_saved_and_reopened(tmp_path):
    (data := tmp_path / "weather.csv").write_text(WEATHER.replace(" ", "\n"))
    saved = quoted(tmp_path / "weather.toml")
    weights = fit(f"{quoted(data)} --save {saved}")["weights"]
    assert fit(saved)["weights"] == weights
    assert inspect(f"{saved} --features sky")["features"] == ["sky=cloud", "sky=rain", "sky=sun"]


def test_nothing_of_a_skipped_row_is_kept(tmp_path):
    text = "h,town,result\nNA,Oslo,withdrawn\n1,Rome,pass\n2,Bern,fail\n3,Rome,pass\n"
    data, _ = select(read(text), None, ["h", "town"])
    assert (data.features, data.labels) == (("h", "town=Rome"), ("pass", "fail"))
    assert (data.cells[:, -1].tolist(), data.lines.tolist()) == ([0, 1, 0], [3, 4, 5])
    (path := tmp_path / "marks.csv").write_text(text)
    printed(f"fit {quoted(path)} --features h,town --save {quoted(tmp_path / 'marks.toml')}")
    saved = (tmp_path / "marks.toml").read_text("utf-8")
    assert "withdrawn" not in saved
    assert "Oslo" not in saved
    assert "no class" in refusal(f"fit {quoted(path)} --positive withdrawn")


def apart(folder, x, y):
    (folder / "x.txt").write_text(x)
    (folder / "y.txt").write_text(y)
    table = open_data(str(folder / "x.txt"), targets=str(folder / "y.txt")).table
    return select(table, None, None)[0]


@pytest.mark.parametrize(
    "y",
    ["0\n0\n1\n", "  0.0e+00\n  0.0e+00\n  1.0e+00", "y\n0\n0\n1", "0 0 1", ",y\n0,0\n1,0\n2,1",
     "big cat\nbig cat\nsmall dog", "kind\ncat\ncat\ndog"],
)  # fmt: skip
def test_targets_in_a_file_of_their_own(tmp_path, y):
    data = apart(tmp_path, "1 2.5\n2 1\n3.5 4\n", y)
    assert data.cells.tolist() == [[1, 2.5, 0], [2, 1, 0], [3.5, 4, 1]]


def test_targets_must_belong_to_their_rows(tmp_path):
    x = "id,a\n7,0.5\n8,1.5\n"
    assert apart(tmp_path, x, "id,y\n7,0\n8,1").cells.tolist() == [[0.5, 0], [1.5, 1]]
    with pytest.raises(InputError, match="same order"):
        apart(tmp_path, x, "id,y\n8,1\n7,0")
    with pytest.raises(InputError, match=r"y.txt has 3 rows, but x.txt has 2"):
        apart(tmp_path, x, "0\n1\n1")


def test_an_empty_target_is_blamed_and_not_a_column_with_one_gap():
    with pytest.raises(InputError, match=r"every row lacks a value in label\."):
        chosen("a,b,label 1,,? 2,3,? 4,5,?")
