from datetime import date, datetime, timedelta

import openpyxl
import pytest

from prunecv import lab
from prunecv.cli import main
from prunecv.lab_report.console import as_text
from tests.misreadings import MISREAD

ROWS = range(1, 41)


def data(header, line):
    return lab.read_data("\n".join([header, *map(line, ROWS)]).encode())


def test_dollars_with_thousands_commas_are_numbers():
    paid = data("age,paid", lambda n: f'{n * 7 % 13},"${n * 95:,}"').column("paid")
    assert paid.values.tolist() == [n * 95 for n in ROWS]


def test_a_title_of_two_cells_and_a_heading_with_a_hash_are_told_apart():
    found = data("Claims study,2024 extract,\n# of claims,age,zone", lambda n: f"{n % 3},{n % 7},a")
    assert (found.names, found.records) == (("# of claims", "age", "zone"), 40)


def test_a_spreadsheets_error_is_not_taken_for_a_class():
    found = data("age,paid", lambda n: f"{n % 9},{'#DIV/0!' if n == 7 else n % 4 * 250}")
    with pytest.raises(lab.InputError, match="Row 8"):
        lab.run(found, lab.Settings(target="paid"))


def test_a_policy_number_is_an_id():
    found = data("policy_no,age,paid", lambda n: f"{n * n + 100},{n % 9},{n % 4}")
    assert lab.run(found, lab.Settings(target="paid")).settings.predictors == ("age",)


def run_file(name, target, **settings):
    data = lab.read_data((MISREAD / name).read_bytes())
    return lab.run(data, lab.Settings(target=target, **settings))


def column_of(cells, separator="\t"):
    lines = [f"x{separator}y", *(f"{cell}{separator}{n % 2}" for n, cell in enumerate(cells))]
    return lab.read_data("\n".join(lines).encode()).column("x")


def texts(column):
    return [column.text(row) for row in range(len(column.values))]


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (["8,171", "12,000"], "\t", [8171, 12000]),
        (['"8,171"', "950"], ",", [8171, 950]),
        (["-$11,387.86", "$-5.00", "$ 8,171", "$ -"], "\t", [-11387.86, -5, 8171, 0]),
        (["(11,387.86)", "($5.00)", "$(7)", "1,200.00-"], "\t", [-11387.86, -5, -7, -1200]),
        (["1.234,50 €", "-8.171 €", "(2,5)"], ";", [1234.5, -8171, -2.5]),
        (["1.250", "980"], ";", [1250, 980]),
        (["USD 5", "6 USD"], ";", [5, 6]),
    ],
)
def test_money_is_a_number_however_it_is_dressed(cells, separator, values):
    assert column_of(cells, separator).values.tolist() == values


def test_a_doubtful_decimal_mark_can_be_stated():
    data = lab.read_data(b"x;y\n1,250;a\n2,500;b")
    assert "two ways" in data.column("x").doubt
    assert data.with_kinds({"x": "decimal-comma"}).column("x").values.tolist() == [1.25, 2.5]
    assert data.with_kinds({"x": "decimal-point"}).column("x").values.tolist() == [1250, 2500]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%b-%y"),
        *("%d %B %Y", "%b %d, %Y", "%d%b%Y", "%Y-%m-%d 00:00:00", "%m/%d/%Y 12:00 AM"),
    ],
)
def test_a_date_is_the_same_in_any_spelling(spelling):
    days = [date(1955, 12, 3), date(1999, 1, 31), date(2024, 5, 13)]
    if "%y" in spelling:
        days.insert(1, date(1975, 2, 1))
    days.insert(1, date(2010, 7, 7))
    column = column_of([day.strftime(spelling) for day in days])
    assert (column.is_date, texts(column)) == (True, list(map(str, days)))


def test_the_order_of_day_and_month_can_be_stated_and_seasons_are_not_dates():
    data = lab.read_data(b"x,y\n1/2/2024,a\n3/4/2024,b")
    assert texts(data.with_kinds({"x": "day-first"}).column("x")) == ["2024-02-01", "2024-04-03"]
    assert texts(data.with_kinds({"x": "month-first"}).column("x")) == ["2024-01-02", "2024-03-04"]
    assert column_of(["2010-11", "2011-12", "2012-13"]).levels[0] == "2010-11"


@pytest.mark.parametrize("name", ["lab-dates.csv", "lab-dates-repeated.csv"])
def test_a_date_is_cut_once_and_the_cut_prints_as_a_date(name):
    experiment = run_file(name, "lapsed")
    assert experiment.refit.leaves == 2
    assert "start_date < 2024-05-17" in as_text(experiment)
    new = lab.read_data(b"start_date,age\n16 May 2024,30\n17 May 2024,30")
    assert lab.predict(experiment, new) == ["no", "yes"]


def test_a_workbook_is_read_from_the_sheet_with_the_data_or_the_one_named(tmp_path, capfd):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Author", "Pricing team"])
    for name, count in (("Trial", 12), ("Claims", 40)):
        sheet = book.create_sheet(name)
        sheet.append(["start", "paid"])
        for n in range(count):
            sheet.append([datetime(2024, 1, 1) + timedelta(days=n), 100 * (n >= 20) + n % 2])
    book.save(path)
    assert lab.read_data(path.read_bytes()).records == 40
    assert lab.read_data(path.read_bytes(), sheet="trial").records == 12
    assert main(["lab", str(path), "--target", "paid"]) == 0
    assert "start < 2024-01-21" in capfd.readouterr().out
    assert main(["lab", str(path), "--target", "paid", "--sheet", "Last year"]) == 1
    assert "“Trial”, “Claims”" in capfd.readouterr().err


def test_one_bad_cell_is_named_and_fails_only_a_run_that_uses_its_column():
    with pytest.raises(lab.InputError, match="Row 2, column “income”"):
        run_file("lab-one-bad-cell.csv", "cost")
    for unticked in ({"predictors": ["age"]}, {"left_out": ["income", "region"]}):
        settings = run_file("lab-one-bad-cell.csv", "cost", kinds={"region": "number"}, **unticked)
        assert "income" not in settings.settings.predictors


def cv_error(experiment):
    return experiment.curve.errors[experiment.chosen]


def test_na_beside_blanks_is_a_level_of_a_predictor():
    experiment = run_file("lab-na-is-a-level.csv", "cost")
    assert cv_error(experiment) == pytest.approx(8, abs=3)
    new = lab.read_data(b"region,other\nNA,1\nNA,2")
    assert lab.predict(experiment, new) == pytest.approx([903, 903], abs=5)


def test_na_is_no_level_where_it_marks_a_missing_number_and_blanks_are_one_as_in_r():
    def row(n):
        gear = ["auto", "", "NA"][n % 3]
        return f"{'NA' if n == 5 else n % 7},{gear},{50 * (gear == '') + n % 4}"

    found = data("x,gear,y", row)
    assert found.column("gear").levels == ("(blank)", "auto")
    experiment = lab.run(found, lab.Settings(target="y", max_depth=1))
    blank, auto = lab.predict(experiment, lab.read_data(b"x,gear\n1,\n1,auto"))
    assert (blank > 25, auto < 25) == (True, True)


def test_blanks_and_na_are_both_missing_where_the_numbers_have_both():
    found = data("x,gear", lambda n: f"{['1', '2', '', 'NA'][n % 4]},{['a', '', 'NA'][n % 3]}")
    assert found.column("gear").levels == ("a",)


def test_the_full_stop_that_sas_writes_is_missing_among_categories_too():
    found = data("x,y", lambda n: f"{n % 7},{'ab.'[n % 3]}")
    assert found.column("y").levels == ("a", "b")


def test_a_column_called_fold_is_a_predictor_if_it_holds_words():
    found = data("Fold,x,y", lambda n: f"{['L on R', 'Neither'][n % 2]},{n % 5},{n % 7}")
    assert lab.run(found, lab.Settings(target="y")).settings.predictors == ("Fold", "x")


def test_na_and_capitals_can_be_kept_as_written():
    found = data("x,y", lambda n: f"{n % 7},{['Yes', 'yes', 'Yes', 'NA', 'no'][n % 5]}")
    assert found.column("y").levels == ("Yes", "no")
    assert "“yes” counts as “Yes”" in " ".join(found.notes)
    assert found.with_kinds({"y": "as-written"}).column("y").levels == ("NA", "Yes", "no", "yes")


def test_na_beside_blanks_is_no_class_to_predict():
    found = data("x,y", lambda n: f"{n % 7},{['a', 'b', 'NA', ''][n % 4]}")
    assert lab.run(found, lab.Settings(target="y")).target.levels == ("a", "b")


def test_seventy_levels_are_split_in_one_step():
    experiment = run_file("lab-70-levels.csv", "price")
    assert experiment.refit.leaves == 2
    assert cv_error(experiment) == pytest.approx(8, abs=3)


def test_a_rare_class_is_noted_and_not_refused():
    experiment = run_file("lab-rare-class.csv", "kind")
    assert (experiment.refit.leaves, len(experiment.folds)) == (2, 10)
    assert "some of the 10 folds have none" in " ".join(experiment.notes)


def test_a_row_of_units_is_set_aside():
    experiment = run_file("lab-units-row.csv", "cost")
    assert len(experiment.training_lines) == 60
    assert "Row 2 is skipped as units" in " ".join(experiment.notes)


@pytest.mark.parametrize(
    "subtotal", ["{zone} Total,,{paid}", "Subtotal,9,1", "Total,9,{paid}", ",Total {zone},{paid}"]
)
def test_subtotals_are_set_aside(subtotal):
    lines = ["zone,age,paid"]
    for zone in ("North", "South"):
        lines += [f"{zone},{age},{10 * age}" for age in range(20, 30)]
        lines.append(subtotal.format(zone=zone, paid=2450))
    found = lab.read_data("\n".join([*lines, "Grand Total,,4900"]).encode())
    assert (found.records, found.column("paid").values.max()) == (20, 290)
    assert "subtotals: 2 rows" in " ".join(found.notes)


def test_a_total_loss_is_a_record():
    found = data("damage,age,paid", lambda n: f"{'Total loss' if n % 2 else 'Partial'},{n},{n % 3}")
    assert found.records == 40


@pytest.mark.parametrize("name", ["PolicyNo", "Policy Number", "Policy #", "policy", "POLICYNUM"])
def test_a_policy_number_that_repeats_is_still_an_id(name):
    found = data(f"{name},age,paid", lambda n: f"{(n // 2) ** 2 + 50_000},{n % 9},{n % 4}")
    assert lab.run(found, lab.Settings(target="paid")).settings.predictors == ("age",)


def test_a_number_of_claims_is_no_id():
    found = data("claim_number,paid", lambda n: f"{n % 3},{n % 4}")
    assert lab.run(found, lab.Settings(target="paid")).settings.predictors == ("claim_number",)
