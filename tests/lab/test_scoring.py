import csv
import json

import openpyxl
import pytest

from prunecv.cli import main
from prunecv.lab.headings import find_headings

# The rate is 1 where the size is small and 10 where it is large. Kind follows size, but for two.
TRAINING = "size,kind,years,claims\n" + "".join(
    f"{size + 0.5},{'ab'[(size > 24) != (size in (3, 30))]},2,{20 if size > 24 else 2}\n"
    for size in range(40)
)
OVERALL = (25 * 2 + 15 * 20) / 80
LOW, HIGH = (50 + 1) / (50 + 1 / OVERALL), (300 + 1) / (30 + 1 / OVERALL)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text(TRAINING)

    def run(new, *options, features="size,kind"):
        (tmp_path / "new.csv").write_text(new)
        words = f"lab old.csv --target claims --exposure years --features {features}".split()
        if main([*words, "--predict", "new.csv", "-o", "out.csv", *options]):
            return None
        return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))

    return run


def test_every_row_comes_back_with_a_prediction_whatever_it_lacks(lab, capsys):
    rows = lab("kind,years,size\na,0.5,30\nB,1,\n,,NA\nnew,1,NA\nb,,\n", "--json")
    assert [row["kind"] for row in rows] == ["a", "B", "", "new", "b"]
    assert [float(row["prediction"]) for row in rows] == pytest.approx([HIGH, HIGH, LOW, LOW, HIGH])
    assert (float(rows[0]["expected"]), rows[4]["expected"]) == (pytest.approx(HIGH / 2), "")
    printed = capsys.readouterr()
    assert "never saw “new”" in printed.err
    result = json.loads(printed.out)
    assert result["records"] == 40
    # The surrogate is right in 38, against 25 for the majority.
    assert result["importance"] == pytest.approx({"size": 15 / 28, "kind": 13 / 28})


def test_a_workbooks_later_sheet_can_be_scored(lab, capsys):
    book = openpyxl.Workbook()
    for name, sizes in (("2025", (1, 2, 3)), ("2026", (30, 2))):
        sheet = book.create_sheet(name)
        for row in [("size", "kind"), *((size, "a") for size in sizes)]:
            sheet.append(row)
    book.save("both.xlsx")
    rows = lab("", "--predict", "both.xlsx", "--predict-sheet", "2026")
    assert [float(row["prediction"]) for row in rows] == pytest.approx([HIGH, LOW])
    assert lab("", "--predict", "both.xlsx", "--predict-sheet", "2027") is None
    assert "2027" in capsys.readouterr().err


def test_a_file_of_one_column_can_be_scored(lab):
    rows = lab('size\n30\n""\n2\n', features="size")
    assert [float(row["prediction"]) for row in rows] == pytest.approx([HIGH, LOW, LOW])


def rates(rows):
    return [float(row["prediction"]) if row["prediction"] else None for row in rows]


def test_headings_match_in_any_capitals_and_other_columns_may_share_a_name(lab):
    rows = lab("Renewals\n\nnote;KIND;Years;note;SIZE\nx;a;0,5;y;30\nx;a;2;y;1\n")
    assert rates(rows) == pytest.approx([HIGH, LOW])
    assert [float(row["expected"]) for row in rows] == pytest.approx([HIGH / 2, LOW * 2])
    assert rates(lab("SIZE\n30\n", features="Size")) == pytest.approx([HIGH])


def test_a_heading_never_stands_for_two_predictors_and_its_spaces_may_change():
    assert find_headings(["x", "X"], ["x"]) == {"x": "x"}
    assert find_headings(["Car age", "age<25"], ["CAR.AGE", "age>25"]) == {"Car age": "CAR.AGE"}


def test_an_empty_row_keeps_its_place_and_gets_no_prediction(lab, tmp_path):
    rows = lab("size,kind\n30,b\n\n,\n , \n1,a\n,\n\n")
    assert rates(rows) == pytest.approx([HIGH, None, None, LOW])
    assert (tmp_path / "out.csv").read_text().splitlines()[2:5] == ["", ",,", ",,"]


def test_a_row_of_dashes_under_the_header_is_no_record(lab):
    rows = lab("size,kind\n-,\n" + "30,b\n" * 5)
    assert rates(rows) == pytest.approx([None, *[HIGH] * 5])


def test_a_last_record_with_only_its_id_is_scored_and_a_note_is_not(lab):
    rows = lab("id,size,kind\nP9,30,b\nP10,,\nSource: the register,,\n")
    assert rates(rows) == pytest.approx([HIGH, LOW, None])


@pytest.mark.parametrize("level", ["Total loss", "average", "2011-12"])
def test_a_known_level_is_not_taken_for_a_total_or_a_date(lab, tmp_path, level):
    old = TRAINING.replace(",b,", f",{level},").replace(",a,", ",2018-19,")
    (tmp_path / "old.csv").write_text(old)
    assert rates(lab(f"kind,size\n,1\n{level},\n")) == pytest.approx([LOW, HIGH])


def test_a_number_that_could_be_read_two_ways_is_noted(lab, capsys):
    lab('size,kind\n"1,250",a\n')
    assert "“1,250” is read as 1250" in capsys.readouterr().err


def test_the_files_own_text_stays_text_and_keeps_its_heading_apart(lab):
    (row,) = lab("size,kind,prediction\n1,a,=1+1\n")
    assert row["prediction (in the file)"] == "'=1+1"


@pytest.mark.parametrize(
    ("new", "options", "message"),
    [
        ("size,other\n1,2\n", [], "new.csv: There is no column called “kind”"),
        ("size,kind\n1.5,a\n2.5,a\noops,b\n", [], "Row 4, column “size”"),
        ("size,kind\n1,a\n3+,b\n", [], "Row 3, column “size”"),
        ("SIZE,Size,kind\n1,2,a\n", [], "“SIZE” and “Size” could each be “size”"),
        ("a,b\n1,2\n", [], "no columns called “size” and “kind”"),
        ("size,kind\n", [], "a row for each new record"),
        ("size,kind\n1,a\n", ["--held-out", "old.csv"], "Choose another name"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(lab, capsys, new, options, message):
    assert lab(new, *options) is None
    assert message in capsys.readouterr().err
