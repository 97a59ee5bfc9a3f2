from dataclasses import replace
from operator import attrgetter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import mean_poisson_deviance
from sklearn.tree import DecisionTreeRegressor

from prunecv.lab.engine import level
from prunecv.lab.engine.growing import grow, grow_each
from prunecv.lab.engine.pruning import sequence_of
from prunecv.lab.engine.sample import Controls, Sample
from prunecv.lab.engine.tree import node_of, predict
from prunecv.lab.engine.validation import cross_validate
from tests.core.trees import naive

seeds = st.integers(0, 2**32 - 1)
STUMP = Controls("ssr", min_split=2, min_leaf=1, max_depth=1)
NAN = np.nan


def with_gaps(seed):
    sample, controls = naive.small_problem(seed, categories=True)
    gaps = np.random.RandomState(seed).rand(*sample.x.shape) < 0.25
    return replace(sample, x=np.where(gaps, NAN, sample.x)), replace(controls, surrogates=True)


def test_a_gap_goes_by_the_surrogate_and_then_with_the_majority():
    """The second column agrees in 6 of the 7 records that the first can place, and 4 go left."""
    x = np.array([[1, 2, 3, 4, 5, 6, 7, NAN, NAN], [9, 8, 7, 1, 2, 3, 4, 2.5, NAN]]).T
    tree = grow(Sample(x, np.array([0, 0, 0, 0, 10, 10, 10, 6, 5.0]), (0, 0)), STUMP)
    assert (tree.feature[0], tree.threshold[0]) == (0, 4.5)
    found = tree.surrogates
    assert (found.threshold[0], found.is_reversed[0]) == (5.5, True)
    assert (found.score[0], found.adjusted[0]) == pytest.approx((6 / 7, 2 / 3))
    assert predict(tree, x[-2:]).tolist() == [9, 1]
    assert tree.importance(2) == pytest.approx([3 / 5, 2 / 5])


def test_with_no_surrogate_and_no_majority_a_record_stays_at_the_node():
    x = np.array([[1, 2, 3, 4, NAN]]).T
    tree = grow(Sample(x, np.array([0, 0, 10, 10, 10.0]), (0,)), STUMP)
    assert tree.records.tolist() == [5, 2, 2]
    assert predict(tree, x).tolist() == [0, 0, 10, 10, 6]


@settings(max_examples=40)
@given(seeds)
def test_a_fold_tree_with_fewer_surrogates_places_records_as_the_full_one_does(seed):
    sample, controls = with_gaps(seed)
    members = np.random.RandomState(seed).rand(3, sample.records) < 0.7
    members[:, 0] = True
    for flags, tree in zip(members, grow_each(sample, controls, members), strict=True):
        alone = grow(sample.subset(flags), controls)
        np.testing.assert_array_equal(node_of(tree, sample.x), node_of(alone, sample.x))


@settings(max_examples=40)
@given(seeds)
def test_a_whole_weight_is_that_many_copies_of_the_record(seed):
    sample, controls = naive.small_problem(seed)
    controls = replace(controls, min_split=2, min_leaf=1)
    weights = np.random.RandomState(seed).randint(1, 4, sample.records)
    folds, copies = np.arange(sample.records) % 3, np.arange(sample.records).repeat(weights)
    weighted = cross_validate(replace(sample, weights=weights * 1.0), controls, folds)
    copied = cross_validate(sample.subset(copies), controls, folds[copies])
    assert weighted.sequence.alphas == pytest.approx(copied.sequence.alphas)
    assert weighted.losses == pytest.approx(copied.losses)
    assert weighted.squared_losses == pytest.approx(copied.squared_losses)


@settings(max_examples=40)
@given(seeds, st.booleans())
def test_searching_a_predictor_at_a_time_as_in_large_samples_changes_nothing(seed, weighted):
    sample, controls = with_gaps(seed)
    if weighted:
        sample = replace(sample, weights=np.random.RandomState(seed).rand(sample.records) + 0.1)
    together = grow(sample, controls)
    with patch.object(level, "_BLOCK_CELLS", 1):
        apart = grow(sample, controls)
    for part in (lambda tree: tree, attrgetter("surrogates"), attrgetter("competitors")):
        for name in ("feature", "threshold", "left_levels"):
            np.testing.assert_array_equal(getattr(part(apart), name), getattr(part(together), name))


def test_a_poisson_tree_splits_as_scikit_learns_and_shrinks_its_rates():
    random = np.random.RandomState(3)
    x, exposure = random.randint(200, size=(3000, 3)) * 1.0, random.uniform(0.1, 1, 3000)
    y = random.poisson(exposure * np.exp(x[:, 0] / 100 - x[:, 1] / 150)) * 1.0
    tree = grow(Sample(x, y, (0,) * 3, exposure=exposure), Controls("poisson", 2, 200))
    peer = DecisionTreeRegressor(criterion="poisson", min_samples_leaf=200)
    leaf = peer.fit(x, y / exposure, exposure).apply(x)
    rates = (np.bincount(leaf, y) + 1) / (np.bincount(leaf, exposure) + exposure.sum() / y.sum())
    assert predict(tree, x) == pytest.approx(rates[leaf])
    deviance = len(y) * mean_poisson_deviance(y, rates[leaf] * exposure)
    assert tree.risk[tree.is_leaf].sum() == pytest.approx(deviance)


@settings(max_examples=40)
@given(seeds)
def test_every_poisson_subtree_is_the_best_at_its_alpha_although_splits_can_add_risk(seed):
    sample, controls = with_gaps(seed)
    exposure = np.exp(np.random.RandomState(seed).randn(sample.records) * 2)
    sample = Sample(sample.x, np.append(sample.y[1:], 1), sample.levels, exposure=exposure)
    tree = grow(sample, replace(controls, criterion="poisson"))
    found = sequence_of(tree)
    for leaves, alpha, risk in zip(found.leaves, found.alphas, found.risks, strict=True):
        least = tree.risk + alpha
        for node in np.flatnonzero(~tree.is_leaf)[::-1]:
            least[node] = min(least[node], least[tree.left[node]] + least[tree.right[node]])
        assert risk + alpha * leaves == pytest.approx(least[0])
