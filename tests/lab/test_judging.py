from dataclasses import replace

import numpy as np
import pytest
from sklearn import ensemble, linear_model, metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from prunecv.lab import InputError, Settings, bundled, run
from prunecv.lab.held_out import ranking
from prunecv.lab.rivals import BASELINE, TREE, compare
from prunecv.lab_report import quality
from prunecv.lab_report.story import Story
from tests.lab.files import cycle, data_of, noise

X, Z, ERROR = (noise(seed, 120) for seed in (1, 2, 3))


def story_of(slug, **changes):
    return run(bundled(slug).data, bundled(slug).settings.changed(**changes))


@pytest.mark.parametrize("slug", ["hitters", "carseats", "portfolio"])
def test_the_held_out_predictions_add_up_to_the_cv_and_test_errors(slug):
    experiment = story_of(slug)
    sheet = quality.held_out_sheet(experiment)
    assert [int(row.cells[0]) for row in sheet.rows] == list(bundled(slug).data.lines)
    losses = np.array([float(row.cells[sheet.header.index("loss")]) for row in sheet.rows])
    in_test = np.array([row.cells[1] == "test" for row in sheet.rows])
    assert losses[~in_test].mean() == pytest.approx(experiment.curve.errors[experiment.chosen])
    assert losses[in_test].mean() == pytest.approx(experiment.test.error)


def test_the_confusion_matrix_and_roc_are_scikit_learns():
    records = story_of("carseats", weights="Population").tested
    weighted = {"sample_weight": records.weights}
    confusion = metrics.confusion_matrix(records.actual, records.predicted, **weighted)
    assert records.confusion == pytest.approx(confusion)
    given = (records.actual, records.shares[:, 1])
    false, true, _ = metrics.roc_curve(*given, **weighted, drop_intermediate=False)
    assert np.array(ranking(records, 1).roc) == pytest.approx(np.array([false, true]))
    assert ranking(records, 1).auc == pytest.approx(metrics.roc_auc_score(*given, **weighted))


def test_a_root_that_hides_a_rare_classs_chances_says_how_to_find_them():
    data = data_of(x=X, y=[int(x > np.median(X) and at % 4 == 0) for at, x in enumerate(X)])
    settings = Settings(target="y", max_depth=1)
    assert "split by SSR" in Story(run(data, settings)).reason
    assert run(data, settings.changed(criterion="ssr")).refit.leaves == 2


def test_every_split_of_the_big_tree_can_be_downloaded_with_its_surrogates():
    experiment = story_of("portfolio")
    rows = [row.cells for row in Story(experiment).files()["big-tree-splits.csv"][1]().rows]
    assert sum(row[1] == "split" for row in rows) == experiment.tree.leaves - 1
    assert "vehicle_group ≤ C" in [row[2] for row in rows]
    assert next(row[2] for row in rows if row[1] == "surrogate").startswith("years_licensed")


def test_lift_is_by_exposure_and_shares_a_leaf_between_groups():
    """The top half is the first leaf's 1 year with 3 claims, and a third of the other leaf."""
    records = replace(
        story_of("hitters").tested,
        actual=np.array([3, 0, 3.0]),
        predicted=np.array([2, 0.5, 0.5]),
        weights=np.ones(3),
        exposure=np.array([1, 1, 2.0]),
    )
    expected, actual = ranking(records).by_group(2)
    assert (expected.tolist(), actual.tolist()) == ([1.25, 0.5], [2, 1])


def test_a_tree_that_loses_to_the_baseline_on_the_test_set_is_said_to():
    settings = Settings(target="y", test_share=0.25, fold_kind="plain")
    test = run(data_of(x=X, y=Z), settings).test_lines - 2
    labels = np.where(X > 0.7, "yes", "no")
    labels[test] = "no"
    experiment = run(data_of(x=X, y=labels), settings.changed(predictors=["x"]))
    assert experiment.test_baseline.error == 0
    assert experiment.test.error == pytest.approx((X[test] > 0.7).mean(), abs=0.04)
    assert "always predicting “no”" in Story(experiment).reason
    assert "the tree does no better" in Story(experiment).reason


def test_rivals_are_scored_on_the_trees_folds_as_scikit_learn_scores_them():
    x, y = np.column_stack([X, Z]), (3 * X + ERROR).round(6)
    found = compare(data_of(x=X, z=Z, y=y), Settings(target="y", folds=3), trees=20)
    folds = PredefinedSplit(found.experiment.fold_of)
    bagging = ensemble.RandomForestRegressor(20, min_samples_leaf=5, random_state=1, oob_score=True)
    for name, peer in (("Linear model", linear_model.LinearRegression()), ("Bagging", bagging)):
        expected = metrics.mean_squared_error(y, cross_val_predict(peer, x, y, cv=folds))
        assert found.results[name].error == pytest.approx(expected)
    out_of_bag = metrics.mean_squared_error(y, bagging.fit(x, y).oob_prediction_)
    assert found.results["Bagging"].out_of_bag[-1] == pytest.approx(out_of_bag)
    errors = found.experiment.curve.errors
    assert found.results[BASELINE].error == pytest.approx(errors[0])
    assert found.results[TREE].error == pytest.approx(errors.min())


def test_the_poisson_glm_of_one_category_has_each_levels_own_rate():
    kind, exposure = np.array(cycle("ab", 120)), Z + 0.1
    y = np.random.RandomState(1).poisson(exposure * np.where(kind == "a", 1, 4))
    settings = Settings(target="y", exposure="t", folds=2)
    found = compare(data_of(kind=kind, t=exposure, y=y), settings, trees=10)
    fold = found.experiment.fold_of
    peers = (kind == kind[:, None]) & (fold != fold[:, None])
    expected = exposure * (peers @ y) / (peers @ exposure)
    deviance = metrics.mean_poisson_deviance(y, expected)
    assert found.results["Poisson GLM"].error == pytest.approx(deviance, rel=1e-3)


def test_rivals_cope_with_gaps_and_a_class_that_a_fold_lacks():
    y = ["rare", *np.where(X[1:] > 0.5, "a", "b")]
    data = data_of(x=X, z=cycle([1.5, "", 2.5], 120), once=[3, *[""] * 119], y=y)
    found = compare(data, Settings(target="y", predictors=["x", "z", "once"], folds=2), trees=10)
    assert found.results["Bagging"].error < 0.1 < found.results[BASELINE].error


def test_a_study_that_would_take_too_long_is_refused():
    with pytest.raises(InputError, match="times the work"):
        compare(bundled("portfolio").data, bundled("portfolio").settings, trees=10**5)
