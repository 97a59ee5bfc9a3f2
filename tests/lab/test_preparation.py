import numpy as np
import pytest

from prunecv.lab import InputError, Settings, bundled, run
from prunecv.lab.experiment import check
from tests.lab.files import cycle, data_of, noise

Y = noise(0)
NAMES = [f"person {row}" for row in range(60)]


def default_predictors(data, target="y"):
    settings, notes = check(data, Settings(target=target))
    return settings.predictors, " ".join(notes)


@pytest.mark.parametrize(
    ("slug", "target", "left_out"),
    [
        ("hitters", "LogSalary", {"Salary", "fold"}),
        ("hitters", "Salary", {"LogSalary", "fold"}),
        ("carseats", "High", {"Sales", "fold"}),
        ("carseats", "Sales", {"High", "fold"}),
        ("penguins", "species", {"fold"}),
        ("insurance", "claim", {"customer_id"}),
    ],
)
def test_only_copies_folds_and_ids_are_left_out_of_the_bundled_sets(slug, target, left_out):
    data = bundled(slug).data
    predictors, notes = default_predictors(data, target)
    assert set(data.names) - {target, *predictors} == left_out
    assert all(f"“{name}” is not a predictor" in notes for name in left_out)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("rounded_log", np.log(Y).round(1), "a copy"),
        ("shortfall", 1 - Y, "a copy"),
        ("band", np.where(Y > 0.5, "high", "low"), "a copy"),
        ("who", NAMES, "an ID"),
        ("PassengerId", np.random.RandomState(1).permutation(60) * 7, "an ID"),
        ("case", range(60), "counts the rows"),
        ("cv_fold", cycle([1, 2, 3]), "fold numbers"),
        ("blank", cycle([""]), "no values"),
    ],
)
def test_a_misleading_column_of_an_upload_is_left_out_with_its_reason(name, cells, reason):
    predictors, notes = default_predictors(data_of(x=noise(1), y=Y, **{name: cells}))
    assert predictors == ("x",)
    assert reason in notes


def test_a_strong_predictor_is_not_taken_for_a_copy():
    classes = np.arange(60) % 2
    data = data_of(apart=noise(1) + 2 * classes, paid=noise(2), y=np.where(classes, "a", "b"))
    assert default_predictors(data) == (("apart", "paid"), "")


def test_a_toy_file_keeps_its_only_predictor_with_a_warning():
    predictors, notes = default_predictors(data_of(x=range(60), y=Y))
    assert (predictors, "although it counts the rows" in notes) == (("x",), True)


def test_a_record_is_kept_unless_it_lacks_the_target_or_every_predictor():
    x, kind = ["?", "?", "?", *noise(1)[3:]], cycle(["a", "b", ""])
    experiment = run(data_of(x=x, kind=kind, y=[*Y[:-1], "NA"]), Settings(target="y"))
    assert experiment.training_lines.tolist() == [2, 3, *range(5, 61)]
    assert experiment.predictors[1].levels == ("a", "b")
    assert experiment.notes[:3] == (
        "Left out for missing values in “y”: 1 record of 60.",
        "Left out for lacking every predictor: 1 record of 60.",
        "Kept despite gaps in “x” and “kind”, and placed by surrogate splits: 20 records.",
    )


def test_a_predictor_that_is_mostly_missing_is_still_a_default():
    data = data_of(x=noise(1), y=Y, patchy=cycle([1.5, "NA", "", 2, ""]))
    assert default_predictors(data)[0] == ("x", "patchy")


@pytest.mark.parametrize(
    ("cells", "fields", "criterion"),
    [
        ([0, 1], {}, "gini"),
        ([0, 1, "NA"], {}, "gini"),
        ([1, 2], {}, "ssr"),
        ([1, 2], {"criterion": "entropy"}, "entropy"),
        ([0, 1], {"criterion": "ssr"}, "ssr"),
        ([0, 1], {"kinds": {"y": "number"}}, "ssr"),
        ([0, 1], {"exposure": "t"}, "poisson"),
    ],
)
def test_a_target_of_0_and_1_is_two_classes_unless_told_otherwise(cells, fields, criterion):
    experiment = run(data_of(x=Y, t=noise(2), y=cycle(cells)), Settings(target="y", **fields))
    assert experiment.settings.criterion == criterion
    assert len(experiment.target.levels) == 2 * (criterion in ("gini", "entropy"))


def test_an_exposure_is_no_predictor_and_a_record_without_one_is_left_out():
    data = data_of(x=Y, exposure=[0, "", *noise(2)[2:]], y=cycle([0, 1, 3]))
    settings, notes = check(data, Settings(target="y", exposure="exposure"))
    assert settings.predictors == ("x",)
    assert "Left out for a 0 in “exposure”: 1 record of 60." in notes
    assert "make it the exposure instead" in default_predictors(data)[1]
    assert "make it the exposure" in default_predictors(data_of(Holders=noise(1), y=Y))[1]


@pytest.mark.parametrize(
    "levels",
    [
        ["<25", "25-29", "30-35", ">35"],
        ["<1l", "1-1.5l", "1.5-2l", ">2l"],
        ["0", "1", "2", "3+"],
        ["under 500", "500 to 5k", "5k to 20k", "over 20k"],
        ["Low", "Medium", "High"],
        ["Jan", "Feb", "Mar", "Apr"],
        ["band 2", "band 9", "band 10"],
    ],
)
def test_an_ordered_category_takes_the_order_that_its_names_show(levels):
    data = data_of(k=cycle(levels[::-1]), y=Y)
    experiment = run(data, Settings(target="y", kinds={"k": "ordered"}))
    assert list(experiment.predictors[0].levels) == levels
    assert any("is taken in the order" in note for note in experiment.notes)


def test_an_ordered_category_is_cut_only_between_neighbours():
    data = data_of(k=cycle(["tin", "gold", "iron"]), y=cycle([0.5, 0.25, 9]))
    settings = Settings(target="y", predictors=["k"], max_depth=1)
    ordered = settings.changed(orders={"k": ["tin", "iron", "gold"]})
    assert sorted(run(data, settings).tree.prediction[1:]) == [0.375, 9]
    assert sorted(run(data, ordered).tree.prediction[1:]) == [0.25, 4.75]


@pytest.mark.parametrize(
    ("columns", "fields", "message"),
    [
        ({"y": cycle([3.5])}, {}, "the same in every record"),
        ({"y": cycle(["yes"])}, {}, "the same in every record"),
        ({"y": cycle([""])}, {}, "Every record lacks a value"),
        ({"y": NAMES}, {}, "looks like an ID"),
        ({"y": range(60)}, {}, "looks like an ID"),
        ({"who": NAMES}, {"predictors": ["who"]}, "looks like an ID"),
        ({"y": cycle("ab")}, {"criterion": "ssr"}, "SSR needs numbers"),
        ({}, {"criterion": "gini"}, "limit is 20 classes"),
        ({"y": cycle("abc"), "k": cycle("abcdefghijklm")}, {"predictors": ["k"]}, "limit is 12"),
        ({"x": ["oops", *Y[1:]]}, {}, "Row 2, column “x”"),
        ({"x": NAMES}, {}, "No column can be a predictor"),
        ({}, {"target": "yy"}, "Did you mean “y”"),
        ({}, {"folds": 61}, "from 60 training records"),
        ({"g": cycle("abc")}, {"fold_kind": "grouped", "fold_column": "g"}, "3 training groups"),
        ({"g": cycle("a")}, {"fold_column": "g"}, "gives 1 fold"),
        ({}, {"test_share": 0.001}, "too few records"),
        ({"t": cycle([1, -2])}, {"weights": "t"}, "Row 3, column “t”: weights cannot be negative"),
        ({"t": cycle([1, 1e-200])}, {"weights": "t"}, "cannot lie between 0 and 1e-30"),
        ({"t": cycle("ab")}, {"exposure": "t"}, "must hold numbers"),
        ({"y": cycle([1, -2])}, {"criterion": "poisson"}, "counts cannot be negative"),
        ({"y": [2] + [0] * 59}, {"criterion": "poisson"}, "no event to learn"),
        ({"k": cycle(["tin", "gold"])}, {"kinds": {"k": "ordered"}}, "do not show their order"),
        ({"k": cycle("abc")}, {"orders": {"k": ["a", "b"]}}, "leaves out “c”"),
        ({}, {"costs": {"a": {"b": 2}}}, "are for classes"),
        ({"y": cycle("ab")}, {"costs": {"a": {"c": 2}}}, "no class called “c”"),
    ],
)
def test_a_job_that_cannot_work_is_refused_before_any_tree_is_grown(columns, fields, message):
    data = data_of(**{"x": noise(1), "y": Y} | columns)
    with pytest.raises(InputError, match=message):
        run(data, Settings(**{"target": "y"} | fields), progress=pytest.fail)
