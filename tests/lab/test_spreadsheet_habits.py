import pytest

from prunecv import lab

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
