import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from prunecv.lab import InputError, Settings, run_grid, run_nested
from prunecv.lab.partition import draw_folds, part, with_random_folds
from prunecv.lab.preparation import prepare
from tests.lab.files import data_of, noise

X = np.column_stack([noise(1, 400), noise(2, 400)])
Y = np.round(np.sin(6 * X[:, 0]) + X[:, 1] + noise(3, 400), 6)
FOLD = np.arange(400) % 3
SETTINGS = Settings(target="y", fold_column="fold", min_leaf=20, average="mean")
DEPTHS = [1, 2, 3, 4]


def data_with(y):
    return data_of(a=X[:, 0], b=X[:, 1], y=y, fold=FOLD)


def test_each_cell_of_the_grid_is_scikit_learns_score():
    classes = np.where(Y > 1, "high", "low")
    grid = run_grid(data_with(classes), SETTINGS, depths=[3, 1])
    assert [(each.depth, each.criterion) for each in grid.candidates] == [
        (depth, criterion) for depth in (1, 3) for criterion in ("gini", "entropy")
    ]
    for each, errors in zip(grid.candidates, grid.errors[0], strict=True):
        peer = DecisionTreeClassifier(
            criterion=each.criterion, max_depth=each.depth, min_samples_leaf=20, random_state=0
        )
        assert 1 - errors == pytest.approx(
            cross_val_score(peer, X, classes, cv=PredefinedSplit(FOLD))
        )


def test_repeated_cv_draws_new_records_and_folds_and_averages_them_all():
    grid = run_grid(data_with(Y), SETTINGS.changed(test_share=0.25), DEPTHS, splits=2)
    assert grid.sizes.tolist() == [[100] * 3] * 2
    assert not np.allclose(grid.errors[0], grid.errors[1])
    assert grid.means == pytest.approx(grid.errors.mean(axis=(0, 2)))
    assert grid.best == grid.means.argmin()


def test_nested_cv_is_a_scikit_learn_search_inside_each_outer_fold():
    data = data_with(Y)
    nested = run_nested(data, SETTINGS, DEPTHS, inner_folds=3)
    inside = with_random_folds(prepare(data, SETTINGS))
    outer_errors = []
    for fold in range(3):
        rest = fold != FOLD
        inner = PredefinedSplit(draw_folds(part(inside, rest), outer_fold=fold).of_record)
        peer = DecisionTreeRegressor(min_samples_leaf=20, random_state=0)
        search = GridSearchCV(
            peer, {"max_depth": DEPTHS}, cv=inner, scoring="neg_mean_squared_error"
        )
        search.fit(X[rest], Y[rest])
        assert nested.inner[fold] == pytest.approx(-search.cv_results_["mean_test_score"])
        assert nested.winners[fold] == search.best_index_
        outer_errors.append(-search.score(X[~rest], Y[~rest]))
    assert nested.estimate == pytest.approx(np.mean(outer_errors))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depths": []}, "depths"),
        ({"criteria": ["gini"]}, "must be ssr"),
        ({"splits": 0}, "from 1"),
    ],
)
def test_a_grid_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run_grid(data_with(Y), SETTINGS, **options)
